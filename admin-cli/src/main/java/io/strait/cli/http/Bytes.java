package io.strait.cli.http;

import io.strait.config.api.Reply;

/** An answer that is not JSON. */
@SuppressWarnings("ArrayRecordComponent") // never compared, and too large to copy
public record Bytes(byte[] content) implements Reply {}

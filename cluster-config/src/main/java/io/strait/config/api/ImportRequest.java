package io.strait.config.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Files to store, each under its path on the client.
 *
 * @param connection what a login that names no database means in them
 */
public record ImportRequest(List<Reply.ParamFile> files, @Nullable String connection) {}

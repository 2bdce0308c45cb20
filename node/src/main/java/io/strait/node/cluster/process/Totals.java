package io.strait.node.cluster.process;

import io.strait.persistence.format.Wire;

/** What a process has done since it was added, as far as that is stored: no count ever falls. */
public record Totals(long transactions, long changes, long discards, long abends) implements Wire {}

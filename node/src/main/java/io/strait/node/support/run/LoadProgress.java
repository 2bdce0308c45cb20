package io.strait.node.support.run;

import io.strait.persistence.format.Wire;

/** How far a load has come. The total of rows is the source's estimate. */
public record LoadProgress(int tablesDone, int tables, long rows, long estimatedRows)
    implements Wire {}

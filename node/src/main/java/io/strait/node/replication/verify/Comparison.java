package io.strait.node.replication.verify;

import io.strait.node.replication.transform.Destination;
import io.strait.node.spi.table.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that another site needs to sum up its rows as one table of the target is to have them. */
public record Comparison(List<Part> parts, Layout layout, boolean raw, long seed) {
  /** A source table and its MAP. The shape is as for {@link RowTransform}. */
  public record Part(long sourceId, Destination to, @Nullable Table shape, String process) {}
}

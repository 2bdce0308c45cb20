package io.strait.node.cluster.coordinator;

import static java.util.Objects.requireNonNull;

import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.ProcessReport;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The earliest event of a trail that must stay, and for whom. A trail with no reader keeps all it
 * has, for the reader that is yet to come.
 */
public record TrailHold(long from, @Nullable String reader) {
  public static TrailHold of(Catalog catalog, String trail, Map<String, ProcessReport> reports) {
    return catalog.readersOf(trail).stream()
        .map(reader -> new TrailHold(needs(reader, reports), reader.name()))
        .min(Comparator.comparingLong(TrailHold::from))
        .orElse(new TrailHold(1, null));
  }

  private static long needs(Group reader, Map<String, ProcessReport> reports) {
    ProcessReport report = reports.get(reader.name());
    // A task keeps the whole of its load, to apply it again.
    boolean keepsLoad = reader.task() && requireNonNull(reader.placement()).id() != 0;
    return reader.needsFrom(report == null || keepsLoad ? null : report.progress());
  }
}

package io.strait.node.cluster.process;

import io.strait.node.support.run.Gauge;
import io.strait.node.support.run.Progress;
import io.strait.persistence.format.Wire;
import java.util.List;
import java.util.Map;

/** A process's life. */
public sealed interface ProcessEvent extends Wire {
  record Started(long order) implements ProcessEvent {}

  record Stopped(long order) implements ProcessEvent {}

  record Abended(String error) implements ProcessEvent {}

  record TookReload(long id) implements ProcessEvent {}

  /**
   * The counts are those since the last such event.
   *
   * @param periods when each period that these counts fall into began, by its name
   * @param counted how far the counts reach, as {@link Gauge#counted} has it
   */
  record Advanced(
      Progress to,
      long transactions,
      List<TableCounts> tables,
      Map<String, Long> periods,
      Map<String, Progress> counted)
      implements ProcessEvent {}
}

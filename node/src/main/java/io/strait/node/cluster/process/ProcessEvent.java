package io.strait.node.cluster.process;

import io.strait.node.support.run.Progress;
import io.strait.persistence.format.Wire;
import java.util.List;

/** A process's life. */
public sealed interface ProcessEvent extends Wire {
  record Started(long order) implements ProcessEvent {}

  record Stopped(long order) implements ProcessEvent {}

  record Abended(String error) implements ProcessEvent {}

  record TookReload(long id) implements ProcessEvent {}

  /** The counts are those since the last such event. */
  record Advanced(Progress to, long transactions, List<TableCounts> tables)
      implements ProcessEvent {}
}

package io.strait.node.spi.apply;

import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Opens a target that is no database, which a replicat names with {@code TARGETDB LIBFILE}. */
public interface HandlerFactory {
  /** Connects to nothing before the claim. */
  TargetSessions open(HandlerSetup setup);

  /**
   * For VIEW HIVE: declares the tables that a process has published. Empty if it writes no files.
   */
  default Optional<List<String>> hiveStatements(String process, Predicate<TableName> wanted) {
    return Optional.empty();
  }
}

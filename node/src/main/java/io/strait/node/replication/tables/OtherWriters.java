package io.strait.node.replication.tables;

import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;

/** Who writes a replicat's target tables besides the replicat itself. */
public interface OtherWriters {
  /** For a handler, whose files, topics and tables are its own. */
  OtherWriters NONE =
      new OtherWriters() {
        @Override
        public List<String> of(TableName table) {
          return List.of();
        }

        @Override
        public Optional<String> siteOf(TableName table) {
          return Optional.empty();
        }
      };

  /**
   * The other processes that write the table and have not been deleted, as a message names them.
   */
  List<String> of(TableName table);

  /** In two-way replication, the process that takes the target's own changes to the source. */
  Optional<String> siteOf(TableName table);
}

package io.strait.node.spi.warehouse;

import io.strait.node.spi.table.Table;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a query finds by name. */
public interface Dictionary {
  SqlDialect sqlDialect();

  /** Empty unless it is a table. */
  Optional<Table> describe(TableName table);

  /** The query of a view. */
  Optional<String> viewText(TableName view);

  /** The schema in which a query finds a name that has none. */
  Optional<String> schemaOf(String table);

  /** Whether it can be read, and can change with no trigger of a mapping's to note that. */
  boolean hidesChanges(TableName source);

  /** A user's function or procedure. {@code body} is null if it is not to be had as SQL. */
  record Routine(TableName name, @Nullable String body) {}

  /** Those of the name that could read a table. With no schema, those that a query finds. */
  List<Routine> routines(@Nullable String schema, String name);
}

package io.strait.node.mapping.sql;

import io.strait.persistence.change.TableName;
import java.util.Optional;

/** What a query finds by name. */
public interface Dictionary {
  SqlSpelling spelling();

  /** Empty unless it is a table. */
  Optional<Relation> describe(TableName table);

  /** The query of a view. */
  Optional<String> viewText(TableName view);

  /** The schema in which a query finds a name that has none. */
  Optional<String> schemaOf(String table);
}

package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.table.SubstituteNames;
import java.util.List;

/** What a PostgreSQL target calls the new columns and indexes of a source's table. */
public enum NewNames {
  /** Those of another PostgreSQL. */
  SAME,
  KEPT_CASE,
  LOWER_CASE;

  public static NewNames of(String sourceEngine, boolean folds) {
    return sourceEngine.equals(PostgresTypes.ENGINE) ? SAME : folds ? LOWER_CASE : KEPT_CASE;
  }

  public String of(String name) {
    return this == SAME
        ? name
        : SubstituteNames.ofColumn(this == LOWER_CASE ? Quote.folded(name) : name);
  }

  List<String> of(List<String> names) {
    return names.stream().map(this::of).toList();
  }
}

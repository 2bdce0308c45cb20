package io.strait.node.connector.postgres.schemacopy;

import io.strait.persistence.change.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to make one of the objects that tables need. Each keeps the name that it has on the source.
 */
sealed interface Definition {
  /** The other catalog rows that it is made of, whose needs must be read too. */
  default List<ObjectId> parts() {
    return List.of();
  }

  /** A type or a collation, which one statement makes. */
  sealed interface Made extends Definition {
    String statement();
  }

  record Collation(String statement) implements Made {}

  record Extension(String name, String schema) implements Definition {}

  record Enumeration(String statement, List<String> labels) implements Made {}

  record Range(String statement, String multirangeSchema) implements Made {}

  /** A composite type, or the row type of a table or a view. */
  record Composite(
      String statement, ObjectId relation, TableName name, boolean rowType, List<String> fields)
      implements Made {
    @Override
    public List<ObjectId> parts() {
      return List.of(relation.columns());
    }
  }

  /** Its statement needs only its {@code base}: the default and the checks are added apart. */
  record Domain(
      String statement, List<ObjectId> base, @Nullable String defaultValue, List<Check> checks)
      implements Made {
    @Override
    public List<ObjectId> parts() {
      return checks.stream().map(Check::id).toList();
    }
  }

  /** A function in SQL or PL/pgSQL. Its body is empty if the server has parsed it. */
  record Routine(String statement, String body, boolean setsSearchPath, boolean securityDefiner)
      implements Definition {}

  /** {@code literal} is how expressions on the source refer to it. */
  record Sequence(TableName name, String literal, String type, String options, boolean identity)
      implements Definition {}
}

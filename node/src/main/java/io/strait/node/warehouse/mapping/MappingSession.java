package io.strait.node.warehouse.mapping;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.warehouse.Warehouse;
import java.util.stream.Collectors;

/**
 * A mapping's open databases, and its file as bound to them. {@code source} is {@code target}
 * unless it has a SOURCEALIAS.
 */
record MappingSession(Owner owner, Warehouse target, Warehouse source, Binding binding)
    implements AutoCloseable {
  OwnNames names() {
    return new OwnNames(owner, binding.params().name());
  }

  String workName(String role) {
    return names().work(owner, role);
  }

  /**
   * The columns of the query, or of a part of it, in the order of the binding's fields. With
   * DELETES WHERE, one more marks the rows that meet the condition.
   */
  String rowsOf(String query) {
    String columns =
        binding.outputs().entrySet().stream()
            .map(
                each ->
                    assigned(
                        "q." + source.sqlDialect().quote(each.getValue().name()), each.getKey()))
            .collect(Collectors.joining(", "));
    String mark =
        binding.deletesWhere() == null
            ? ""
            : ", case when (\n%s\n) then %s end as %s"
                .formatted(
                    binding.deletesWhere(),
                    source.sqlDialect().literal(Deletions.MARK),
                    WorkTable.REASON);
    return "select " + columns + mark + " from (\n" + query + "\n) q";
  }

  /** A value of the query's, as a column of the target takes it. A stream converts for itself. */
  String assigned(String value, Table.Field field) {
    String type = requireNonNull(binding.outputs().get(field)).typeName();
    return isLocal() ? target.sqlDialect().assigned(value, type, field) : value;
  }

  boolean isLocal() {
    return source == target;
  }

  /** The target first: if the source's commit is then lost, its notes are only acted on again. */
  void commit() {
    target.commit();
    if (!isLocal()) {
      source.commit();
    }
  }

  @Override
  public void close() {
    try (target) {
      if (!isLocal()) {
        source.close();
      }
    }
  }
}

package io.strait.node.warehouse.mapping;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mapping's open databases, and its file as bound to them. {@code source} is {@code target}
 * unless it has a SOURCEALIAS that mappings run on.
 *
 * @param input null unless its rows come from neither
 */
record MappingSession(
    Owner owner, Warehouse target, Warehouse source, Binding binding, @Nullable Input input)
    implements AutoCloseable {
  MappingSession(Owner owner, Warehouse target, Warehouse source, Binding binding) {
    this(owner, target, source, binding, null);
  }

  OwnNames names() {
    return new OwnNames(owner, binding.params().name());
  }

  String workName(String role) {
    return names().work(owner, role);
  }

  /** The columns of the query, or of a part of it, in the order of the binding's fields. */
  String rowsOf(String query) {
    return select(binding.fields().stream().map(field -> assigned(valueOf(field), field)), query);
  }

  /**
   * The same with two more: the reason that marks a row, and its detail. A row is marked if it
   * meets DELETES WHERE or, where no value passes through the node, if one overflows. That value is
   * then NULL.
   */
  String markedRowsOf(String query) {
    SqlDialect sql = source.sqlDialect();
    List<String> values = new ArrayList<>();
    StringBuilder reasons =
        new StringBuilder(
            binding.deletesWhere() == null
                ? ""
                : " when (\n%s\n) then %s"
                    .formatted(binding.deletesWhere(), sql.literal(Deletions.MARK)));
    StringBuilder details = new StringBuilder();
    binding
        .outputs()
        .forEach(
            (field, output) -> {
              String value = valueOf(field);
              Optional<String> overflow =
                  target.takesUnread(source) && binding.unlimited(field, sql).isEmpty()
                      ? Overflows.condition(value, output, field, sql)
                      : Optional.empty();
              values.add(
                  overflow
                      .map(
                          when ->
                              "case when %s then null else %s end as strait_value%d"
                                  .formatted(when, assigned(value, field), values.size()))
                      .orElse(assigned(value, field)));
              overflow.ifPresent(
                  when -> {
                    reasons.append(
                        " when %s then %s"
                            .formatted(when, sql.literal(Overflows.reason(field, null))));
                    details.append(
                        " when %s then %s"
                            .formatted(when, sql.excerpt(value, WorkTable.LONGEST_DETAIL)));
                  });
            });
    values.add(firstOf(reasons) + " as " + WorkTable.REASON);
    values.add(firstOf(details) + " as " + WorkTable.DETAIL);
    return select(values.stream(), details.isEmpty() ? query : sql.computedOnce(query));
  }

  /** A bare NULL has no type in some engines' subqueries. */
  private static String firstOf(StringBuilder cases) {
    return "case" + (cases.isEmpty() ? " when 1 = 0 then 'none'" : cases) + " end";
  }

  private String valueOf(Table.Field field) {
    return "q." + source.sqlDialect().quote(requireNonNull(binding.outputs().get(field)).name());
  }

  private static String select(Stream<String> columns, String query) {
    return "select " + columns.collect(Collectors.joining(", ")) + " from (\n" + query + "\n) q";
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
    try (target;
        input) {
      if (!isLocal()) {
        source.close();
      }
    }
  }
}

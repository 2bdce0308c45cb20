package io.strait.node.connector.postgres.apply;

import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.postgres.session.PostgresCatalog.Attribute;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.TypeCatalog;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives PostgreSQL's types to columns that have none of its own: computed ones, and other engines'.
 */
final class LocalTypes {
  static TableDefinition of(TableDefinition source, TargetTable table) {
    boolean foreign = !source.engine().equals(PostgresTypes.ENGINE);
    if (!foreign && source.columns().stream().noneMatch(Column::isComputed)) {
      return source;
    }
    Set<String> names = source.columns().stream().map(Column::name).collect(toSet());
    return source.with(
        source.columns().stream()
            .map(
                column ->
                    foreign || column.isComputed()
                        ? local(
                            column, table.attribute(column.name(), names::contains).orElse(null))
                        : column)
            .toList(),
        source.key());
  }

  /**
   * The target's own type where it is of the same kind, so that only a length has to be checked.
   */
  private static Column local(Column column, @Nullable Attribute target) {
    TypeCatalog.BaseType type = PostgresTypes.holding(column.type().kind());
    if (target != null) {
      DataType there = PostgresTypes.shared(target.type());
      if (column.isComputed()
          || there.kind() == column.type().kind()
          || there.kind() == DataType.Kind.OTHER) {
        boolean fits = !column.isComputed() && there.equals(column.type());
        type =
            new TypeCatalog.BaseType(
                target.type().id(), fits ? target.type().modifier() : -1, target.type().name());
      }
    }
    return new Column(
        column.name(),
        column.type(),
        type.id(),
        type.modifier(),
        type.name(),
        column.identifying(),
        column.generated());
  }

  private LocalTypes() {}
}

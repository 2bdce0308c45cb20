package io.strait.node.warehouse.mapping;

import io.strait.config.InputException;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.params.MappingParams;
import io.strait.config.params.MappingParams.Strategy;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.warehouse.mapping.query.UserSql;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mapping's file, checked against the real tables.
 *
 * @param query with the variables' values
 * @param outputs the target's columns that the query gives, and what it gives them
 * @param key empty if the strategy needs none and KEYCOLS names none
 * @param updated what an update sets
 * @param deletesWhere with the variables' values
 */
record Binding(
    MappingParams params,
    Table target,
    String query,
    List<MappingParams.Check> checks,
    Map<Field, Warehouse.Output> outputs,
    Table.Index key,
    List<Field> updated,
    Missing missing,
    @Nullable String deletesWhere) {

  /** What becomes of a row that this run gives, once a run no longer gives it. */
  enum Missing {
    /** The query gives all of the mapping's rows, so this run also deletes what it lacks. */
    DELETED,
    /** It stays, unless the file gains DELETES MISSING or FOLLOW. */
    KEPT,
    /** It stays: the run has other variables than FOLLOW, which must not take it for its own. */
    DISOWNED;

    static Missing of(MappingParams params, Map<String, ? extends @Nullable String> values) {
      if (params.deletesMissing() || params.followsWith(values)) {
        return DELETED;
      }
      return params.follows() == null ? KEPT : DISOWNED;
    }
  }

  static Binding of(
      MappingParams params,
      Map<String, ? extends @Nullable String> values,
      Warehouse target,
      Warehouse source) {
    Table table = one(target, params.target());
    refuseUnsafe(params, table, target);
    String query = UserSql.enclosed(params.query(), source.sqlDialect(), values);
    String deletesWhere =
        params.deletesWhere() == null
            ? null
            : UserSql.enclosed(params.deletesWhere(), source.sqlDialect(), values);
    List<String> ofCondition =
        deletesWhere == null ? List.of() : UserSql.names(deletesWhere, source.sqlDialect());
    Map<Field, Warehouse.Output> outputs = match(table, outputsOf(query, source), ofCondition);
    Table.Index key = key(params, table, outputs.keySet());
    List<String> insertOnly = among("INSERTONLY", params.insertOnly(), outputs.keySet());
    return new Binding(
        params,
        table,
        query,
        params.checks().stream()
            .map(
                check ->
                    new MappingParams.Check(
                        check.name(),
                        UserSql.enclosed(check.condition(), target.sqlDialect(), values)))
            .toList(),
        outputs,
        key,
        outputs.keySet().stream()
            .filter(
                field ->
                    !key.columns().contains(field.name()) && !insertOnly.contains(field.name()))
            .toList(),
        Missing.of(params, values),
        deletesWhere);
  }

  /**
   * The one table of a name. Of several that differ in letter case, it is the one that SQL would
   * mean.
   */
  static Table one(Warehouse db, TablePattern name) {
    List<TableName> alike =
        db.tables().stream().filter(table -> name.matches(table.schema(), table.name())).toList();
    return alike.stream()
        .filter(
            table ->
                alike.size() == 1 || table.name().equals(db.sqlDialect().fold(name.table().text())))
        .findFirst()
        .flatMap(db::describe)
        .orElseThrow(
            () ->
                new Fault(
                    Code.TARGET_TABLE_MISSING,
                    alike.isEmpty()
                        ? "There is no table " + name + "."
                        : name + " can mean " + Words.some(alike, "table") + ".",
                    "Create it, or write its exact name; VIEW TABLES lists them."));
  }

  private static void refuseUnsafe(MappingParams params, Table table, Warehouse target) {
    target
        .obstacle(table.name())
        .ifPresent(
            obstacle -> {
              throw new InputException(
                  "table %s has %s, which cannot undo a run that breaks off; change that"
                      .formatted(table.name(), obstacle));
            });
    for (Table.Reference link : table.incoming()) {
      if (params.strategy() == Strategy.REPLACE && link.actsOnDelete() && !link.isToItself()) {
        throw new InputException(
            "REPLACE would change or delete the rows of %s, through its foreign key %s; choose STRATEGY INCREMENTAL"
                .formatted(link.child(), link.key().name()));
      }
    }
  }

  private static List<Warehouse.Output> outputsOf(String query, Warehouse source) {
    try {
      return source.outputs(query);
    } catch (Fault fault) {
      throw fault.code() == Code.DATABASE_ERROR ? fault.at("That is of the QUERY.") : fault;
    }
  }

  /** The query may have more columns than the target only if DELETES WHERE names them. */
  private static Map<Field, Warehouse.Output> match(
      Table table, List<Warehouse.Output> given, List<String> ofCondition) {
    Map<Field, Warehouse.Output> outputs = new LinkedHashMap<>();
    List<String> wrong = new ArrayList<>();
    for (Warehouse.Output output : given) {
      String name = output.name();
      Field field = table.field(name).orElse(null);
      if (field == null) {
        if (ofCondition.stream().noneMatch(name::equalsIgnoreCase)) {
          wrong.add("the query's column %s is not in %s".formatted(name, table.name()));
        }
      } else if (outputs.put(field, output) != null) {
        wrong.add("the query gives " + name + " twice");
      } else if (field.generated()) {
        wrong.add("the query gives " + name + ", which the target generates itself");
      } else if (ErrorTable.isOwn(name)) {
        wrong.add("the query gives " + name + ", a name that the error table needs");
      }
    }
    table.fields().stream()
        .filter(
            field ->
                field.notNull()
                    && !field.defaulted()
                    && !field.generated()
                    && !outputs.containsKey(field))
        .forEach(
            field ->
                wrong.add(
                    "the query lacks " + field.name() + ", which is NOT NULL and has no default"));
    if (!wrong.isEmpty()) {
      throw new InputException(
          String.join("; ", wrong)
              + ". Name the query's columns with AS, after the target's: "
              + String.join(", ", Field.names(table.fields())));
    }
    return outputs;
  }

  private static Table.Index key(MappingParams params, Table table, Set<Field> given) {
    List<String> named = among("KEYCOLS", params.key(), given);
    List<String> columns = Field.names(List.copyOf(given));
    Optional<Table.Index> own =
        table.uniqueIndexes().stream()
            .filter(
                key ->
                    named.isEmpty()
                        ? columns.containsAll(key.columns())
                        : Set.copyOf(named).equals(Set.copyOf(key.columns())))
            .findFirst();
    if (named.isEmpty() && params.strategy() != Strategy.INCREMENTAL) {
      return Table.Index.on("", Table.Index.Role.UNIQUE, List.of());
    } else if (named.isEmpty() && own.isEmpty()) {
      throw new InputException(
          "the query gives no whole primary or unique key of "
              + table.name()
              + "; add its columns, name others with KEYCOLS, or choose STRATEGY APPEND");
    }
    return own.orElse(Table.Index.on("KEYCOLS", Table.Index.Role.UNIQUE, named));
  }

  private static List<String> among(String parameter, List<NamePattern> wanted, Set<Field> given) {
    return wanted.stream()
        .map(
            name ->
                given.stream()
                    .map(Field::name)
                    .filter(name::matches)
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new InputException(
                                parameter
                                    + " names "
                                    + name
                                    + ", which the query does not give; add it there, or remove it")))
        .distinct()
        .toList();
  }

  boolean is(Strategy strategy) {
    return params.strategy() == strategy;
  }

  /** Whether the query gives all rows of the mapping, and not only a day's or a window's. */
  boolean givesAllRows() {
    return is(Strategy.REPLACE) || missing == Missing.DELETED;
  }

  List<Field> fields() {
    return List.copyOf(outputs.keySet());
  }

  /**
   * The form in which a column can hold a text that the target cannot. Columns of keys have none.
   */
  Optional<SqlDialect.Unlimited> unlimited(Field field, SqlDialect sql) {
    boolean keyed =
        Stream.concat(Stream.of(key), target.uniqueIndexes().stream())
            .anyMatch(each -> each.columns().contains(field.name()));
    return keyed ? Optional.empty() : sql.unlimited(field);
  }

  /** As the work table and the error table have them. */
  List<Field> unchecked(SqlDialect sql) {
    return fields().stream()
        .map(field -> unlimited(field, sql).map(SqlDialect.Unlimited::field).orElse(field))
        .toList();
  }

  List<String> columns() {
    return Field.names(fields());
  }

  List<Field> fields(List<String> names) {
    return names.stream().map(name -> target.field(name).orElseThrow()).toList();
  }

  /**
   * The target's unique keys that the query fills, but for those that the mapping's key implies.
   */
  List<Table.Index> otherKeys() {
    return target.uniqueIndexes().stream()
        .filter(other -> columns().containsAll(other.columns()))
        .filter(other -> key.columns().isEmpty() || !other.columns().containsAll(key.columns()))
        .toList();
  }

  /** The target's foreign keys that the query fills. */
  List<Table.Reference> parents() {
    return target.outgoing().stream()
        .filter(link -> columns().containsAll(link.key().columns()))
        .toList();
  }

  /** The foreign keys that forbid the delete of a row which others refer to. */
  List<Table.Reference> children() {
    return target.incoming().stream().filter(link -> !link.actsOnDelete()).toList();
  }
}

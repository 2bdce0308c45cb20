package io.strait.node.warehouse.mapping;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.names.TablePattern;
import io.strait.config.params.History;
import io.strait.config.params.MappingParams;
import io.strait.config.params.MappingParams.Strategy;
import io.strait.config.syntax.SqlLexer;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.warehouse.mapping.query.UserSql;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
 * @param period null unless the strategy is HISTORY
 * @param overwritten those of the updated whose change makes no new version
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
    @Nullable String deletesWhere,
    @Nullable Period period,
    List<Field> overwritten) {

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
    Table table = safeTarget(params, target);
    SqlDialect sql = source.sqlDialect();
    String query = UserSql.enclosed(params.query(), sql, values);
    String deletesWhere =
        params.deletesWhere() == null ? null : UserSql.enclosed(params.deletesWhere(), sql, values);
    return of(
        params,
        values,
        target,
        table,
        new Rows(
            query,
            deletesWhere,
            outputsOf(query, source),
            deletesWhere == null ? List.of() : UserSql.names(deletesWhere, sql)));
  }

  /** Its query is as it was written, since the input runs it. */
  static Binding of(
      MappingParams params,
      Map<String, ? extends @Nullable String> values,
      Warehouse target,
      Input input) {
    Table table = safeTarget(params, target);
    List<String> ofCondition =
        SqlLexer.standard(requireNonNullElse(params.deletesWhere(), "")).stream()
            .map(SqlLexer.Token::bare)
            .toList();
    return of(
        params,
        values,
        target,
        table,
        new Rows(params.query(), params.deletesWhere(), input.outputs(table), ofCondition));
  }

  private record Rows(
      String query,
      @Nullable String deletesWhere,
      List<Warehouse.Output> outputs,
      List<String> ofCondition) {}

  private static Binding of(
      MappingParams params,
      Map<String, ? extends @Nullable String> values,
      Warehouse target,
      Table table,
      Rows rows) {
    History history = params.history();
    Period period = history == null ? null : Period.of(history, table);
    ColumnMatch match =
        new ColumnMatch(
            params,
            table,
            period == null ? List.of() : period.columns(),
            rows.outputs(),
            rows.ofCondition());
    Table.Index key = match.key();
    List<String> insertOnly = match.among("INSERTONLY", params.insertOnly());
    List<String> overwritten =
        match.among("OVERWRITE", history == null ? List.of() : history.overwritten());
    if (period != null) {
      match.requireRoomForVersions(insertOnly);
    }
    List<Field> updated =
        match.outputs().keySet().stream()
            .filter(
                field ->
                    !key.columns().contains(field.name()) && !insertOnly.contains(field.name()))
            .toList();
    return new Binding(
        params,
        table,
        rows.query(),
        params.checks().stream()
            .map(
                check ->
                    new MappingParams.Check(
                        check.name(),
                        UserSql.enclosed(check.condition(), target.sqlDialect(), values)))
            .toList(),
        match.outputs(),
        key,
        updated,
        Missing.of(params, values),
        rows.deletesWhere(),
        period,
        updated.stream().filter(field -> overwritten.contains(field.name())).toList());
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

  private static Table safeTarget(MappingParams params, Warehouse target) {
    Table table = one(target, params.target());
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
    return table;
  }

  private static List<Warehouse.Output> outputsOf(String query, Warehouse source) {
    try {
      return source.outputs(query);
    } catch (Fault fault) {
      throw fault.code() == Code.DATABASE_ERROR ? fault.at("That is of the QUERY.") : fault;
    }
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
    return target.incoming().stream()
        .filter(link -> period == null && !link.actsOnDelete())
        .toList();
  }
}

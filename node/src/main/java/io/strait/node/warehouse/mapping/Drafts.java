package io.strait.node.warehouse.mapping;

import io.strait.config.InputException;
import io.strait.config.names.TablePattern;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Shows a database's tables, and drafts a mapping from them. */
public final class Drafts {
  private static final int MOST_LISTED = 500;
  private static final int MOST_JOINED = 30;

  /** Lines for the operator. */
  public static List<String> list(Warehouse db, List<TablePattern> patterns) {
    List<TableName> tables =
        db.tables().stream()
            .filter(
                table ->
                    patterns.stream().anyMatch(each -> each.matches(table.schema(), table.name())))
            .sorted()
            .toList();
    List<String> lines = new ArrayList<>();
    tables.stream()
        .limit(MOST_LISTED)
        .flatMap(name -> db.describe(name).stream())
        .forEach(table -> describe(table, lines));
    if (tables.isEmpty() || tables.size() > MOST_LISTED) {
      lines.add(
          tables.isEmpty()
              ? "No table matches."
              : "And "
                  + Words.count(tables.size() - MOST_LISTED, "more table")
                  + "; give a narrower pattern.");
    }
    return lines;
  }

  private static void describe(Table table, List<String> lines) {
    lines.add(table.name().toString());
    for (Field field : table.fields()) {
      lines.add(
          "  %-30s %s%s"
              .formatted(
                  TableName.readable(field.name()),
                  field.declared(),
                  field.notNull() ? " not null" : ""));
    }
    table
        .uniqueIndexes()
        .forEach(key -> lines.add("  key (" + String.join(", ", key.columns()) + ")"));
    table
        .outgoing()
        .forEach(
            link ->
                lines.add(
                    "  (%s) refers to %s (%s)"
                        .formatted(
                            String.join(", ", link.key().columns()),
                            link.key().parent(),
                            String.join(", ", link.key().parentColumns()))));
  }

  /** The lines of a file from TARGET on. Columns match by name, and tables join by their keys. */
  public static List<String> draft(
      Warehouse targetDb, TablePattern target, Warehouse source, List<TablePattern> from) {
    Table table = Binding.one(targetDb, target);
    List<TableName> all = source.tables();
    List<TableName> names = new ArrayList<>();
    for (TablePattern pattern : from) {
      List<TableName> matching =
          all.stream()
              .filter(each -> pattern.matches(each.schema(), each.name()))
              .sorted()
              .toList();
      if (matching.isEmpty()) {
        throw new InputException("no table matches " + pattern + "; VIEW TABLES lists them");
      }
      matching.stream().filter(each -> !names.contains(each)).forEach(names::add);
    }
    if (names.size() > MOST_JOINED) {
      throw new InputException("a draft joins at most " + MOST_JOINED + " tables; name fewer");
    }
    List<Table> tables = names.stream().flatMap(name -> source.describe(name).stream()).toList();
    SqlDialect sql = source.sqlDialect();
    List<String> lines = new ArrayList<>(List.of("TARGET " + table.name()));
    lines.addAll(
        table.uniqueIndexes().isEmpty()
            ? List.of(
                "-- The table has no key, so each run adds its rows again. REPLACE would empty it first.",
                "STRATEGY APPEND")
            : List.of(
                "-- Add DELETES MISSING to delete the rows that the query no longer gives.",
                "STRATEGY INCREMENTAL"));
    lines.addAll(List.of("QUERY", "  SELECT"));
    lines.addAll(columns(table, tables, sql));
    for (int i = 0; i < tables.size(); i++) {
      String named = sql.quote(tables.get(i).name()) + " " + alias(i);
      lines.add(
          i == 0 ? "  FROM " + named : "  LEFT JOIN " + named + " ON " + join(tables, i, sql));
    }
    lines.add(";");
    return lines;
  }

  private static List<String> columns(Table target, List<Table> tables, SqlDialect sql) {
    List<String> lines = new ArrayList<>();
    for (Field field : target.fields()) {
      Optional<String> value =
          IntStream.range(0, tables.size())
              .boxed()
              .flatMap(
                  i ->
                      alike(tables.get(i), field.name())
                          .map(name -> alias(i) + "." + sql.quote(name))
                          .stream())
              .findFirst();
      if (!field.generated() && (value.isPresent() || !field.defaulted())) {
        lines.add(
            (lines.isEmpty() ? "    " : "  , ")
                + value.orElse("NULL")
                + " AS "
                + sql.quote(field.name())
                + (value.isEmpty() ? "  -- to be written" : ""));
      }
    }
    return lines;
  }

  /** CUSTID is cust_id. */
  private static Optional<String> alike(Table table, String name) {
    return table
        .field(name)
        .map(Field::name)
        .or(
            () ->
                Field.names(table.fields()).stream()
                    .filter(each -> each.replace("_", "").equalsIgnoreCase(name.replace("_", "")))
                    .findFirst());
  }

  /** By a foreign key or, as a staging table often has none, by the names of its key's columns. */
  private static String join(List<Table> tables, int place, SqlDialect sql) {
    Table table = tables.get(place);
    String own = alias(place) + ".";
    for (int i = 0; i < place; i++) {
      String other = alias(i) + ".";
      for (Table.Reference link : table.references()) {
        if (link.child().equals(tables.get(i).name())) {
          return SqlDialect.equal(
              sql.each(own, link.key().parentColumns()), sql.each(other, link.key().columns()));
        } else if (link.key().parent().equals(tables.get(i).name())) {
          return SqlDialect.equal(
              sql.each(own, link.key().columns()), sql.each(other, link.key().parentColumns()));
        }
      }
    }
    for (int i = 0; i < place; i++) {
      Table earlier = tables.get(i);
      for (Table.Index key : table.uniqueIndexes()) {
        String stem = table.name().name();
        List<String> theirs =
            key.columns().stream()
                .flatMap(
                    column ->
                        alike(earlier, stem + column)
                            .or(() -> alike(earlier, column.equalsIgnoreCase("id") ? stem : column))
                            .stream())
                .toList();
        if (theirs.size() == key.columns().size()) {
          return SqlDialect.equal(sql.each(own, key.columns()), sql.each(alias(i) + ".", theirs));
        }
      }
    }
    return "1 = 0  -- to be written";
  }

  private static String alias(int place) {
    return "t" + (place + 1);
  }

  private Drafts() {}
}

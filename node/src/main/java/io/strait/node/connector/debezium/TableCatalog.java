package io.strait.node.connector.debezium;

import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.spi.table.ParentsFirst;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A source's tables as they are now. Reading them takes no right but to select from them. */
public final class TableCatalog {
  public record Listed(long id, TableName name, long estimatedRows) {}

  /**
   * An engine's queries. Those of one schema take its name, and give the table's name first.
   *
   * @param tables id, schema, name and estimated rows
   * @param columns of one schema, in their order
   * @param indexes of one schema: index, its {@link Table.Index.Role} and a column, in order
   * @param parents the ids of a table and of one that its foreign keys refer to
   */
  public record Queries(
      String tables,
      String columns,
      Sql.RowMapper<CapturedTable.Field> field,
      String indexes,
      String parents) {}

  private record IndexPart(String index, Table.Index.Role role, String column) {}

  private final JdbcSession session;
  private final Queries queries;

  public TableCatalog(JdbcSession session, Queries queries) {
    this.session = session;
    this.queries = queries;
  }

  public List<Listed> list() {
    return session.call(
        open ->
            Sql.list(
                open,
                queries.tables(),
                row ->
                    new Listed(
                        row.getLong(1),
                        new TableName(row.getString(2), row.getString(3)),
                        row.getLong(4))));
  }

  /** Without any that has been dropped since it was listed. */
  public List<CapturedTable> describe(List<Listed> tables) {
    Map<TableName, List<CapturedTable.Field>> fields =
        byTable(tables, queries.columns(), queries.field());
    Map<TableName, List<Table.Index>> indexes = indexes(tables);
    List<CapturedTable> described = new ArrayList<>();
    for (Listed table : tables) {
      List<CapturedTable.Field> own = fields.get(table.name());
      if (own != null) {
        CapturedTable keyless = new CapturedTable(table.id(), table.name(), own, List.of(), "", 0);
        List<String> key = shape(keyless, indexes.getOrDefault(table.name(), List.of())).key();
        described.add(new CapturedTable(table.id(), table.name(), own, key, "", 0));
      }
    }
    return described;
  }

  List<Table> shapes(List<Listed> tables) {
    Map<TableName, List<Table.Index>> indexes = indexes(tables);
    return describe(tables).stream()
        .map(table -> shape(table, indexes.getOrDefault(table.name(), List.of())))
        .toList();
  }

  /** Each table comes after those that it refers to, as far as cycles allow. */
  List<CapturedTable> parentsFirst(List<CapturedTable> tables) {
    Map<Long, List<Long>> parents =
        grouped(
            session.call(
                open ->
                    Sql.list(
                        open,
                        queries.parents(),
                        row -> Map.entry(row.getLong(1), row.getLong(2)))));
    return ParentsFirst.order(
        tables, CapturedTable::id, table -> parents.getOrDefault(table.id(), List.of()));
  }

  private Table shape(CapturedTable table, List<Table.Index> indexes) {
    Set<String> logged = table.columns().stream().map(Column::name).collect(toSet());
    return table.table(
        session.vendor().engine(),
        indexes.stream().filter(index -> logged.containsAll(index.columns())).toList());
  }

  private Map<TableName, List<Table.Index>> indexes(List<Listed> tables) {
    Map<TableName, List<Table.Index>> indexes = new HashMap<>();
    Sql.RowMapper<IndexPart> part =
        row ->
            new IndexPart(
                row.getString(2),
                Table.Index.Role.valueOf(row.getString(3).strip()),
                row.getString(4));
    byTable(tables, queries.indexes(), part)
        .forEach((table, parts) -> indexes.put(table, assembled(parts)));
    return indexes;
  }

  private static List<Table.Index> assembled(List<IndexPart> parts) {
    return grouped(parts.stream().map(part -> Map.entry(part.index(), part)).toList())
        .values()
        .stream()
        .map(
            own ->
                Table.Index.on(
                    own.get(0).index(),
                    own.get(0).role(),
                    own.stream().map(IndexPart::column).toList()))
        .sorted(Comparator.comparing(Table.Index::role))
        .toList();
  }

  private <T> Map<TableName, List<T>> byTable(
      List<Listed> tables, String query, Sql.RowMapper<T> mapper) {
    List<Map.Entry<TableName, T>> rows = new ArrayList<>();
    for (String schema : tables.stream().map(table -> table.name().schema()).collect(toSet())) {
      Sql.RowMapper<Map.Entry<TableName, T>> named =
          row -> Map.entry(new TableName(schema, row.getString(1)), mapper.map(row));
      rows.addAll(session.call(open -> Sql.list(open, query, named, schema)));
    }
    return grouped(rows);
  }

  private static <K, V> Map<K, List<V>> grouped(List<Map.Entry<K, V>> pairs) {
    Map<K, List<V>> groups = new LinkedHashMap<>();
    pairs.forEach(
        pair ->
            groups.computeIfAbsent(pair.getKey(), any -> new ArrayList<>()).add(pair.getValue()));
    return groups;
  }
}

package io.strait.node.spi.cutover;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One of a cutover's two databases; standard SQL unless an engine says otherwise. Names are spelt
 * as its catalog has them, each change commits, and what it refuses is a {@link Fault}.
 */
public abstract class CutoverDatabase implements CutoverSource {

  public abstract String engine();

  /** One transaction. */
  public abstract <T> T call(Sql.Work<T> work);

  public abstract String quote(String name);

  public abstract List<String> columns(TableName table);

  /**
   * As a target: the source's schema besides tables and counters, in the order in which to make it.
   */
  public abstract List<SchemaObject> objectsOf(Move move);

  /** Whether {@link #objectsOf} has the foreign keys too. */
  public boolean listsForeignKeysOf(Move move) {
    return false;
  }

  public List<Transfer> transfersOf(Move move) {
    return List.of();
  }

  /** Whether a replicat's session can keep foreign keys from acting. */
  public boolean silencesActions() {
    return false;
  }

  /** In one transaction, where DDL can be. */
  public void run(List<String> statements) {
    call(
        open -> {
          for (String statement : statements) {
            Sql.execute(open, statement);
          }
          return true;
        });
  }

  public abstract void restart(Counter counter, BigInteger next);

  /** Makes the sequence's next number the column's default. */
  public abstract void attach(TableName sequence, Counter.Use column);

  /** What follows the referenced columns of a new foreign key. */
  public abstract String optionsOf(TableForeignKey link);

  /** Whether a foreign key's name need be unique only in its table, and not in its schema. */
  public boolean namesKeysPerTable() {
    return false;
  }

  /** The name that a table or a sequence has, or would get. */
  public TableName stored(TableName name) {
    return name;
  }

  public void create(TableName sequence, Counter like, List<Counter.Use> columns) {
    execute("create sequence " + quote(sequence) + " " + like.range().startingWith(like.next()));
    columns.forEach(column -> attach(sequence, column));
  }

  /** The column's highest value, or its lowest; empty if it has none. */
  public Optional<BigInteger> furthest(Counter.Use column, boolean upwards) {
    String query =
        "select n from (select %s(%s) n from %s) furthest where n is not null"
            .formatted(upwards ? "max" : "min", quote(column.column()), quote(column.table()));
    return call(open -> Sql.first(open, query, row -> row.getString(1)))
        .filter(text -> text.matches("-?\\d+(\\.\\d*)?"))
        .map(text -> new BigDecimal(text).toBigInteger());
  }

  public String addition(TableForeignKey link) {
    ForeignKey key = link.key();
    return "alter table %s add constraint %s foreign key (%s) references %s (%s)%s"
        .formatted(
            quote(link.child()),
            quote(key.name()),
            quote(key.columns()),
            quote(key.parent()),
            quote(key.parentColumns()),
            optionsOf(link));
  }

  public String removal(TableForeignKey link) {
    return "alter table " + quote(link.child()) + " drop constraint " + quote(link.key().name());
  }

  public final void alter(TableName table, String action) {
    execute("alter table " + quote(table) + " " + action);
  }

  public final void execute(String statement) {
    call(
        open -> {
          Sql.execute(open, statement);
          return true;
        });
  }

  public final String quote(TableName table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  private String quote(List<String> names) {
    return names.stream().map(this::quote).collect(joining(", "));
  }

  public static TableName nameAt(ResultSet row, int column) throws SQLException {
    return new TableName(row.getString(column), row.getString(column + 1));
  }

  public static Set<String> schemasOf(Set<TableName> tables) {
    return tables.stream().map(TableName::schema).collect(toSet());
  }

  /** Whether {@link #counters} gives a sequence with these uses. */
  public static boolean concerns(
      Set<TableName> tables, TableName sequence, List<Counter.Use> uses) {
    return uses.isEmpty()
        ? tables.stream().anyMatch(table -> table.schema().equals(sequence.schema()))
        : uses.stream().anyMatch(use -> tables.contains(use.table()));
  }

  /** Groups a result's rows: the sequence's schema and name, then the components of a use. */
  public static Map<TableName, List<Counter.Use>> usesBySequence(Connection open, String query)
      throws SQLException {
    return Sql.list(
            open,
            query,
            row ->
                Map.entry(
                    nameAt(row, 1),
                    new Counter.Use(nameAt(row, 3), row.getString(5), row.getBoolean(6))))
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }
}

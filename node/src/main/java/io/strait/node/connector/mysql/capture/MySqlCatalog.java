package io.strait.node.connector.mysql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.ddl.CreateTable;
import io.strait.node.connector.mysql.capture.ddl.Dialect;
import io.strait.node.connector.mysql.capture.ddl.NotUnderstood;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.connector.mysql.capture.ddl.SqlText;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The server's tables as they are now. */
final class MySqlCatalog {
  private static final Set<String> NEVER_CAPTURED =
      Set.of("mysql", "information_schema", "performance_schema", "sys", "strait");

  /** No such table, no such database, and the two ways of lacking every right to a table. */
  private static final Set<Integer> NOT_THERE = Set.of(1146, 1049, 1142, 1044);

  record Listed(TableName name, long rows, long bytes) {}

  private final JdbcSession session;
  private final Dialect dialect;

  MySqlCatalog(JdbcSession session, Dialect dialect) {
    this.session = session;
    this.dialect = dialect;
  }

  static Dialect dialectOf(Connection open) throws SQLException {
    boolean mariaDb = MySqlVendor.isMariaDb(open);
    // From 10.10 on, a collation that several character sets share has its numbers only here.
    boolean hasShared =
        mariaDb
            && Sql.holds(
                open, "select count(*) from information_schema.collations where id is null");
    String collations =
        hasShared
            ? "select id, full_collation_name from information_schema.collation_character_set_applicability"
            : "select id, collation_name from information_schema.collations";
    return new Dialect(
        mariaDb,
        Sql.holds(open, "select @@lower_case_table_names <> 0"),
        toMap(
            Sql.list(
                open,
                collations,
                row -> Map.entry(row.getInt(1), Dialect.canonical(row.getString(2))))),
        toMap(
            Sql.list(
                open,
                "select character_set_name, default_collate_name, maxlen from information_schema.character_sets",
                row ->
                    Map.entry(
                        Dialect.canonical(row.getString(1)),
                        new Dialect.CharacterSet(
                            Dialect.canonical(row.getString(2)), row.getInt(3))))));
  }

  /** Neither the server's own tables are captured, nor a replicat's bookkeeping. */
  static boolean selects(Selection selection, TableName table) {
    return !isReserved(table) && selection.selects(List.of(table));
  }

  static boolean isReserved(TableName table) {
    return NEVER_CAPTURED.contains(table.schema()) || table.name().startsWith("strait_");
  }

  static boolean isBookkeeping(SourceTable table) {
    return table.indexOf(EventGroup.ORIGIN_COLUMN) >= 0;
  }

  /** Schema by schema, since the server opens every table that it lists. */
  List<Listed> list(Selection selection) {
    String query =
        "select table_name, table_rows, data_length from information_schema.tables"
            + " where table_schema = ? and table_type in ('BASE TABLE', 'SYSTEM VERSIONED')";
    return session.call(open -> Sql.list(open, "show databases", row -> row.getString(1))).stream()
        .filter(schema -> !NEVER_CAPTURED.contains(schema))
        .filter(
            schema ->
                selection.included().stream().anyMatch(pattern -> pattern.schema().matches(schema)))
        .flatMap(
            schema ->
                session
                    .call(
                        open ->
                            Sql.list(
                                open,
                                query,
                                row ->
                                    new Listed(
                                        dialect.table(schema, row.getString(1)),
                                        row.getLong(2),
                                        row.getLong(3)),
                                schema))
                    .stream())
        .filter(table -> selects(selection, table.name()))
        .sorted(Comparator.comparing(Listed::name))
        .toList();
  }

  /** With ids that hold outside any capture. */
  List<SourceTable> tables(Selection selection) {
    return list(selection).stream().flatMap(listed -> table(listed.name()).stream()).toList();
  }

  /** Empty for what is no table of the application's. Fails for one that cannot be captured. */
  Optional<SourceTable> table(TableName name) {
    return table(
        name,
        refusal -> {
          throw new Fault(Code.SOURCE_TABLE_REFUSED, refusal.what(), refusal.fix());
        });
  }

  /** Also empty for one that cannot be captured, once that has been told. */
  Optional<SourceTable> table(TableName name, Consumer<Finding> refusals) {
    byte[] shown = session.call(open -> show(open, name));
    String text = new String(shown, UTF_8);
    if (!text.startsWith("CREATE TABLE") || text.contains(" SEQUENCE=1")) {
      return Optional.empty();
    }
    try {
      if (text.contains("/* mariadb-5.3 */") || text.contains("/* 5.5 binary format */")) {
        throw new NotUnderstood("times in an old format, which ALTER TABLE with FORCE converts");
      }
      SourceTable table = CreateTable.shown(new SqlText(shown, name.schema(), 0, dialect), name);
      return Optional.of(table.as(SourceTable.idOf(name, 0), 0)).filter(any -> !isBookkeeping(any));
    } catch (NotUnderstood e) {
      refusals.accept(
          new Finding(
              "Table " + name + " cannot be captured, since it has " + e.getMessage() + ".",
              "Change that, or leave the table out.",
              true));
      return Optional.empty();
    }
  }

  /** What SHOW CREATE TABLE gives. */
  String shown(TableName name) {
    return new String(session.call(open -> show(open, name)), UTF_8);
  }

  Optional<String> collationOf(String schema) {
    String query =
        "select default_collation_name from information_schema.schemata where schema_name = ?";
    return session.call(
        open -> Sql.first(open, query, row -> Dialect.canonical(row.getString(1)), schema));
  }

  private byte[] show(Connection open, TableName name) throws SQLException {
    try (Statement statement = open.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet row =
          statement.executeQuery("show create table " + session.vendor().quote(name))) {
        return row.next() ? row.getBytes(2) : new byte[0];
      }
    } catch (SQLException e) {
      if (NOT_THERE.contains(e.getErrorCode())) {
        return new byte[0];
      }
      throw e;
    }
  }

  private static <K, V> Map<K, V> toMap(List<Map.Entry<K, V>> entries) {
    return entries.stream()
        .collect(
            Collectors.toUnmodifiableMap(
                Map.Entry::getKey, Map.Entry::getValue, (first, second) -> first));
  }
}

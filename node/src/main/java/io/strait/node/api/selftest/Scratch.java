package io.strait.node.api.selftest;

import io.strait.node.spi.selftest.SelfTestDialect;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A session on one run's scratch schema. It fills in the words in braces of the dialect's SQL. */
final class Scratch implements AutoCloseable {
  private static final Pattern LARGE_VALUE = Pattern.compile("\\{(text|bytes):(\\d+)}");
  private static final int[] LETTERS =
      "abcdefghijklmnopqrstuvwxyz '\\\"\n,éß€中🎈".codePoints().toArray();
  private static final int LONGEST_QUOTE = 200;

  /** Both are as SQL has them: a column's quoted name, and the expression that reads it. */
  record Field(String quoted, String reading) {}

  /** Its columns are in their order, by their names in lower case. */
  record Listed(String quoted, Map<String, Field> columns) {}

  private final Server server;
  private final RunName run;
  private final SqlDatabase session;
  private final String schema;
  private final Map<String, String> words;
  private final Random random = new Random(1);

  /** {@code rows} is the size of the large transaction. */
  Scratch(Server server, RunName run, String name, int rows, Scope scope) {
    this.server = server;
    this.run = run;
    session = server.open(scope);
    schema =
        session.call(open -> Sql.text(open, dialect().text("schema").replace("{scratch}", name)));
    words = new HashMap<>(dialect().words());
    words.putAll(
        Map.of(
            "scratch",
            name,
            "run",
            run.pipeline(),
            "prefix",
            run.tablePrefix(),
            "t",
            session.quote(schema) + "." + run.tablePrefix(),
            "rows",
            String.valueOf(rows)));
  }

  Server server() {
    return server;
  }

  SelfTestDialect dialect() {
    return server.dialect();
  }

  SqlDatabase session() {
    return session;
  }

  String schema() {
    return schema;
  }

  String filled(String sql) {
    String filled = sql;
    for (Map.Entry<String, String> word : words.entrySet()) {
      filled = filled.replace("{" + word.getKey() + "}", word.getValue());
    }
    return filled;
  }

  /**
   * Each {@code {text:N}} or {@code {bytes:N}} becomes a value of that length which does not
   * compress.
   */
  void execute(String statement) {
    String sql = filled(statement);
    Object[] values =
        LARGE_VALUE
            .matcher(sql)
            .results()
            .map(large -> largeValue(large.group(1), Integer.parseInt(large.group(2))))
            .toArray();
    try {
      if (values.length == 0) {
        Sql.execute(session.connection(), sql);
      } else {
        Sql.update(session.connection(), LARGE_VALUE.matcher(sql).replaceAll("?"), values);
      }
    } catch (SQLException refused) {
      throw new CheckFailure(
          session.fault(refused).what()
              + "\nThe statement was selftest's own: "
              + (sql.length() > LONGEST_QUOTE ? sql.substring(0, LONGEST_QUOTE) + "..." : sql));
    }
  }

  void execute(List<String> statements) {
    statements.forEach(this::execute);
  }

  void transact(List<String> statements) {
    session.transact(
        open -> {
          execute(statements);
          return true;
        });
  }

  /** Whether the statement breaks a constraint. Any other error is a failure. */
  boolean refusesRow(String statement) {
    try {
      Sql.execute(session.connection(), filled(statement));
      return false;
    } catch (SQLException refused) {
      if (String.valueOf(refused.getSQLState()).startsWith("23")) {
        return true;
      }
      throw session.fault(refused);
    }
  }

  <T> List<T> list(String query, Sql.RowMapper<T> mapper) {
    return session.call(open -> Sql.list(open, filled(query), mapper));
  }

  long number(String query) {
    return list(query, row -> row.getLong(1)).get(0);
  }

  /**
   * Takes the lock that marks the run as alive, until this session ends or commits. False if
   * another session has it.
   */
  boolean lock() {
    try (Statement statement = session.connection().createStatement()) {
      session.connection().setAutoCommit(false);
      if (!statement.execute(filled(dialect().text("lock")))) {
        return true;
      }
      ResultSet answer = statement.getResultSet();
      return answer.next() && answer.getBoolean(1);
    } catch (SQLException refused) {
      if (String.valueOf(refused.getErrorCode()).equals(dialect().text("locked"))) {
        return false;
      }
      throw session.fault(refused);
    }
  }

  /** The run's tables, by their names in lower case and without the prefix. */
  SortedMap<String, Listed> tables() {
    SortedMap<String, Listed> tables = new TreeMap<>();
    List<List<String>> found =
        session.call(
            open ->
                Sql.list(
                    open,
                    dialect().text("columns"),
                    row -> List.of(row.getString(1), row.getString(2), row.getString(3)),
                    schema));
    for (List<String> column : found) {
      String table = column.get(0).toLowerCase(Locale.ROOT);
      if (table.startsWith(run.tablePrefix())) {
        String quoted = session.quote(column.get(1));
        tables
            .computeIfAbsent(
                table.substring(run.tablePrefix().length()),
                any ->
                    new Listed(
                        session.quote(new TableName(schema, column.get(0))), new LinkedHashMap<>()))
            .columns()
            .put(
                column.get(1).toLowerCase(Locale.ROOT),
                new Field(
                    quoted, dialect().reading(quoted, column.get(2).toLowerCase(Locale.ROOT))));
      }
    }
    return tables;
  }

  /** In the order of their names, in which a child comes before its parent. */
  void dropTables(Predicate<String> ofGroup) {
    tables()
        .forEach(
            (name, table) -> {
              if (ofGroup.test(groupOf(name))) {
                dialect()
                    .texts("drop-table")
                    .forEach(statement -> execute(statement.replace("{table}", table.quoted())));
              }
            });
  }

  static String groupOf(String table) {
    return table.split("_", 2)[0];
  }

  private Object largeValue(String kind, int length) {
    if (kind.equals("text")) {
      return new String(
          random.ints(length, 0, LETTERS.length).map(place -> LETTERS[place]).toArray(), 0, length);
    }
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  @Override
  public void close() {
    session.close();
  }
}

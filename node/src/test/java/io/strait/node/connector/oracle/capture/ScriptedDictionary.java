package io.strait.node.connector.oracle.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.debezium.Script.Result;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The dictionary and the settings of a {@link ScriptedOracle}. */
final class ScriptedDictionary {
  static final String LOGIN = "C##STRAIT";

  private static final Pattern COLUMN =
      Pattern.compile("(\\w+) ([A-Z_2 ]+)(?:\\((\\d*)(?:,(\\d+))?\\))?");

  /** Its first column is its key. */
  record Table(long id, String schema, String name, List<String> columns) {}

  /** The tables on which the login has no right. */
  final Set<Table> ungranted = new HashSet<>();

  private final Script script;
  private final List<Table> tables = new ArrayList<>();
  private final Set<String> logged = new HashSet<>();

  ScriptedDictionary(Script script) {
    this.script = script;
    answerCatalog();
    answerSettings();
  }

  /** A column is its name, its type and any precision and scale, as in {@code N NUMBER(8,2)}. */
  Table create(String schema, String name, String... columns) {
    synchronized (script) {
      Table table = new Table(7000 + tables.size(), schema, name, List.of(columns));
      tables.add(table);
      return table;
    }
  }

  Table marker() {
    return in(LOGIN).findFirst().orElseThrow();
  }

  private void answerCatalog() {
    script.on(
        "t.num_rows",
        (sql, given) ->
            Result.of(
                tables.stream()
                    .filter(
                        t -> sql.replaceFirst("").contains("dba_tables") || !ungranted.contains(t))
                    .map(t -> new Object[] {t.id(), t.schema(), t.name(), 1})));
    script.on(
        "from (all|dba)_tab_cols",
        (sql, given) ->
            Result.of(in(given.get(0)).flatMap(t -> t.columns().stream().map(c -> column(t, c)))));
    script.on(
        "from (all|dba)_indexes",
        (sql, given) ->
            Result.of(
                in(given.get(0))
                    .map(
                        t ->
                            new Object[] {
                              t.name(), "PK", "PRIMARY", t.columns().get(0).split(" ", -1)[0]
                            })));
    script.on(
        "from all_log_groups",
        (sql, given) -> Result.of(logged.stream().map(name -> name.split("/", -1))));
    script.on(
        "^ALTER TABLE \"(.*)\".\"(.*)\" ADD SUPPLEMENTAL",
        (sql, given) -> {
          logged.add(sql.group(1) + "/" + sql.group(2));
          return Result.none();
        });
    script.on(
        "^create table",
        (sql, given) -> {
          if (in(LOGIN).findAny().isPresent()) {
            throw new SQLException("ORA-00955", "42000", 955);
          }
          create(LOGIN, "STRAIT_MARKER", "ID NUMBER(1,0)", "MARKS NUMBER");
          return Result.none();
        });
    script.always("child.object_id|all_tab_privs|last_ddl_time");
    script.always("max.c.data_length", 4000);
    script.always("from dba_policies");
    script.always("from redaction_policies");
  }

  private void answerSettings() {
    script.always("^alter session|^begin|^insert|^set transaction");
    script.always("^select user from", LOGIN);
    script.always("'RDSADMIN'", 0);
    script.always("session_roles where role", 1);
    script.always("'CHAR_CS'", 873);
    script.always("session_privs where privilege = ", 0);
    script.always("'SID'|'SERVER_HOST'|select dbid|'CON_ID'\\) \\+ 0|count.*all_users", 3);
    script.always("'DB_NAME'", "ORCLCDB", "SHOPPDB");
    script.always("dbtimezone", 873, 2000, "+02:00");
    script.always("select log_mode", "ARCHIVELOG", "YES", "YES", "PRIMARY", "YES", "SHOPPDB");
    script.on(
        "^select username from",
        (sql, given) -> Result.row(given.get(0).toString().toUpperCase(Locale.ROOT)));
    script.on(
        "session_privs",
        (sql, given) ->
            Result.of(
                Stream.of(
                        "LOGMINING",
                        "SELECT ANY TRANSACTION",
                        "CREATE TABLE",
                        "SET CONTAINER",
                        "SELECT_CATALOG_ROLE",
                        "EXECUTE_CATALOG_ROLE",
                        "SELECT ANY TABLE",
                        "FLASHBACK ANY TABLE",
                        "ALTER ANY TABLE")
                    .map(right -> new Object[] {right})));
  }

  private static Object[] column(Table table, String declared) {
    Matcher parts = COLUMN.matcher(declared);
    assertThat(parts.matches()).as(declared).isTrue();
    String size = parts.group(3) == null || parts.group(3).isEmpty() ? null : parts.group(3);
    String nullable = declared.equals(table.columns().get(0)) ? "N" : "Y";
    return new Object[] {
      table.name(),
      parts.group(1),
      parts.group(2),
      size,
      parts.group(4),
      size,
      "C",
      size,
      nullable,
      parts.group(2).equals("XMLTYPE") ? "YES" : "NO",
      "YES"
    };
  }

  private Stream<Table> in(Object schema) {
    return tables.stream().filter(table -> table.schema().equals(schema));
  }
}

package io.strait.node.capture.mysql;

import io.strait.node.capture.mysql.table.Cascades;
import io.strait.node.jdbc.JdbcSession;
import io.strait.node.problem.Finding;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a server and a login need for capture, each with the statement that provides it. */
final class MySqlChecks {
  private static final String ALSO_IN_FILE = " and put the same into the server's option file.";

  /** The lack of a global right, and of one to a table or its columns. */
  private static final Set<Integer> DENIED = Set.of(1227, 1142, 1143, 1044, 1045);

  private final MySqlServer server;
  private final JdbcSession session;
  private final boolean mariaDb;
  private final Map<String, String> variables = new HashMap<>();
  private final List<Finding> findings = new ArrayList<>();

  MySqlChecks(MySqlServer server) {
    this.server = server;
    session = server.session();
    mariaDb = server.dialect().mariaDb();
    session
        .call(
            open ->
                Sql.list(
                    open,
                    "show global variables",
                    row -> Map.entry(row.getString(1), String.valueOf(row.getString(2)))))
        .forEach(variable -> variables.put(variable.getKey(), variable.getValue()));
  }

  List<Finding> ofSettings() {
    if (!variables.containsKey("binlog_row_metadata")) {
      need(
          "The server is " + variables.get("version") + ", whose log does not name columns.",
          "Upgrade to MariaDB 10.5 or MySQL 8.0, or later.");
      return findings;
    }
    if (!is("log_bin", "ON")) {
      need(
          "The binary log is off.",
          "Put log_bin = binlog and a server_id into the server's option file, and restart it.");
    }
    setting("binlog_format", "ROW", "the log can hold statements in place of rows");
    setting("binlog_row_image", "FULL", "the log lacks parts of rows");
    setting("binlog_row_metadata", "FULL", "the log does not name columns");
    if (mariaDb) {
      setting("log_bin_compress", "OFF", "the log is compressed");
    } else {
      setting("binlog_transaction_compression", "OFF", "the log is compressed");
      setting("binlog_row_value_options", "", "the log lacks parts of JSON values");
      if (!is("gtid_mode", "ON")) {
        need(
            "gtid_mode is " + variables.get("gtid_mode") + ".",
            "Put gtid_mode = ON and enforce_gtid_consistency = ON into the server's option file, and restart it.");
      }
    }
    if (!is("log_slave_updates", "ON") && isReplica()) {
      need(
          "The server is a replica, and does not log what it applies.",
          "Put log_slave_updates = ON into the server's option file, and restart it.");
    }
    return findings;
  }

  List<Finding> ofAll(List<TableName> tables) {
    ofSettings();
    String login =
        session
            .call(open -> Sql.text(open, "select current_user()"))
            .replace("'", "''")
            .replaceFirst("(.*)@(.*)", "'$1'@'$2'");
    if (is("log_bin", "ON")) {
      if (isDenied("show binary logs")) {
        need(
            "The login may not list the binary logs.",
            "GRANT REPLICATION CLIENT ON *.* TO " + login + ";");
      } else {
        filters(tables);
      }
      if (!server.log().mayBeRead()) {
        need(
            "The login may not read the binary log.",
            "GRANT REPLICATION SLAVE ON *.* TO " + login + ";");
      }
    }
    if (!mariaDb
        && session.call(open -> Sql.list(open, "show grants", row -> row.getString(1))).stream()
            .noneMatch(
                grant ->
                    grant.matches(
                        "GRANT .*(RELOAD|FLUSH_TABLES|ALL PRIVILEGES).* ON \\*\\.\\* .*"))) {
      findings.add(
          new Finding(
              "The login may not hold back commits for the moment that a load needs to begin.",
              "GRANT RELOAD ON *.* TO " + login + ";",
              false));
    }
    if (mariaDb && isDenied("set sql_log_bin = 1")) {
      findings.add(
          new Finding(
              "DDL on a table that has been loaded will wait until the whole load ends.",
              "GRANT BINLOG ADMIN ON *.* TO " + login + ";",
              false));
    }
    Set<TableName> selected = Set.copyOf(tables);
    tables.forEach(table -> table(table, selected, login));
    return findings;
  }

  private void table(TableName name, Set<TableName> selected, String login) {
    String quoted = session.vendor().quote(name);
    if (isDenied("select * from " + quoted + " limit 0")) {
      need(
          "The login may not read " + name + ".",
          "GRANT SELECT ON " + quoted + " TO " + login + ";");
      return;
    }
    server
        .catalog()
        .table(name, findings::add)
        .ifPresent(
            table -> {
              Cascades.unnoticed(table, selected::contains).ifPresent(findings::add);
              if (!table.isTransactional()) {
                findings.add(
                    new Finding(
                        "Table "
                            + name
                            + " has no transactions, so its load begins again whenever it is written meanwhile.",
                        "ALTER TABLE " + quoted + " ENGINE = InnoDB;",
                        false));
              }
            });
  }

  private void filters(List<TableName> tables) {
    boolean renamed = !mariaDb && !variables.getOrDefault("version", "").matches("8\\.[01]\\..*");
    List<String> lists =
        session
            .call(
                open ->
                    Sql.first(
                        open,
                        renamed ? "show binary log status" : "show master status",
                        row -> List.of(row.getString(3), row.getString(4))))
            .orElseThrow();
    List<String> only = List.of(lists.get(0).split(",", -1));
    List<String> ignored = List.of(lists.get(1).split(",", -1));
    tables.stream()
        .map(TableName::schema)
        .distinct()
        .filter(
            schema -> lists.get(0).isEmpty() ? ignored.contains(schema) : !only.contains(schema))
        .forEach(
            schema ->
                need(
                    "The server leaves the database " + schema + " out of its log.",
                    "Change binlog_do_db or binlog_ignore_db in the server's option file, and restart it."));
  }

  private boolean isReplica() {
    return variables.getOrDefault("wsrep_on", "").equals("ON")
        || session.call(
            open ->
                mariaDb
                    ? Sql.first(
                            open,
                            "show global status like 'Slaves_running'",
                            row -> row.getLong(2) > 0)
                        .orElse(false)
                    : !Sql.list(
                            open,
                            variables.containsKey("log_replica_updates")
                                ? "show replica status"
                                : "show slave status",
                            row -> true)
                        .isEmpty());
  }

  /** A server that is too old for a setting does not have what it would switch on. */
  private void setting(String name, String wanted, String otherwise) {
    if (variables.containsKey(name) && !is(name, wanted)) {
      need(
          name + " is " + variables.get(name) + ", so " + otherwise + ".",
          "SET GLOBAL " + name + " = '" + wanted + "';" + ALSO_IN_FILE);
    }
  }

  private boolean is(String name, String value) {
    return variables.getOrDefault(name, value).equals(value);
  }

  private boolean isDenied(String statement) {
    try {
      Sql.execute(session.connection(), statement);
      return false;
    } catch (SQLException e) {
      if (!DENIED.contains(e.getErrorCode())) {
        throw session.fault(e);
      }
      return true;
    }
  }

  private void need(String what, String fix) {
    findings.add(new Finding(what, fix, true));
  }
}

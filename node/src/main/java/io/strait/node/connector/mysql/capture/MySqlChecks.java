package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.binlog.LogFaults;
import io.strait.node.connector.mysql.capture.binlog.LogServer;
import io.strait.node.connector.mysql.capture.ddl.Cascades;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What a server and a login need for capture, each with the statement that provides it. */
final class MySqlChecks {
  private static final long SECONDS_PER_DAY = 86_400;

  /** Each session copies these when it begins. */
  private static final Set<String> KEPT_BY_SESSIONS =
      Set.of("binlog_format", "binlog_row_image", "binlog_row_value_options");

  /** The lack of a global right, and of one to a table or its columns. */
  private static final Set<Integer> DENIED = Set.of(1227, 1142, 1143, 1044, 1045);

  private final MySqlServer server;
  private final JdbcSession session;
  private final boolean mariaDb;
  private final Hosting hosting;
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
    hosting = Hosting.of(variables);
  }

  /** What would make a capture of the tables miss changes. */
  List<Finding> ofSettings(Supplier<List<TableName>> tables) {
    settings();
    if (findings.isEmpty()) {
      filters(tables);
    }
    return findings;
  }

  private void settings() {
    if (!variables.containsKey("binlog_row_metadata")) {
      need(
          "The server is " + variables.get("version") + ", whose log does not name columns.",
          "Upgrade to MariaDB 10.5 or MySQL 8.0, or later.");
      return;
    }
    if (!is("log_bin", "ON")) {
      need("The binary log is off.", hosting.toSwitchLogOn());
    }
    if (!is("binlog_storage_engine", "")) {
      need(
          "The binary log is kept inside InnoDB (binlog_storage_engine), where Strait cannot find a place in it again.",
          "Take binlog_storage_engine out of the server's settings, and restart it. That begins a"
              + " new log, so first let its replicas catch up, and keep the old log's files.");
    }
    setting("binlog_format", "ROW", "the log can hold statements in place of rows");
    setting("binlog_row_image", "FULL", "the log lacks parts of rows");
    setting("binlog_row_metadata", "FULL", "the log does not name columns");
    if (!mariaDb) {
      setting("binlog_row_value_options", "", "the log lacks parts of JSON values");
      if (!is("gtid_mode", "ON")) {
        need("gtid_mode is " + variables.get("gtid_mode") + ".", hosting.toSwitchGtidsOn());
      }
    }
    if (!is("log_slave_updates", "ON") && isReplica()) {
      need(
          "The server is a replica, and does not log what it applies.",
          hosting.toStartWith("log_slave_updates = ON"));
    }
  }

  List<Finding> ofAll(List<TableName> tables) {
    settings();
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
        filters(() -> tables);
      }
      retention();
      if (!server.log().mayBeRead()) {
        need(
            "The login may not read the binary log.",
            "GRANT REPLICATION SLAVE ON *.* TO " + login + ";");
      }
    }
    if (!is("binlog_order_commits", "ON")) {
      advise(
          "binlog_order_commits is OFF, so a load can begin only at a moment when nothing is committing.",
          hosting.toSet("binlog_order_commits", "ON"));
    }
    if (mariaDb && isDenied("set sql_log_bin = 1")) {
      advise(
          "DDL on a table that has been loaded will wait until the whole load ends.",
          "GRANT BINLOG ADMIN ON *.* TO " + login + ";");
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
              if (!server.logsCascades()) {
                Cascades.unnoticed(table, selected::contains).ifPresent(findings::add);
              }
              if (!table.isTransactional()) {
                advise(
                    "Table "
                        + name
                        + " has no transactions, so its load begins again whenever it is written meanwhile.",
                    "ALTER TABLE " + quoted + " ENGINE = InnoDB;");
              }
            });
  }

  private void filters(Supplier<List<TableName>> tables) {
    LogServer.Status log = server.log().status();
    if (log.only().isEmpty() && log.ignored().isEmpty()) {
      return;
    }
    tables.get().stream()
        .map(TableName::schema)
        .distinct()
        .filter(log::leavesOut)
        .forEach(
            schema ->
                need(
                    "The server leaves the database " + schema + " out of its log.",
                    "Change binlog_do_db or binlog_ignore_db in the server's option file, and"
                        + " restart it. Tables that were already replicated need a RELOAD."));
  }

  /** The server keeps no log for a reader, so an extract that stops for longer costs a reload. */
  private void retention() {
    long seconds = Long.parseLong(variables.getOrDefault("binlog_expire_logs_seconds", "0"));
    if (hosting == Hosting.AMAZON) {
      if (!isKeptOnAmazon()) {
        advise(
            "Unless 'binlog retention hours' is set, this service removes the binary log soon, and"
                + " a short stop of the extract costs a reload.",
            LogFaults.KEEP_LOG_ON_RDS);
      }
    } else if (seconds > 0 && seconds < SECONDS_PER_DAY) {
      advise(
          "The server keeps its binary log for only "
              + seconds
              + " seconds. An extract that stops for longer costs a reload.",
          "SET GLOBAL binlog_expire_logs_seconds = 604800;");
    }
  }

  /** False too if the login may not see the setting. */
  private boolean isKeptOnAmazon() {
    try {
      return Sql.holds(
          session.connection(),
          "select count(value) from mysql.rds_configuration where name = 'binlog retention hours'");
    } catch (SQLException e) {
      if (session.vendor().isTransient(e)) {
        throw session.fault(e);
      }
      return false;
    }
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
          hosting.toSet(name, wanted)
              + (KEPT_BY_SESSIONS.contains(name)
                  ? " Open sessions keep the old value, so then have the application reconnect."
                  : ""));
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

  private void advise(String what, String fix) {
    findings.add(new Finding(what, fix, false));
  }

  private void need(String what, String fix) {
    findings.add(new Finding(what, fix, true));
  }
}

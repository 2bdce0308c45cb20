package io.strait.persistence.journal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import slick.jdbc.JdbcProfile;
import slick.jdbc.OracleProfile$;

/** The journal that the nodes of a cluster share, in the schema of an Oracle login of its own. */
public final class OracleJournal implements JournalDialect {
  /** As for SQL*Plus: PL/SQL ends at a line that is a slash, and all else at a semicolon. */
  private static final Pattern STATEMENT =
      Pattern.compile("(?ms)^create (trigger|procedure) .*?(?=\\R/$)|^[a-z].*?(?=;$)");

  /** A row, a name, an index's columns, a trigger. */
  private static final Set<Integer> THERE_ALREADY =
      Set.of(OracleSyntax.DUPLICATE_KEY, 955, 1408, 4081);

  private static final List<String> VIEWS = List.of("GV_$SESSION", "V_$INSTANCE");

  private final DataSource source;

  public OracleJournal(DataSource source) {
    this.source = source;
  }

  @Override
  public String name() {
    return "oracle";
  }

  @Override
  public boolean shared() {
    return true;
  }

  @Override
  public DataSource dataSource(String incarnation) {
    return source;
  }

  // The journal's triggers and eviction both find an incarnation's sessions by their client
  // identifier.
  @Override
  public String sessionSetup(String incarnation) {
    return """
        begin
          execute immediate 'alter session set commit_wait = ''FORCE_WAIT'' ddl_lock_timeout = 10 nls_sort = ''BINARY'' nls_comp = ''BINARY''';
          dbms_session.set_identifier('%s');
        end;"""
        .formatted(JournalDialect.label(incarnation));
  }

  @Override
  public JdbcProfile slickProfile() {
    return OracleProfile$.MODULE$;
  }

  // Slick quotes every name, and Oracle has stored them in capitals.
  @Override
  public Config adapt(Config pekko) {
    Config adapted = pekko;
    for (String table :
        List.of("jdbc-journal.tables.event_journal", "jdbc-snapshot-store.tables.snapshot")) {
      for (Map.Entry<String, ConfigValue> name : pekko.getConfig(table).atPath(table).entrySet()) {
        String capitals = pekko.getString(name.getKey()).toUpperCase(Locale.ROOT);
        adapted = adapted.withValue(name.getKey(), ConfigValueFactory.fromAnyRef(capitals));
      }
    }
    return adapted;
  }

  @Override
  public int writers() {
    return 6;
  }

  @Override
  public String now() {
    return "(round((cast(sys_extract_utc(systimestamp) as date) - date '1970-01-01') * 86400) * 1000"
        + " + to_number(to_char(systimestamp, 'FF3')))";
  }

  @Override
  public String upSince() {
    return "(" + now() + " - (select round((sysdate - startup_time) * 86400000) from v$instance))";
  }

  @Override
  public JournalSyntax syntax() {
    return new OracleSyntax();
  }

  @Override
  public void beginMigration(Connection connection) throws SQLException {
    // Oracle waits for a row's lock for ever, so a frozen node would hold up its successor until it
    // is ended.
    if (!OracleSessions.mayEnd(connection, VIEWS)) {
      throw new SQLException(
          "its login must be able to end a frozen node's sessions: "
              + OracleSessions.grants(connection, VIEWS));
    }
    runScript(connection, "create table " + JournalSchema.VERSIONS + ";");
  }

  @Override
  public void runScript(Connection connection, String script) throws SQLException {
    for (Matcher statement = STATEMENT.matcher(script); statement.find(); ) {
      try {
        Sql.execute(connection, statement.group());
      } catch (SQLException e) {
        if (!THERE_ALREADY.contains(e.getErrorCode())) {
          throw e;
        }
      }
    }
  }

  @Override
  public void endSessions(Connection connection, String incarnation) throws SQLException {
    String query =
        "select "
            + OracleSessions.ID
            + " from gv$session where client_identifier = ? and username = user and status <> 'KILLED'";
    for (String session :
        Sql.list(connection, query, row -> row.getString(1), JournalDialect.label(incarnation))) {
      OracleSessions.end(connection, session);
    }
  }

  @Override
  public void reclaim(Connection connection) {
    // Freed blocks are used again once their undo has expired.
  }
}

package io.strait.persistence.journal;

import io.strait.persistence.sql.OwnSchema;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;
import slick.jdbc.JdbcProfile;
import slick.jdbc.PostgresProfile$;

/** The journal that the nodes of a cluster share, in the schema {@code strait}. */
public final class PostgresJournal implements JournalDialect {

  private final String url;

  public PostgresJournal(String url) {
    this.url = url;
  }

  @Override
  public String name() {
    return "postgresql";
  }

  @Override
  public boolean shared() {
    return true;
  }

  @Override
  public DataSource dataSource(String incarnation) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setConnectTimeout(3);
    source.setSocketTimeout(15);
    source.setTcpKeepAlive(true);
    source.setTargetServerType("primary");
    source.setUrl(url);
    // The journal's trigger and eviction both find an incarnation's sessions by this name.
    source.setApplicationName(JournalDialect.label(incarnation));
    source.setCurrentSchema("strait");
    // An error would otherwise quote the statement's values, which are users' rows.
    source.setLogServerErrorDetail(false);
    // Binary results from a statement's second use on: payloads would double as hex.
    source.setPrepareThreshold(1);
    return source;
  }

  @Override
  public String sessionSetup(String incarnation) {
    return """
        set lock_timeout = '5s';
        set idle_in_transaction_session_timeout = '10s';
        set statement_timeout = 0;
        set default_transaction_isolation = 'read committed';
        do $$ begin
          if current_setting('synchronous_commit') in ('off', 'local') then
            set synchronous_commit = on;
          end if;
        end $$""";
  }

  @Override
  public JdbcProfile slickProfile() {
    return PostgresProfile$.MODULE$;
  }

  @Override
  public int writers() {
    return 6;
  }

  @Override
  public String now() {
    return "(extract(epoch from clock_timestamp()) * 1000)::bigint";
  }

  @Override
  public String upSince() {
    return "(extract(epoch from pg_postmaster_start_time()) * 1000)::bigint";
  }

  @Override
  public JournalSyntax syntax() {
    return new CommonSyntax("for update");
  }

  @Override
  public void beginMigration(Connection connection) throws SQLException {
    Sql.execute(connection, "set local lock_timeout = 0");
    OwnSchema.create(connection);
    // The search path was resolved before another node's schema could be seen.
    Sql.execute(connection, "set search_path = strait, pg_catalog");
    Sql.execute(connection, "create table if not exists " + JournalSchema.VERSIONS);
  }

  @Override
  public void endSessions(Connection connection, String incarnation) throws SQLException {
    Sql.list(
        connection,
        "select pg_terminate_backend(pid) from pg_stat_activity where application_name = ?",
        row -> row.getBoolean(1),
        JournalDialect.label(incarnation));
  }

  @Override
  public void reclaim(Connection connection) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, (int) Duration.ofMinutes(30).toMillis());
    // Giving pages back would lock out the writers, who are about to need them.
    Sql.execute(connection, "vacuum (truncate off, skip_locked) event_journal, snapshot, member");
  }
}

package io.strait.node.connector.postgres.session;

import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.socket.LinkSocket;
import io.strait.node.support.socket.LinkSocketFactory;
import io.strait.node.support.socket.LinkWatch;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.slf4j.LoggerFactory;

/**
 * A session on a source or a target. It carries its owner's label, and its formatting settings are
 * pinned, so that a value's text means the same on every server.
 */
public final class Session implements AutoCloseable, LinkWatch.Link {
  private static final String SETUP =
      """
      select pg_backend_pid(), count(set_config(name, setting, false)) from (values
        ('search_path', 'pg_catalog, pg_temp'), ('TimeZone', 'UTC'), ('DateStyle', 'ISO, YMD'),
        ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'), ('bytea_output', 'hex'),
        ('lc_monetary', 'C'), ('xmloption', 'content'), ('array_nulls', 'on'),
        ('standard_conforming_strings', 'on'), ('quote_all_identifiers', 'off'),
        ('row_security', 'off'), ('jit', 'off'), ('client_min_messages', 'error'),
        ('default_transaction_isolation', 'read committed'), ('statement_timeout', '0'),
        ('lock_timeout', '0'), ('idle_in_transaction_session_timeout', '0'),
        ('idle_session_timeout', '0'), ('transaction_timeout', '0'),
        ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'),
        ('synchronous_commit', case when current_setting('synchronous_commit') in ('off', 'local')
                               then 'on' else current_setting('synchronous_commit') end)
      ) pinned (name, setting) where current_setting(name, true) is not null""";

  private final Access access;
  private final Connection connection;
  private final LinkSocket socket;
  private final int backend;
  private volatile boolean silent;

  public static Session open(Access access) {
    return new Session(access, Map.of());
  }

  /** A session that takes replication commands, and SQL without parameters. */
  public static Session openForReplication(Access access) {
    return new Session(access, Map.of("replication", "database", "preferQueryMode", "simple"));
  }

  private Session(Access access, Map<String, String> options) {
    this.access = access;
    List<LinkSocket> sockets = new ArrayList<>();
    LinkSocketFactory.LISTENER.set(
        made -> {
          sockets.add(made);
          access.scope().add(made);
        });
    Connection opened = null;
    try {
      opened = PostgresUrl.connect(access.endpoint(), access.owner().label(), options);
      backend = (int) Sql.number(opened, SETUP);
      opened.setNetworkTimeout(Runnable::run, 0);
    } catch (SQLException e) {
      Sql.closeQuietly(opened);
      sockets.forEach(access.scope()::remove);
      throw PostgresErrors.onConnect(access.endpoint(), e);
    } finally {
      LinkSocketFactory.LISTENER.remove();
    }
    connection = opened;
    socket = sockets.remove(sockets.size() - 1);
    sockets.forEach(access.scope()::remove);
    LinkWatch.add(this);
  }

  public Connection connection() {
    return connection;
  }

  public LinkSocket socket() {
    return socket;
  }

  /** Runs the work, and turns what the database refuses into a fault. */
  public <T> T call(Sql.Work<T> work) {
    try {
      return work.run(connection);
    } catch (SQLException e) {
      throw fault(e);
    }
  }

  public <T> T transact(Sql.Work<T> work) {
    return call(open -> Sql.inTransaction(open, work));
  }

  public void execute(String statements) {
    try {
      Sql.execute(connection, statements);
    } catch (SQLException e) {
      throw fault(e);
    }
  }

  public Fault fault(SQLException failure) {
    return silent
        ? PostgresErrors.unavailable(access.endpoint(), "the connection went silent")
        : PostgresErrors.onStatement(access.endpoint(), failure);
  }

  public Fault fault(IOException failure) {
    return fault(new SQLException(failure.getMessage(), "08006", failure));
  }

  /** Names this database of this running server. A copy of it, made by any means, has another. */
  public String instance() {
    return call(open -> Sql.text(open, CatalogSql.INSTANCE));
  }

  /**
   * Ends this process's other sessions here up to an epoch. Those of a dead or frozen node would
   * hold the slot and row locks for minutes.
   */
  public void endSessionsThrough(long epoch) {
    Owner owner = access.owner();
    record Other(int pid, long epoch) {}
    List<Other> others =
        call(
            open ->
                Sql.list(
                    open,
                    """
                    select pid, substring(application_name from '\\d{1,18}$')::bigint
                    from pg_stat_activity
                    where starts_with(application_name, ?) and pid <> pg_backend_pid()
                      and datname = current_database() and usename = session_user""",
                    row -> new Other(row.getInt(1), row.getLong(2)),
                    owner.labelPrefix()));
    if (others.stream().anyMatch(other -> other.epoch() > owner.epoch())) {
      throw owner.fenced();
    }
    for (Other other : others) {
      if (other.epoch() <= epoch) {
        call(open -> Sql.holds(open, "select pg_terminate_backend(?)", other.pid()));
      }
    }
  }

  @Override
  public OptionalLong waitingSince() {
    return socket.waitingSince();
  }

  @Override
  public boolean serverIsWorking() {
    String query =
        "select coalesce(wait_event_type, '') not in ('Client', 'Activity')"
            + " from pg_stat_activity where pid = ?";
    Map<String, String> impatient = Map.of("connectTimeout", "4", "socketTimeout", "4");
    try (Connection probe = PostgresUrl.connect(access.endpoint(), "strait probe", impatient)) {
      return Sql.holds(probe, query, backend);
    } catch (SQLException e) {
      // A server that refuses the probe, as when it is full, says nothing about the session.
      return !PostgresErrors.isLinkFailure(e);
    }
  }

  @Override
  public void giveUpAsSilent() {
    silent = true;
    abort();
  }

  /** Drops the connection without a word, as is needed in the middle of a stream. */
  public void abort() {
    try {
      socket.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(Session.class).debug("Could not close a socket", e);
    }
  }

  @Override
  public void close() {
    Sql.closeQuietly(connection);
    LinkWatch.remove(this);
    access.scope().remove(socket);
  }
}

package io.strait.node.connector.jdbc.session;

import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.socket.LinkSocket;
import io.strait.node.support.socket.LinkSocketFactory;
import io.strait.node.support.socket.LinkWatch;
import io.strait.persistence.sql.Sql;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/**
 * A session on a SQL database. It carries its owner's label, its settings are pinned, and its scope
 * can end it from another thread. It starts in auto-commit.
 */
public class JdbcSession implements AutoCloseable, LinkWatch.Link {
  private static final int LONGEST_REASON = 400;
  private static final Duration BUSY_CATALOG = Duration.ofSeconds(10);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(10);

  private final Access access;
  private final Vendor vendor;
  private final JdbcUrl url;
  private final List<LinkSocket> sockets = new CopyOnWriteArrayList<>();
  private final Closeable ending = this::abort;
  private final Connection connection;
  private final String id;
  private volatile boolean connected;
  private volatile boolean silent;

  public JdbcSession(Access access, Vendor vendor) {
    this.access = access;
    this.vendor = vendor;
    url = vendor.parse(access.endpoint());
    LinkSocketFactory.LISTENER.set(
        made -> {
          sockets.add(made);
          access.scope().add(ending);
        });
    Connection opened = null;
    try {
      opened = vendor.connect(url, access.owner());
      id = vendor.setUp(opened, access.owner());
      opened.setNetworkTimeout(Runnable::run, 0);
    } catch (SQLException e) {
      Sql.closeQuietly(opened);
      access.scope().remove(ending);
      throw vendor.isTransient(e) && vendor.loginRemedy(e).isEmpty() ? fault(e) : refused(e);
    } finally {
      LinkSocketFactory.LISTENER.remove();
    }
    connection = opened;
    connected = true;
    sockets.removeIf(LinkSocket::isClosed); // of servers that the driver tried and left
    access.scope().add(ending);
    LinkWatch.add(this);
  }

  public Connection connection() {
    return connection;
  }

  /** Only of a driver that takes its sockets from {@link LinkSocketFactory}. */
  public LinkSocket socket() {
    return sockets.get(sockets.size() - 1);
  }

  public Vendor vendor() {
    return vendor;
  }

  public JdbcUrl url() {
    return url;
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

  public void execute(String statement) {
    try {
      Sql.execute(connection, statement);
    } catch (SQLException e) {
      throw fault(e);
    }
  }

  /** Asks the catalog, until no table is missing from its answer for being under another's DDL. */
  public <T> List<T> lookUp(String query, Sql.RowMapper<T> mapper, Object... parameters) {
    long began = System.nanoTime();
    while (System.nanoTime() - began < BUSY_CATALOG.toNanos()) {
      List<T> rows = call(open -> Sql.list(open, query, mapper, parameters));
      if (!call(vendor::skippedTables)) {
        return rows;
      }
      java.util.concurrent.locks.LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
    }
    throw new Fault(
        Code.DATABASE_UNAVAILABLE,
        access.endpoint() + " does not describe a table that is being altered.",
        "");
  }

  public String instance() {
    return call(vendor::instance);
  }

  /**
   * Ends this process's other sessions here up to an epoch, or fails if one has a later epoch than
   * ours. Those of a dead or frozen node would hold their locks for minutes.
   */
  public void endSessionsThrough(long epoch) {
    Owner owner = access.owner();
    List<Vendor.Labelled> others = call(open -> vendor.sessionsOf(open, owner));
    if (others.stream().anyMatch(other -> other.epoch() > owner.epoch())) {
      throw owner.fenced();
    }
    try {
      for (Vendor.Labelled other : others) {
        if (other.epoch() <= epoch) {
          vendor.end(connection, other.id());
        }
      }
    } catch (SQLException e) {
      throw fault(e);
    }
  }

  public Fault fault(SQLException failure) {
    return silent || vendor.isTransient(failure)
        ? new Fault(
            Code.DATABASE_UNAVAILABLE,
            Fault.sentence(
                access.endpoint()
                    + " is unavailable: "
                    + (silent ? "the connection went silent" : reason(failure))),
            "")
        : new Fault(
            Code.DATABASE_ERROR,
            Fault.sentence(access.endpoint() + " answered: " + reason(failure)),
            "Fix that in the database, then try again.");
  }

  private Fault refused(SQLException failure) {
    return new Fault(
        Code.CONNECTION_REFUSED,
        Fault.sentence(access.endpoint() + " refused the login: " + reason(failure)),
        vendor.loginRemedy(failure).orElse("Check the URL, the user and the password."));
  }

  /** The server's words on one line, without what the drivers add to them. */
  public String reason(SQLException failure) {
    String line =
        url.withoutSecrets(String.valueOf(failure.getMessage()))
            .replaceAll("\\(conn=-?\\d+\\) |https://docs\\.oracle\\.com/\\S*", "")
            .replaceAll("\\s+", " ")
            .strip();
    return line.length() > LONGEST_REASON ? line.substring(0, LONGEST_REASON) + "..." : line;
  }

  public static boolean isLinkFailure(SQLException failure) {
    return String.valueOf(failure.getSQLState()).startsWith("08");
  }

  /** Never for Oracle, whose driver keeps its socket to itself and relies on TCP's keep-alive. */
  @Override
  public OptionalLong waitingSince() {
    return sockets.stream()
        .map(LinkSocket::waitingSince)
        .filter(OptionalLong::isPresent)
        .findFirst()
        .orElse(OptionalLong.empty());
  }

  @Override
  public boolean serverIsWorking() {
    try (Connection probe = vendor.probe(url, Owner.admin(access.owner().cluster()))) {
      return vendor.isWorking(probe, id);
    } catch (SQLException e) {
      // A server that refuses the probe, as when it is full, says nothing about the session.
      return !isLinkFailure(e) || e.getErrorCode() > 0;
    }
  }

  @Override
  public void giveUpAsSilent() {
    silent = true;
    abort();
  }

  /** Drops the connection without a word, from any thread. */
  public void abort() {
    try {
      for (LinkSocket socket : sockets) {
        socket.close();
      }
      if (sockets.isEmpty() && connected) {
        connection.abort(Runnable::run);
      }
    } catch (IOException | SQLException e) {
      LoggerFactory.getLogger(JdbcSession.class).debug("Could not drop a connection", e);
    }
  }

  @Override
  public void close() {
    try {
      vendor.close(connection);
    } catch (SQLException e) {
      abort();
    }
    LinkWatch.remove(this);
    access.scope().remove(ending);
  }
}

package io.strait.persistence.membership;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The membership table, which settles who is in the cluster.
 *
 * <p>Invariant: all rows in state MEMBER belong to one Pekko cluster. Every change of state is one
 * call that first locks all rows, so two nodes cannot both evict the other or both found a cluster,
 * and a node that freezes holds no lock. An evicted incarnation gets no epoch and cannot write to
 * the journal.
 *
 * <p>It has a connection of its own, so that a busy pool cannot silence a node.
 */
public final class Members implements AutoCloseable {
  private static final Duration FORGOTTEN_AFTER = Duration.ofDays(1);

  private final Journal journal;
  private final JournalDialect dialect;
  private final String self;
  private @Nullable Connection connection;

  public Members(Journal journal) {
    this.journal = journal;
    this.dialect = journal.dialect();
    this.self = journal.incarnation();
  }

  public void register(String address, String api, String version) {
    update(
        "delete from member where seen_at < " + dialect.now() + " - ?", FORGOTTEN_AFTER.toMillis());
    update(
        "insert into member (incarnation, address, api, version, state, drained, seen_at)"
            + " values (?, ?, ?, ?, 'JOINING', ?, "
            + dialect.now()
            + ")",
        self,
        address,
        api,
        version,
        false);
  }

  /** Shows that this node lives, and lists every incarnation, evicted ones too. */
  public List<Member> heartbeat() {
    update("update member set seen_at = " + dialect.now() + " where incarnation = ?", self);
    String query =
        "select incarnation, address, api, version, state, drained, "
            + silence()
            + " from member order by address";
    return call(open -> Sql.list(open, query, Members::member));
  }

  /**
   * Makes this node the first member of a new cluster, and evicts the old one's, unless one of them
   * has been heard within the given time.
   */
  public boolean found(Duration deadAfter) {
    String statement =
        """
        update member set state = case incarnation when ? then 'MEMBER' else 'EVICTED' end
        where (incarnation = ? or state = 'MEMBER')
          and 1 = (select case when count(case when incarnation = ? and state = 'JOINING' then 1 end) = 1
                                and count(case when state = 'MEMBER' and silence < ? then 1 end) = 0 then 1 end
                   from (select incarnation, state, %s as silence from %s) heard)""";
    int changed =
        updateLocked(
            members -> statement.formatted(silence(), members),
            self,
            self,
            self,
            deadAfter.toMillis());
    if (changed > 1) {
      countFailovers(changed - 1);
    }
    return changed > 0;
  }

  /** Makes this node a member, if the sponsor, whose Pekko cluster it has joined, still is one. */
  public boolean admitBeside(String sponsor) {
    return setStateIf(self, "JOINING", "MEMBER", sponsor, "MEMBER");
  }

  /** Evicts another incarnation and ends its journal sessions, unless this one is evicted. */
  public boolean evict(Member other, Member.State ownState) {
    boolean evicted =
        setStateIf(other.incarnation(), other.state().name(), "EVICTED", self, ownState.name());
    if (evicted) {
      call(
          open -> {
            dialect.endSessions(open, other.incarnation());
            return true;
          });
      if (other.state() == Member.State.MEMBER) {
        countFailovers(1);
      }
    }
    return evicted;
  }

  /** How many members have ever been evicted, and so went without handing their work over. */
  public long failovers() {
    return journal
        .call(
            open -> Sql.list(open, "select failovers from cluster_identity", row -> row.getLong(1)))
        .get(0);
  }

  private void countFailovers(int more) {
    update("update cluster_identity set failovers = failovers + ?", more);
  }

  public void resign() {
    update("update member set state = 'EVICTED' where incarnation = ?", self);
  }

  /** Returns false if there is no member at that address. */
  public boolean setDrained(String address, boolean drained) {
    return update(
            "update member set drained = ? where address = ? and state = 'MEMBER'",
            drained,
            address)
        > 0;
  }

  private boolean setStateIf(
      String subject, String from, String to, String witness, String witnessState) {
    return updateLocked(
            members ->
                "update member set state = ? where incarnation = ? and state = ?"
                    + " and 1 = (select count(case when incarnation = ? and state = ? then 1 end) from "
                    + members
                    + ")",
            to,
            subject,
            from,
            witness,
            witnessState)
        > 0;
  }

  private int updateLocked(UnaryOperator<String> update, Object... parameters) {
    return call(open -> dialect.syntax().updateMembers(open, update, parameters));
  }

  // Nobody could be heard while the database was down, so that time does not count.
  private String silence() {
    return String.format(
        Locale.ROOT,
        "%s - case when seen_at > %2$s then seen_at else %2$s end",
        dialect.now(),
        dialect.upSince());
  }

  private static Member member(ResultSet row) throws SQLException {
    return new Member(
        row.getString(1),
        row.getString(2),
        row.getString(3),
        row.getString(4),
        Member.State.valueOf(row.getString(5)),
        row.getBoolean(6),
        Duration.ofMillis(row.getLong(7)));
  }

  private int update(String statement, Object... parameters) {
    return call(open -> Sql.update(open, statement, parameters));
  }

  private synchronized <T> T call(Sql.Work<T> work) {
    try {
      if (connection == null) {
        connection = journal.connectApart();
        connection.setNetworkTimeout(Runnable::run, 6_000);
      }
      return work.run(connection);
    } catch (SQLException e) {
      close();
      throw new JournalException(e);
    }
  }

  @Override
  public synchronized void close() {
    Sql.closeQuietly(connection);
    connection = null;
  }
}

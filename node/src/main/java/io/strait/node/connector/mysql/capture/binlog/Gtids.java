package io.strait.node.connector.mysql.capture.binlog;

import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The transactions up to a place in the log. Its text is the server's own. */
sealed interface Gtids permits Gtids.OfMariaDb, MySqlGtids {
  static Gtids parse(String text, boolean mariaDb) {
    String bare = text.replaceAll("\\s", "");
    return mariaDb ? new OfMariaDb(bare) : new MySqlGtids(bare);
  }

  /** Grows with every transaction, and is the same on every server that has just these. */
  long count();

  void add(LogEvent gtid);

  boolean contains(LogEvent gtid);

  /** The transactions beyond these that the server counts as done and has in no log file. */
  default String missingFromLog(Connection server) throws SQLException {
    return "";
  }

  /** Whether the server's log has, or had, all of them. */
  boolean isPartOfLog(Connection server) throws SQLException;

  /** Prepares the session, and returns the command that asks for all that follows. */
  byte[] request(Connection session, long readerId) throws SQLException;

  /** The last transaction of each domain. */
  final class OfMariaDb implements Gtids {
    private record Gtid(long domain, long server, long number) {
      @Override
      public String toString() {
        return domain + "-" + server + "-" + number;
      }
    }

    private final Map<Long, Gtid> lastByDomain = new TreeMap<>();
    private long count;

    private OfMariaDb(String text) {
      listed(text).forEach(this::put);
    }

    private static List<Gtid> listed(String text) {
      return Stream.of(text.split(",", -1))
          .filter(gtid -> !gtid.isEmpty())
          .map(gtid -> Stream.of(gtid.split("-", -1)).map(Long::parseLong).toList())
          .map(parts -> new Gtid(parts.get(0), parts.get(1), parts.get(2)))
          .toList();
    }

    @Override
    public long count() {
      return count;
    }

    @Override
    public void add(LogEvent event) {
      put(gtidOf(event));
    }

    @Override
    public boolean contains(LogEvent event) {
      Gtid gtid = gtidOf(event);
      Gtid last = lastByDomain.get(gtid.domain());
      return last != null && last.number() >= gtid.number();
    }

    private static Gtid gtidOf(LogEvent event) {
      ByteCursor body = event.body();
      long number = body.number(8);
      return new Gtid(body.number(4), event.serverId(), number);
    }

    private void put(Gtid gtid) {
      Gtid last = lastByDomain.put(gtid.domain(), gtid);
      if (last != null && last.number() >= gtid.number()) {
        throw LogFaults.unreadable(
            "the GTID " + gtid + " after " + last + ", so their order is lost",
            "Give each server that takes writes a gtid_domain_id of its own, and set gtid_strict_mode to ON.");
      }
      count += gtid.number() - (last == null ? 0 : last.number());
    }

    @Override
    public boolean isPartOfLog(Connection server) throws SQLException {
      List<Gtid> state = listed(Sql.text(server, "select @@global.gtid_binlog_state"));
      return lastByDomain.values().stream()
          .allMatch(
              ours ->
                  state.stream()
                      .anyMatch(
                          its ->
                              its.domain() == ours.domain()
                                  && its.server() == ours.server()
                                  && its.number() >= ours.number()));
    }

    @Override
    public byte[] request(Connection session, long readerId) throws SQLException {
      Sql.update(session, "set @slave_connect_state = ?", toString());
      return DumpCommands.from("", LogServer.FIRST_EVENT, readerId);
    }

    @Override
    public String toString() {
      StringJoiner text = new StringJoiner(",");
      lastByDomain.values().forEach(gtid -> text.add(gtid.toString()));
      return text.toString();
    }
  }
}

package io.strait.node.capture.mysql.log;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogGtidCommand;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The transactions up to a place in the log. Its text is the server's own. */
sealed interface Gtids {
  static Gtids parse(String text, boolean mariaDb) {
    String bare = text.replaceAll("\\s", "");
    return mariaDb ? new OfMariaDb(bare) : new OfMySql(bare);
  }

  /** Grows with every transaction, and is the same on every server that has just these. */
  long count();

  void add(LogEvent gtid);

  /** Whether the server's log has, or had, all of them. */
  boolean isPartOfLog(Connection server) throws SQLException;

  /** Prepares the session, and returns the command that asks for all that follows. */
  byte[] request(Connection session, long readerId) throws SQLException, IOException;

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
      ByteCursor body = event.body();
      long number = body.number(8);
      put(new Gtid(body.number(4), event.serverId(), number));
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
    public byte[] request(Connection session, long readerId) throws SQLException, IOException {
      Sql.update(session, "set @slave_connect_state = ?", toString());
      return new DumpBinaryLogCommand(readerId, "", LogServer.FIRST_EVENT).toByteArray();
    }

    @Override
    public String toString() {
      StringJoiner text = new StringJoiner(",");
      lastByDomain.values().forEach(gtid -> text.add(gtid.toString()));
      return text.toString();
    }
  }

  /** Ranges of numbers for each server that has written. */
  final class OfMySql implements Gtids {
    private final GtidSet set;
    private long count;

    private OfMySql(String text) {
      if (Pattern.compile(":[A-Za-z_]").matcher(text).find()) {
        throw LogFaults.unreadable("tagged GTIDs, which Strait does not follow");
      }
      set = new GtidSet(text);
      count =
          set.getUUIDSets().stream()
              .flatMap(server -> server.getIntervals().stream())
              .mapToLong(range -> range.getEnd() - range.getStart() + 1)
              .sum();
    }

    @Override
    public long count() {
      return count;
    }

    @Override
    public void add(LogEvent event) {
      ByteCursor body = event.body();
      body.take(1);
      String gtid = new UUID(body.bigEndian(8), body.bigEndian(8)) + ":" + body.number(8);
      if (!set.add(gtid)) {
        throw LogFaults.unreadable("the GTID " + gtid + " a second time");
      }
      count++;
    }

    @Override
    public boolean isPartOfLog(Connection server) throws SQLException {
      return Sql.holds(server, "select gtid_subset(?, @@global.gtid_executed)", toString());
    }

    @Override
    public byte[] request(Connection session, long readerId) throws IOException {
      return new DumpBinaryLogGtidCommand(readerId, "", LogServer.FIRST_EVENT, set).toByteArray();
    }

    @Override
    public String toString() {
      return set.toString();
    }
  }
}

package io.strait.node.connector.mysql.capture.binlog;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.mysql.capture.binlog.MySqlGtid.Series;
import io.strait.persistence.sql.Sql;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;

/** MySQL's set of GTIDs: ranges of numbers for each server that has written, and each tag. */
final class MySqlGtids implements Gtids {
  /** From the first number of each range to its last. Ranges that touch are joined. */
  private final Map<Series, NavigableMap<Long, Long>> ranges = new TreeMap<>(Series.ORDER);

  private long count;

  /** As in {@code uuid:1-5:9:tag:1-2,uuid:7}, where a tag holds for the ranges that follow it. */
  MySqlGtids(String text) {
    for (String ofServer : text.split(",", -1)) {
      String[] parts = ofServer.split(":", -1);
      String tag = "";
      for (int i = 1; i < parts.length; i++) {
        if (Character.isDigit(parts[i].charAt(0))) {
          String[] ends = parts[i].split("-", -1);
          add(
              new Series(UUID.fromString(parts[0]), tag),
              Long.parseLong(ends[0]),
              Long.parseLong(ends[ends.length - 1]));
        } else {
          tag = parts[i];
        }
      }
    }
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public void add(LogEvent event) {
    MySqlGtid gtid = MySqlGtid.of(event);
    if (contains(gtid)) {
      throw LogFaults.unreadable("the GTID " + gtid + " a second time");
    }
    add(gtid.series(), gtid.number(), gtid.number());
  }

  @Override
  public boolean contains(LogEvent event) {
    return contains(MySqlGtid.of(event));
  }

  private boolean contains(MySqlGtid gtid) {
    NavigableMap<Long, Long> known = ranges.get(gtid.series());
    Map.Entry<Long, Long> range = known == null ? null : known.floorEntry(gtid.number());
    return range != null && range.getValue() >= gtid.number();
  }

  /** None of the numbers is in the set yet. */
  private void add(Series series, long first, long last) {
    NavigableMap<Long, Long> known = ranges.computeIfAbsent(series, any -> new TreeMap<>());
    Map.Entry<Long, Long> before = known.floorEntry(first);
    Long lastOfNext = known.remove(last + 1);
    known.put(
        before != null && before.getValue() == first - 1 ? before.getKey() : first,
        lastOfNext == null ? last : lastOfNext);
    count += last - first + 1;
  }

  @Override
  public boolean isPartOfLog(Connection server) throws SQLException {
    return Sql.holds(server, "select gtid_subset(?, @@global.gtid_executed)", toString());
  }

  @Override
  public String missingFromLog(Connection server) throws SQLException {
    return Sql.text(server, "select gtid_subtract(@@global.gtid_purged, ?)", toString())
        .replaceAll("\\s", "");
  }

  @Override
  public byte[] request(Connection session, long readerId) {
    return DumpCommands.after(encoded(), readerId);
  }

  /** Servers before 8.3 know only the form without tags, so the other is used only for a tag. */
  private byte[] encoded() {
    boolean tagged = ranges.keySet().stream().anyMatch(series -> !series.tag().isEmpty());
    int size = Long.BYTES;
    for (Map.Entry<Series, NavigableMap<Long, Long>> each : ranges.entrySet()) {
      size += 24 + (tagged ? 1 + each.getKey().tag().length() : 0) + 16 * each.getValue().size();
    }
    ByteBuffer out = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    out.putLong(tagged ? 1L << 56 | (long) ranges.size() << 8 | 1 : ranges.size());
    ranges.forEach(
        (series, numbers) -> {
          out.putLong(Long.reverseBytes(series.server().getMostSignificantBits()));
          out.putLong(Long.reverseBytes(series.server().getLeastSignificantBits()));
          if (tagged) {
            out.put((byte) (series.tag().length() << 1)).put(series.tag().getBytes(US_ASCII));
          }
          out.putLong(numbers.size());
          numbers.forEach((first, last) -> out.putLong(first).putLong(last + 1));
        });
    return out.array();
  }

  @Override
  public String toString() {
    return ranges.entrySet().stream()
        .map(
            each ->
                each.getValue().entrySet().stream()
                    .map(range -> range.getKey() + "-" + range.getValue())
                    .collect(joining(":", each.getKey() + ":", "")))
        .collect(joining(","));
  }
}

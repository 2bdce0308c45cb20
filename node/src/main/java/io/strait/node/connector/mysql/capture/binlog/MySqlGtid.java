package io.strait.node.connector.mysql.capture.binlog;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.UUID;

/** What the event that opens a transaction of MySQL says. */
record MySqlGtid(Series series, long number, long commitMicros) {
  /** The GTIDs of one server that have one tag, which is empty for most. */
  record Series(UUID server, String tag) {
    static final Comparator<Series> ORDER =
        Comparator.comparing(
                (Series series) -> series.server().getMostSignificantBits(), Long::compareUnsigned)
            .thenComparing(
                series -> series.server().getLeastSignificantBits(), Long::compareUnsigned)
            .thenComparing(Series::tag);

    @Override
    public String toString() {
      return tag.isEmpty() ? server.toString() : server + ":" + tag;
    }
  }

  private static final int UUID_BYTES = 16;

  // The fields of a tagged event that matter here. All others before the time are numbers.
  private static final int SERVER_FIELD = 1;
  private static final int NUMBER_FIELD = 2;
  private static final int TAG_FIELD = 3;
  private static final int COMMIT_TIME_FIELD = 6;

  static MySqlGtid of(LogEvent event) {
    return event.type() == LogEvent.TAGGED_GTID ? tagged(event) : plain(event);
  }

  private static MySqlGtid plain(LogEvent event) {
    ByteCursor in = event.body();
    in.take(1);
    Series series = new Series(new UUID(in.bigEndian(8), in.bigEndian(8)), "");
    long number = in.number(8);
    long micros = in.left() < 24 ? event.seconds() * 1_000_000 : in.from(17).number(7);
    return new MySqlGtid(series, number, micros & ((1L << 55) - 1));
  }

  /** A version, a size and the last field that a reader must know; then numbered fields. */
  private static MySqlGtid tagged(LogEvent event) {
    ByteCursor in = event.body();
    for (int header = 0; header < 3; header++) {
      variableNumber(in);
    }
    ByteBuffer server = ByteBuffer.allocate(UUID_BYTES);
    long number = 0;
    String tag = "";
    for (long field = variableNumber(in); field < COMMIT_TIME_FIELD; field = variableNumber(in)) {
      switch ((int) field) {
        case SERVER_FIELD -> {
          while (server.hasRemaining()) {
            server.put((byte) variableNumber(in));
          }
        }
        case NUMBER_FIELD -> number = variableNumber(in) >>> 1; // the lowest bit is the sign
        case TAG_FIELD -> tag = in.text((int) variableNumber(in));
        default -> variableNumber(in);
      }
    }
    return new MySqlGtid(
        new Series(new UUID(server.getLong(0), server.getLong(8)), tag),
        number,
        variableNumber(in));
  }

  /** The first byte ends in as many 1 bits as further bytes follow. */
  private static long variableNumber(ByteCursor in) {
    int first = in.octet();
    int more = Integer.numberOfTrailingZeros(~first);
    return more == 8 ? in.number(8) : (in.number(more) << 8 | first) >>> (more + 1);
  }

  @Override
  public String toString() {
    return series + ":" + number;
  }
}

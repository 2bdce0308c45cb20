package io.strait.node.connector.files;

import io.strait.config.props.FileProps;
import io.strait.node.connector.handler.Bytes;
import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.Shape;
import io.strait.node.connector.handler.Spool;
import io.strait.persistence.change.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The records that are not yet in files, sorted by the files that they will be in. Files are
 * written one at a time, so any number of tables and partitions takes one file handle and one
 * writer.
 */
final class Streams implements java.io.Closeable {
  private static final long MOST_SPOOLED = 512L << 20;
  private static final int MOST_STREAMS = 50_000;
  private static final long MOST_BYTES_IN_FIRST_ROWS = 16 << 20;

  /** The shape is null where tables share their files. */
  private record Key(@Nullable Shape shape, String group) {}

  private static final class Open {
    final Spool.Lane lane = new Spool.Lane();
    final String group;
    final Change first;
    boolean written;
    long writtenAt;

    Open(String group, Change first) {
      this.group = group;
      this.first = first;
    }
  }

  private final FileProps props;
  private final FileFormat format;
  private final FileNames names;
  private final Spool spool = new Spool();
  private final Map<Key, Open> streams = new LinkedHashMap<>();
  private final Map<Shape, Open> ofShape = new HashMap<>();
  private final List<Open> uncommitted = new ArrayList<>();
  private long bytesInFirstRows;
  private long largest;
  private long stamp;

  Streams(FileProps props, FileFormat format, String process, long stamp) {
    this.props = props;
    this.format = format;
    this.stamp = stamp;
    names = new FileNames(props, process);
  }

  long stamp() {
    return stamp;
  }

  void add(Change change, Bytes record) throws IOException {
    Open stream = names.dependsOnRecord() ? streamOf(change) : ofShape.get(change.shape());
    if (stream == null) {
      stream = streamOf(change);
      ofShape.put(change.shape(), stream);
    }
    if (!stream.written) {
      stream.written = true;
      uncommitted.add(stream);
    }
    spool.append(stream.lane, record);
  }

  void commit(long now) {
    spool.commit();
    for (Open stream : uncommitted) {
      stream.written = false;
      stream.writtenAt = now;
      largest = Math.max(largest, stream.lane.bytes());
    }
    uncommitted.clear();
  }

  void rollback() {
    spool.rollback();
    uncommitted.forEach(stream -> stream.written = false);
    uncommitted.clear();
    streams.values().removeIf(stream -> stream.lane.bytes() == 0);
    ofShape.clear();
  }

  /** Whether they must be staged before more is added, even within a transaction. */
  boolean areFull() {
    return spool.size() > MOST_SPOOLED
        || streams.size() >= MOST_STREAMS
        || bytesInFirstRows > MOST_BYTES_IN_FIRST_ROWS;
  }

  /** It rolls a little early, or each full file would be followed by a tiny one. */
  boolean fillAFile() {
    return largest >= props.maxFileSize() - props.maxFileSize() / 8
        || spool.size() > MOST_SPOOLED / 2;
  }

  /** When the stream that has been quiet longest had its last commit. */
  long quietSince(long now) {
    return streams.values().stream().mapToLong(stream -> stream.writtenAt - now).min().orElse(0)
        + now;
  }

  /**
   * Makes files of all records, and forgets them.
   *
   * @return how many files are staged before the first that holds uncommitted records
   */
  int stage(Publisher publisher) throws IOException {
    long earliest = Math.max(System.currentTimeMillis(), stamp + 1);
    Map<String, Long> nextStamps = new HashMap<>();
    for (Open stream : streams.values()) {
      try (var files = new Roll(stream, publisher, nextStamps, earliest)) {
        spool.readCommitted(stream.lane, files);
      }
    }
    int committed = publisher.staged();
    for (Open stream : streams.values()) {
      try (var files = new Roll(stream, publisher, nextStamps, earliest)) {
        spool.readUncommitted(stream.lane, files);
      }
    }
    streams.clear();
    ofShape.clear();
    uncommitted.clear();
    spool.clear();
    bytesInFirstRows = 0;
    largest = 0;
    return committed;
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }

  private Open streamOf(Change change) {
    return streams.computeIfAbsent(
        new Key(props.byTable() ? change.shape() : null, names.group(change)),
        key -> new Open(key.group(), forNames(change)));
  }

  /** A copy that does not hold on to the batch that the row lies in. */
  private Change forNames(Change change) {
    Row row = change.row();
    Row copy = null;
    if (row != null && names.dependsOnRecord()) {
      copy = new Row(Arrays.copyOfRange(row.data(), row.start(), row.end()), 0, row.size());
      bytesInFirstRows += row.size();
    }
    return new Change(
        change.shape(),
        change.kind(),
        null,
        copy,
        change.tokens(),
        change.place(),
        change.position(),
        change.part());
  }

  /** Writes a stream's records into as many files as their size asks for, in names that sort. */
  private final class Roll implements FileFormat.Sink {
    private final Open stream;
    private final Publisher publisher;
    private final Map<String, Long> nextStamps;
    private final long earliest;
    private FileFormat.@Nullable Sink file;
    private @Nullable OutputStream staged;
    private long size;

    Roll(Open stream, Publisher publisher, Map<String, Long> nextStamps, long earliest) {
      this.stream = stream;
      this.publisher = publisher;
      this.nextStamps = nextStamps;
      this.earliest = earliest;
    }

    @Override
    public void accept(byte[] data, int from, int length) throws IOException {
      if (file == null || size + length > props.maxFileSize()) {
        close();
        long millis = nextStamps.merge(stream.group, earliest, (last, unused) -> last + 1);
        stamp = Math.max(stamp, millis);
        staged = publisher.stage(names.path(stream.first, Instant.ofEpochMilli(millis)));
        file = format.start(stream.first.shape(), staged);
        size = 0;
      }
      file.accept(data, from, length);
      size += length;
    }

    /** A writer that fails may leave its stream open. */
    @Override
    public void close() throws IOException {
      try (OutputStream raw = staged;
          FileFormat.Sink finished = file) {
        file = null;
        staged = null;
      }
    }
  }
}

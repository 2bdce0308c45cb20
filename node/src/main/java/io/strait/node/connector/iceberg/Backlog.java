package io.strait.node.connector.iceberg;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.node.connector.handler.Bytes;
import io.strait.node.connector.handler.Spool;
import io.strait.persistence.change.TableName;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * The entries that wait for the next publication, by table. They lie in a spool, and move to files
 * in the warehouse when that is full or they are published.
 */
final class Backlog implements Closeable {
  private static final int KEPT_BYTES = 1 << 20;

  private static final class Queue {
    Spool.Lane lane = new Spool.Lane();
    final List<String> files = new ArrayList<>();
    int committedFiles;
    PendingChange.@Nullable Columns columns;
  }

  private interface Entries {
    void read(Spool.Lane lane, Spool.Reader reader) throws IOException;
  }

  private final long mostSpooled = Long.getLong("strait.iceberg.spool", 256 << 20);
  private final Supplier<OutputFile> newFile;
  private final Spool spool = new Spool();
  private final Map<TableName, Queue> queues = new TreeMap<>();
  private final Bytes scratch = new Bytes();
  private final Output toScratch = new Output(scratch);
  private boolean overflowed;

  Backlog(Supplier<OutputFile> newFile) {
    this.newFile = newFile;
  }

  @SuppressWarnings("ReferenceEquality") // to say the columns again does no harm
  void add(TableName table, PendingChange.Columns columns, PendingChange entry) throws IOException {
    if (spool.size() > mostSpooled) {
      store();
      overflowed = true;
    }
    Queue queue = queues.computeIfAbsent(table, any -> new Queue());
    if (queue.columns != columns && !(entry instanceof PendingChange.Columns)) {
      append(queue, columns);
    }
    queue.columns = columns;
    append(queue, entry);
  }

  boolean hasOverflowed() {
    return overflowed;
  }

  void commit() {
    spool.commit();
    if (overflowed) {
      queues.values().forEach(queue -> queue.committedFiles = queue.files.size());
    }
  }

  /** Returns the files that are no longer needed. */
  List<String> rollback() {
    spool.rollback();
    List<String> dropped = new ArrayList<>();
    for (Queue queue : queues.values()) {
      List<String> uncommitted = queue.files.subList(queue.committedFiles, queue.files.size());
      dropped.addAll(uncommitted);
      uncommitted.clear();
      queue.columns = null;
    }
    return dropped;
  }

  /** Stores all entries, and gives up each table's files, in their order. */
  Map<TableName, List<String>> drain() throws IOException {
    store();
    Map<TableName, List<String>> files = new TreeMap<>();
    queues.forEach((table, queue) -> files.put(table, queue.files));
    files.values().removeIf(List::isEmpty);
    queues.clear();
    overflowed = false;
    return files;
  }

  static void read(InputFile file, Consumer<PendingChange> reader) throws IOException {
    try (InputStream stored = file.newStream()) {
      var in = new Input(LZ4BlockInputStream.newBuilder().build(new BufferedInputStream(stored)));
      while (!in.end()) {
        reader.accept(PendingChange.read(in));
      }
    }
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }

  private void append(Queue queue, PendingChange entry) throws IOException {
    entry.write(toScratch);
    spool.append(queue.lane, scratch);
    scratch.clear(KEPT_BYTES);
  }

  /** A file is wholly committed or wholly not. */
  private void store() throws IOException {
    for (Queue queue : queues.values()) {
      if (queue.lane.committedBytes() > 0) {
        store(queue, spool::readCommitted);
        queue.committedFiles = queue.files.size();
      }
      if (queue.lane.bytes() > queue.lane.committedBytes()) {
        store(queue, spool::readUncommitted);
      }
      queue.lane = new Spool.Lane();
    }
    spool.clear();
  }

  private void store(Queue queue, Entries entries) throws IOException {
    OutputFile file = newFile.get();
    try (OutputStream stored = file.create();
        var out = new LZ4BlockOutputStream(stored)) {
      entries.read(queue.lane, out::write);
    }
    queue.files.add(file.location());
  }
}

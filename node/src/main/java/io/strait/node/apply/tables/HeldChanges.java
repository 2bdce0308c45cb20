package io.strait.node.apply.tables;

import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Position;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.format.EntryWriter;
import io.strait.persistence.trail.Batch;
import io.strait.persistence.trail.BatchCutter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Changes that wait for their table's reload. All but the last megabyte lie in a nameless file. */
final class HeldChanges implements AutoCloseable {
  private final EntryWriter writer = new EntryWriter();
  private @Nullable FileChannel file;
  private @Nullable Place last;

  /** A change that goes to several tables is kept once. */
  void add(Place place, Entry.RowChange change) {
    if (place.equals(last)) {
      return;
    } else if (last == null || last.csn() != place.csn()) {
      writer.add(place.transaction());
    }
    last = place;

    writer.add(change);
    if (writer.size() >= BatchCutter.FULL) {
      spill(take());
    }
  }

  private Batch take() {
    return writer.take(Batch.Kind.WHOLE, "", Position.NONE);
  }

  private void spill(Batch batch) {
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("strait-reload", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      DataOutputStream out = new DataOutputStream(Channels.newOutputStream(file));
      out.writeInt(batch.rawLength());
      out.writeInt(batch.payload().length);
      out.write(batch.payload());
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** Passes on all that was added, a batch at a time. */
  void drain(Consumer<List<Entry>> batches) {
    EntryReader reader = new EntryReader();
    try {
      if (file != null) {
        DataInputStream in = new DataInputStream(Channels.newInputStream(file.position(0)));
        while (file.position() < file.size()) {
          int rawLength = in.readInt();
          batches.accept(
              reader.read(
                  new Batch(
                      Batch.Kind.WHOLE,
                      "",
                      Position.NONE,
                      0,
                      rawLength,
                      in.readNBytes(in.readInt()))));
        }
      }
    } catch (IOException e) {
      throw failed(e);
    }
    batches.accept(reader.read(take()));
  }

  private static Fault failed(IOException e) {
    return new Fault(
        Code.INTERNAL_ERROR,
        Fault.sentence(
            "The changes that wait for a reload cannot be kept in the node's temporary directory: "
                + e.getMessage()),
        "Make room there, then START the replicat.");
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(HeldChanges.class).debug("Could not close a file", e);
    }
  }
}

package io.strait.node.connector.oracle.capture;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.memory.ScratchFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The changes of the transactions that are being read, in a few megabytes of memory and one scratch
 * file.
 */
final class ChangeSpill implements AutoCloseable {
  private static final long MOST_HELD = 8 << 20;
  private static final int CHUNK = 64 << 10;

  /**
   * How far back an undo looks. Oracle undoes in reverse, but for the up to 255 rows of one redo
   * record.
   */
  private static final int SEARCHED_CHANGES = 1024;

  private static final long SEARCHED_BYTES = MOST_HELD / 2;

  interface Reader {
    void accept(Change change) throws InterruptedException;
  }

  private record Chunk(long at, int size) {}

  private final ScratchFile file = new ScratchFile();
  private final Set<Changes> holding = new LinkedHashSet<>();
  private long held;

  /** One transaction's, in their order. The newest are in memory. */
  final class Changes {
    private final Deque<Chunk> chunks = new ArrayDeque<>();
    private List<Change> newest = new ArrayList<>();
    private long bytes;

    void add(Change change) {
      newest.add(change);
      count(change.bytes());
      if (held > MOST_HELD) {
        List.copyOf(holding).forEach(Changes::spill);
      }
    }

    /** How many changes follow the last one that matches; -1 if none does among the newest. */
    int depthOf(Predicate<Change> wanted) {
      for (int depth = 0; depth < SEARCHED_CHANGES; depth++) {
        if (depth == newest.size()) {
          if (chunks.isEmpty() || bytes > SEARCHED_BYTES) {
            break;
          }
          List<Change> older = read(chunks.removeLast());
          older.forEach(change -> count(change.bytes()));
          newest.addAll(0, older);
        }
        if (wanted.test(get(depth))) {
          return depth;
        }
      }
      return -1;
    }

    Change get(int depth) {
      return newest.get(newest.size() - 1 - depth);
    }

    void remove(int depth) {
      count(-newest.remove(newest.size() - 1 - depth).bytes());
    }

    void forEach(Reader reader) throws InterruptedException {
      for (Chunk chunk : chunks) {
        for (Change change : read(chunk)) {
          reader.accept(change);
        }
      }
      for (Change change : newest) {
        reader.accept(change);
      }
    }

    /** Gives up what it has in memory. */
    void release() {
      held -= bytes;
      bytes = 0;
      newest = new ArrayList<>();
      holding.remove(this);
    }

    private void count(long more) {
      bytes += more;
      held += more;
      holding.add(this);
    }

    private void spill() {
      Output out = new Output(1024, -1);
      for (int i = 0; i < newest.size(); i++) {
        newest.get(i).write(out);
        if (out.position() >= CHUNK || i == newest.size() - 1) {
          chunks.add(new Chunk(file.size(), out.position()));
          try {
            file.append(out.getBuffer(), 0, out.position());
          } catch (IOException e) {
            throw failed(e);
          }
          out.reset();
        }
      }
      release();
    }
  }

  Changes begin() {
    return new Changes();
  }

  private List<Change> read(Chunk chunk) {
    try (Input in = new Input(file.read(chunk.at(), chunk.size()))) {
      List<Change> changes = new ArrayList<>();
      while (in.position() < in.limit()) {
        changes.add(Change.read(in));
      }
      return changes;
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private static Fault failed(IOException cause) {
    return new Fault(
        Code.SOURCE_LOG_UNREADABLE,
        Fault.sentence(
            "A large transaction could not be held in "
                + System.getProperty("java.io.tmpdir")
                + ": "
                + cause.getMessage()),
        "Make room there, or name another folder with -Djava.io.tmpdir in JAVA_OPTS. Then START the extract.");
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failed(e);
    }
  }
}

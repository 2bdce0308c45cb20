package io.strait.node.replication.remote;

import static java.util.stream.Collectors.toSet;

import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.memory.RowTurn;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Scope;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Answers another site's requests, and keeps the snapshots that it reads. They outlast a cut link,
 * so a load goes on where it was. Any thread may use it.
 */
public final class Answerer {
  /** Each takes sessions of the source, and keeps its old row versions. */
  private static final int MOST_HANDLES = 32;

  /** A snapshot with its sessions. It is null until it has been taken. */
  private static final class Held {
    final Turn turn;
    volatile @Nullable SentSnapshot snapshot;

    Held(Turn turn) {
      this.turn = turn;
    }
  }

  private final String process;
  private final Supplier<Site> sites;
  private final Run run;
  private final Map<String, Held> snapshots = new ConcurrentHashMap<>();
  private final Map<String, ServedReader> readers = new ConcurrentHashMap<>();

  public Answerer(String process, Supplier<Site> sites, Run run) {
    this.process = process;
    this.sites = sites;
    this.run = run;
  }

  /** Aborting the scope breaks the work off. */
  public byte[] answer(byte[] bytes, Scope scope) throws InterruptedException {
    RowTurn.workFor(run, scope);
    try (Turn turn = new Turn(scope)) {
      Request<?> request = Messages.request(bytes);
      return Messages.of(request, request.answer(turn));
    } catch (CancellationException withdrawn) {
      throw new InterruptedException();
    } catch (RuntimeException | OutOfMemoryError failure) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      return Messages.of(toTell(Fault.of(failure)));
    }
  }

  /** A database's own words can quote what is kept back, so they stay at this site. */
  private Fault toTell(Fault fault) {
    if (Set.of(
            Code.REMOTE_REFUSED, Code.REMOTE_UNAVAILABLE, Code.SENDER_SILENT, Code.LOAD_BROKEN_OFF)
        .contains(fault.code())) {
      return fault;
    }
    run.note("A request of the target's site failed. " + fault.describe());
    String what =
        "The source's site has met "
            + fault.code()
            + "; VIEW REPORT "
            + process
            + " there says more.";
    return fault.needsOperator()
        ? new Fault(Code.REMOTE_REFUSED, what, "Fix that, then try again.")
        : new Fault(
            fault.code() == Code.SOURCE_TABLE_BUSY ? fault.code() : Code.REMOTE_UNAVAILABLE,
            what,
            "");
  }

  static Fault lost() {
    return new Fault(
        Code.LOAD_BROKEN_OFF,
        "The source's site has lost its snapshot, as when its pump is restarted.",
        "");
  }

  public Set<String> handles() {
    return Stream.concat(snapshots.keySet().stream(), readers.keySet().stream()).collect(toSet());
  }

  public void release(String handle) {
    closeQuietly(readers.remove(handle));
    Held held = snapshots.remove(handle);
    if (held != null) {
      held.turn.scope().abort();
      closeQuietly(held.snapshot);
      closeQuietly(held.turn);
    }
  }

  private static void closeQuietly(@Nullable AutoCloseable resource) {
    try (resource) {
      // Its sockets may have been closed under it.
    } catch (Exception e) {
      LoggerFactory.getLogger(Answerer.class).debug("Could not close a session", e);
    }
  }

  private void requireRoom() {
    if (snapshots.size() + readers.size() >= MOST_HANDLES) {
      throw new Fault(
          Code.REMOTE_UNAVAILABLE,
          "The source's site has too many snapshots open for this trail.",
          "");
    }
  }

  /** What one request works with. Sessions are opened when they are first needed. */
  final class Turn implements AutoCloseable {
    private final Scope scope;
    private @Nullable Site site;
    private @Nullable SentSource source;
    private @Nullable CutoverSource cutover;

    private Turn(Scope scope) {
      this.scope = scope;
    }

    Scope scope() {
      return scope;
    }

    Site site() {
      if (site == null) {
        site = sites.get();
      }
      return site;
    }

    Upstream upstream() {
      return site().upstream(scope);
    }

    SentSource source() {
      if (source == null) {
        source =
            new SentSource(
                site().capture(), site().selection(), upstream(), site().openSource(scope));
      }
      return source;
    }

    CutoverSource cutover() {
      if (cutover == null) {
        cutover = new SentCutover(source().disclosure(), site().openCutover(scope));
      }
      return cutover;
    }

    RemoteSnapshot.Contents keep(String handle, Function<SentSource, SentSnapshot> taking) {
      requireRoom();
      Held held = new Held(new Turn(new Scope()));
      snapshots.put(handle, held);
      try {
        SentSnapshot snapshot = taking.apply(held.turn.source());
        held.snapshot = snapshot;
        return new RemoteSnapshot.Contents(snapshot.position(), snapshot.tables());
      } catch (RuntimeException failure) {
        release(handle);
        throw failure;
      }
    }

    SentSnapshot snapshot(String handle) {
      return Optional.ofNullable(held(handle).snapshot).orElseThrow(Answerer::lost);
    }

    ServedReader reader(Request.ReaderId id) {
      Turn holder = held(id.snapshot()).turn;
      ServedReader reader = readers.get(id.reader());
      if (reader == null) {
        requireRoom();
        reader =
            new ServedReader(
                snapshot(id.snapshot()),
                holder.upstream().maxLoadRate(),
                () -> RowTurn.workFor(run, holder.scope()));
        readers.put(id.reader(), reader);
      }
      return reader;
    }

    private Held held(String handle) {
      return Optional.ofNullable(snapshots.get(handle)).orElseThrow(Answerer::lost);
    }

    @Override
    public void close() {
      closeQuietly(cutover);
      closeQuietly(source);
    }
  }
}

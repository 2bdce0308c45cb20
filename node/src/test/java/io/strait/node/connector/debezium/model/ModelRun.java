package io.strait.node.connector.debezium.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.names.TablePatterns;
import io.strait.node.spi.capture.Source;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.testing.TestCluster;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * An extract over a {@link Workload}, which is killed at random moments and goes on from what its
 * trail holds. The trail is checked by a {@link Replica}. The system properties {@code
 * strait.model.transactions} and {@code strait.model.seed} give a longer run or another.
 */
public final class ModelRun {
  private static final String NAME = "model";

  private final Random random = new Random(Long.getLong("strait.model.seed", 1));
  private final Server server;
  private final SourceDatabase source;
  private final Selection selection;
  private final Workload workload;
  private final Replica replica;

  /** Whole transactions that have been read, and that a kill would still lose. */
  private final List<List<Entry>> unstored = new ArrayList<>();

  private List<Entry> open = new ArrayList<>();
  private Position stored;
  private @Nullable Source stream;

  private ModelRun(Server server, SourceDatabase source, String tables) {
    this.server = server;
    this.source = source;
    selection = new Selection(TablePatterns.parseList(tables), List.of());
    workload = new Workload(new Random(random.nextLong()), server);
    replica = new Replica(workload.commits());
    stored = source.register(NAME, selection, note -> {});
  }

  /**
   * Fails with an {@link AssertionError}, or with the fault at which an extract would stop.
   *
   * @param tables a pattern for those that the server creates
   */
  public static void check(Server server, SourceDatabase source, String tables, int transactions) {
    ModelRun run = new ModelRun(server, source, tables);
    try {
      run.run(Integer.getInteger("strait.model.transactions", transactions));
    } finally {
      run.kill();
    }
  }

  private void run(int transactions) {
    for (int left = transactions; left > 0; ) {
      int some = Math.min(left, 1 + random.nextInt(120));
      left -= some;
      workload.run(some);
      if (random.nextInt(3) > 0) {
        source.align(NAME, selection, note -> {});
      }
      server.disturb(random, stored.csn());
      catchUp(random.nextBoolean() ? random.nextInt(6 * some) : -1);
    }
    workload.commitAll();
    for (boolean aligned = false; !aligned; ) {
      kill(); // a new run tells at once how far the trail has come
      aligned = source.align(NAME, selection, note -> {});
      catchUp(-1);
    }
    replica.requireComplete();
  }

  /** Reads all that has been committed, with a kill after so many records unless that is -1. */
  private void catchUp(int untilKill) {
    long end = source.barrier(NAME);
    Instant deadline = Instant.now().plus(TestCluster.PATIENCE);
    while (stored.csn() < end) {
      assertThat(Instant.now()).as("the log is read in time").isBefore(deadline);
      try {
        if (stream == null) {
          stream = source.read(NAME, stored);
        }
        stream.release(stored);
        if (stream.poll(this::take, Duration.ofMillis(100)) && untilKill-- == 0) {
          kill();
        } else if (stream.position().csn() >= end || random.nextInt(20) == 0) {
          store(stream);
        }
      } catch (Fault fault) {
        if (fault.code().retry() == Code.Retry.AFTER_OPERATOR) {
          throw fault;
        } else if (stream != null) {
          store(stream);
        }
        kill();
      }
    }
  }

  private void take(Entry entry) {
    if (entry instanceof Entry.Commit) {
      unstored.add(open);
      open = new ArrayList<>();
    } else {
      open.add(entry);
    }
  }

  private void store(Source from) {
    unstored.forEach(replica::apply);
    unstored.clear();
    stored = from.position();
  }

  private void kill() {
    if (stream != null) {
      stream.close();
      stream = null;
    }
    unstored.clear();
    open.clear();
  }
}

package io.strait.node.warehouse.mapping;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.RunStore.Counts;
import java.util.Optional;
import java.util.function.Supplier;

/** A mapping that follows. It plans again when a table changes its definition. */
public final class Follower {
  /** Hears on the follower's thread. */
  public interface Listener {
    /** Before the first pass of each plan. */
    void planned(TableName target, String description);

    /** Before each pass. */
    void began();

    /** After each pass, and about once a second while there is none. */
    void passed(Counts counts);
  }

  private final Supplier<MappingSession> sessions;
  private final String start;
  private final Run run;
  private final Listener listener;
  private volatile boolean idle;
  private boolean afresh;

  Follower(Supplier<MappingSession> sessions, String start, Run run, Listener listener) {
    this.sessions = sessions;
    this.start = start;
    this.run = run;
    this.listener = listener;
  }

  void run() throws InterruptedException {
    run.onStop(
        () -> {
          if (idle) {
            run.abort();
          }
        });
    while (!run.stopping()) {
      try (MappingSession session = sessions.get()) {
        Following following = new Following(session, start, afresh);
        listener.planned(session.binding().target().name(), following.description());
        follow(following);
      } catch (Fault fault) {
        // DDL can overtake a pass, and a probe can meet a value that the query never would.
        if ((fault.code() != Code.DATABASE_ERROR && fault.code() != Code.VALUE_DOES_NOT_FIT)
            || afresh) {
          throw fault;
        }
        run.note("It plans again and recomputes in full, after this: " + fault.getMessage());
        afresh = true;
      }
    }
  }

  private void follow(Following following) throws InterruptedException {
    for (Optional<Counts> done = following.catchUp(listener::began);
        done.isPresent();
        done = following.catchUp(listener::began)) {
      afresh = false;
      listener.passed(done.get());
      idle = true;
      if (!run.stopping()) {
        following.await();
      }
      idle = false;
      if (run.stopping()) {
        return;
      }
    }
  }
}

package io.strait.node.cluster.process;

import io.strait.config.api.DirectLoad;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.remote.RemoteTrailSink;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Scope;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Predicate;

/** The replicat of an RMTTASK as its extract sees it, in this cluster or another. */
final class DirectReader {
  /** Above the 16 MiB that a trail keeps for its writer's recovery, twice over. */
  private static final long MOST_BACKLOG = 64L << 20;

  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);
  private static final int EVENTS_PER_LOOK = 8;

  private final String name;
  private final Run run;
  private final Function<DirectLoad.Request, DirectLoad> desk;
  private long ticket;
  private long events;

  DirectReader(
      ExtractParams.TrailOutput output,
      Worker.Attempt attempt,
      Services services,
      Processes processes) {
    name = output.trail();
    run = attempt.run();
    if (Outputs.isHere(output, attempt)) {
      DirectLoads loads = new DirectLoads(services, processes);
      desk = request -> loads.serve(request, Outputs.trailOf(output), attempt.group().name());
    } else {
      // Not in the attempt's scope, since it is told of a KILL too.
      desk =
          new RemoteTrailSink(
                  Outputs.requestsTo(output, attempt, services),
                  RemoteTrailSink.Companion.NONE,
                  new Scope(),
                  services.catalog())
              ::attend;
    }
  }

  /** Starts it afresh. Returns false if its target has this load already. */
  boolean begin() throws InterruptedException {
    ticket = desk.apply(new DirectLoad.Request(DirectLoad.Step.BEGIN, 0)).ticket();
    return watchWhile(now -> now.state() == DirectLoad.State.STARTING).state()
        != DirectLoad.State.DONE;
  }

  void keepPace() throws InterruptedException {
    if (++events % EVENTS_PER_LOOK == 0) {
      watchWhile(now -> now.backlog() > MOST_BACKLOG);
    }
  }

  void awaitDone() throws InterruptedException {
    watchWhile(now -> now.state() != DirectLoad.State.DONE);
  }

  void end() {
    var unused = desk.apply(new DirectLoad.Request(DirectLoad.Step.END, ticket));
  }

  private DirectLoad watchWhile(Predicate<DirectLoad> waits) throws InterruptedException {
    while (!run.stopping()) {
      DirectLoad now = desk.apply(new DirectLoad.Request(DirectLoad.Step.WATCH, ticket));
      if (now.state() == DirectLoad.State.FAILED) {
        throw new Fault(
            Code.LOAD_FAILED,
            "REPLICAT " + name + " did not commit the load. " + now.error(),
            "Then START this extract, for a new load.");
      } else if (now.state() == DirectLoad.State.BROKEN_OFF) {
        throw new Fault(
            Code.LOAD_BROKEN_OFF,
            "REPLICAT " + name + " was interrupted, so the load begins again.",
            "");
      } else if (now.error() != null) {
        run.gauge().retrying("REPLICAT " + name + " is retrying. " + now.error());
      } else if (now.state() == DirectLoad.State.APPLYING) {
        run.gauge().enter(Phase.LOADING);
      }
      if (!waits.test(now)) {
        return now;
      }
      Thread.sleep(BETWEEN_LOOKS.toMillis());
    }
    throw new CancellationException();
  }
}

package io.strait.node.cluster.coordinator;

import io.strait.config.InputException;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogAccess;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.coordinator.CoordinatorCommand.Outcome;
import io.strait.node.cluster.coordinator.CoordinatorCommand.Overview;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.jspecify.annotations.Nullable;

/** Asks the coordinator from any node, again and again while it moves. Calls block. */
public final class CoordinatorClient implements CatalogAccess {
  private static final Duration FIRST_TRY = Duration.ofMillis(500);
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final ActorSystem<?> system;
  private final CompletableFuture<ActorRef<CoordinatorCommand>> coordinator =
      new CompletableFuture<>();
  private volatile @Nullable Overview lastSeen;
  private volatile long seenAt;

  public CoordinatorClient(ActorSystem<?> system) {
    this.system = system;
  }

  /** The coordinator needs the processes and they need this, so it is made before the proxy is. */
  public void connect(ActorRef<CoordinatorCommand> proxy) {
    coordinator.complete(proxy);
  }

  @Override
  public Catalog read() {
    return overview(PATIENCE).catalog();
  }

  /** For showing: if the coordinator does not answer soon, what it said last will do. */
  public Overview overviewOrLastSeen() {
    Overview earlier = lastSeen;
    try {
      return overview(earlier == null ? PATIENCE : FIRST_TRY.multipliedBy(2));
    } catch (Fault silence) {
      if (earlier == null) {
        throw silence;
      }
      return earlier;
    }
  }

  /** Never waits, and is at most a few seconds old while the coordinator is up. */
  public Optional<String> fullBecause(String trail) {
    if (System.nanoTime() - seenAt > Duration.ofSeconds(1).toNanos()) {
      seenAt = System.nanoTime();
      var unused =
          this.<Overview>askOnce(CoordinatorCommand.GetOverview::new, PATIENCE)
              .thenAccept(now -> lastSeen = now);
    }
    return Optional.ofNullable(lastSeen)
        .map(overview -> overview.concerns().fullTrails().get(trail));
  }

  @Override
  public Catalog propose(List<CatalogEvent> events) {
    Outcome outcome = ask(replyTo -> new CoordinatorCommand.Propose(events, replyTo), PATIENCE);
    if (outcome.refusal() != null) {
      throw new InputException(outcome.refusal());
    }
    return outcome.catalog();
  }

  private Overview overview(Duration patience) {
    Overview overview = ask(CoordinatorCommand.GetOverview::new, patience);
    lastSeen = overview;
    return overview;
  }

  /** An answer to any of the tries counts, so a slow coordinator is not given up on. */
  private <T> T ask(Function<ActorRef<T>, CoordinatorCommand> question, Duration patience) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      while (deadline - System.nanoTime() > 0 && !system.whenTerminated().isCompleted()) {
        var unused = askOnce(question, patience).thenAccept(answer::complete);
        try {
          return answer.get(FIRST_TRY.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
          // It may be moving, or restarting after a failed write.
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new Fault(
        Code.JOURNAL_UNAVAILABLE,
        "The coordinator does not answer: it is moving to another node, or the journal database is unavailable.",
        "");
  }

  private <T> CompletableFuture<T> askOnce(
      Function<ActorRef<T>, CoordinatorCommand> question, Duration patience) {
    return coordinator.thenCompose(
        proxy -> AskPattern.ask(proxy, question::apply, patience, system.scheduler()));
  }
}

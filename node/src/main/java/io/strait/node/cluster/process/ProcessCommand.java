package io.strait.node.cluster.process;

import io.strait.node.cluster.catalog.Group;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.format.Wire;
import io.strait.persistence.trail.TrailWriter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.jspecify.annotations.Nullable;

/** What a process's actor is told. Those that are not {@link Wire} never leave its node. */
public sealed interface ProcessCommand {
  /**
   * The order in force, which is sent again and again: it also revives the actor after a failover.
   *
   * @param pausedBecause set while its trail is full
   */
  record Ping(Group.Order order, @Nullable String pausedBecause, ActorRef<ProcessReport> replyTo)
      implements ProcessCommand, Wire {}

  /** Asks for a report, and like a ping passes on the order in force. */
  record Inspect(Group.Order order, ActorRef<ProcessReport> replyTo)
      implements ProcessCommand, Wire {}

  /**
   * Asks for the counts of the tables whose names come after this one; not all, if there are many.
   */
  record GetStats(String after, ActorRef<Stats> replyTo, @Nullable String period, boolean resets)
      implements ProcessCommand, Wire {}

  /** {@code since} is in milliseconds since 1970; 0 for counts since the process was added. */
  record Stats(long transactions, List<TableCounts> tables, boolean more, long since)
      implements Wire {}

  /** Wakes the actor on its new node. */
  record Resume() implements ProcessCommand, Wire {}

  /** The process has been deleted. */
  record Retire() implements ProcessCommand, Wire {}

  /**
   * Someone waits for it to reach this position. Sent again and again, so it outlives a failover.
   */
  record Awaited(long csn) implements ProcessCommand, Wire {}

  /** The actor is to move to another node. */
  record HandOver() implements ProcessCommand {}

  record HandOverOverdue() implements ProcessCommand {}

  record StoreProgress() implements ProcessCommand {}

  record WorkerEnded(Worker worker, @Nullable Fault fault) implements ProcessCommand {}

  record SpawnWriter(
      Behavior<TrailWriter.Command> writer,
      CompletableFuture<ActorRef<TrailWriter.Command>> spawned)
      implements ProcessCommand {}
}

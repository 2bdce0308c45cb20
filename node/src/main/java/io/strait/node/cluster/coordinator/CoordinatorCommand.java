package io.strait.node.cluster.coordinator;

import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.persistence.format.Wire;
import java.util.List;
import java.util.Map;
import org.apache.pekko.actor.typed.ActorRef;
import org.jspecify.annotations.Nullable;

/** What the coordinator is told. Those that are not {@link Wire} never leave its node. */
public sealed interface CoordinatorCommand {
  record GetOverview(ActorRef<Overview> replyTo) implements CoordinatorCommand, Wire {}

  record Propose(List<CatalogEvent> events, ActorRef<Outcome> replyTo)
      implements CoordinatorCommand, Wire {}

  /** The catalog after a proposal, or as it stays and why. */
  record Outcome(Catalog catalog, @Nullable String refusal) implements Wire {}

  record Overview(Catalog catalog, Alarms concerns) implements Wire {}

  /** The latest report of each process, by name. */
  record GetReports(ActorRef<Map<String, ProcessReport>> replyTo) implements CoordinatorCommand {}

  /** Asks leave to purge; the answer is how far, which no reader can be placed behind any more. */
  record ClaimPurge(String trail, long through, ActorRef<Long> replyTo)
      implements CoordinatorCommand {}

  record Concerned(Alarms concerns) implements CoordinatorCommand {}

  record Reported(ProcessReport report) implements CoordinatorCommand {}

  record PingAll() implements CoordinatorCommand {}
}

package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.NamedTables;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.replication.trail.Placement;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Progress;
import io.strait.node.support.threads.Waiting;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** WAIT: sends a barrier through the source's log, and watches it pass a process. */
final class CatchUp {
  private static final Duration FOR_EVER = Duration.ofDays(365);
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(500);

  /** Where the process must get to. */
  private record Mark(String capture, long csn) {
    static final Mark NOWHERE = new Mark("", 0);

    boolean isPassedBy(Progress progress) {
      return equals(NOWHERE) || (progress.capture().equals(capture) && progress.csn() >= csn);
    }
  }

  private final Incarnation.Joined node;
  private final Services services;
  private final String name;
  private @Nullable Mark mark;
  private long nextTryAt = System.nanoTime();
  private String obstacle = "";

  CatchUp(Incarnation.Joined node, String name) {
    this.node = node;
    this.name = name;
    services = node.services();
  }

  Reply await(@Nullable Duration timeout) throws InterruptedException {
    Catalog catalog = services.catalog().read();
    Group group = catalog.group(name);
    if (group.kind() == Group.Kind.MAPPING) {
      return new Mappings(node).await(group, timeout);
    } else if (group.kind() == Group.Kind.PLAN) {
      return new PlanHandlers(node).await(group, requireNonNullElse(timeout, FOR_EVER));
    }
    if (!Waiting.until(requireNonNullElse(timeout, FOR_EVER), this::isThere)) {
      return new Reply.Failure(group + " has not caught up in time." + obstacle);
    }
    if (group.task()) {
      return Results.of(group + " has run to its end.");
    }
    return Results.of(
        group
            + (catalog.extractBehind(group).isPresent()
                ? " has caught up with the source."
                : " has caught up with its trail, whose source is not in this cluster."));
  }

  private boolean isThere() {
    Catalog catalog = services.catalog().read();
    Group group = catalog.group(name);
    List<Group> chain =
        Stream.concat(Stream.of(group), catalog.upstreamOf(group).stream()).toList();
    if (group.task()) {
      chain = chain.stream().takeWhile(Group::task).toList();
    }
    Map<String, ProcessReport> reports = node.processes().inspect(chain);
    ProcessReport own = reports.get(name);
    if (own != null && own.hasFinished(group)) {
      return true;
    }
    // All that a task upstream had to give is in its trail once it has stopped.
    chain =
        chain.stream()
            .takeWhile(
                each -> each.name().equals(name) || !isStoppedTask(each, reports.get(each.name())))
            .toList();
    if (mark != null
        && own != null
        && own.phase() == Phase.RUNNING
        && own.reloadTaken() >= group.order().steering().lastReload()
        && mark.isPassedBy(own.progress())) {
      return true;
    }
    for (Group each : chain) {
      refuseIfHalted(each, reports.get(each.name()));
    }
    if (mark != null) {
      node.processes().await(group, mark.csn());
    } else if (chain.stream().noneMatch(Group::task) && System.nanoTime() - nextTryAt >= 0) {
      nextTryAt = System.nanoTime() + BETWEEN_TRIES.toNanos();
      mark = mark(catalog, chain);
    }
    return false;
  }

  private static boolean isStoppedTask(Group group, @Nullable ProcessReport report) {
    return group.task() && report != null && report.phase() == Phase.STOPPED;
  }

  private void refuseIfHalted(Group group, @Nullable ProcessReport report) {
    if (report == null) {
      return;
    } else if (report.phase() == Phase.ABENDED) {
      throw new InputException(group + " has abended. " + report.error());
    } else if (report.phase() == Phase.STOPPED) {
      throw new InputException(group + " is stopped; START it first");
    } else if (report.error() != null) {
      obstacle = " " + group + " is retrying. " + report.error();
    }
  }

  /** Null if the source cannot be marked just now. */
  private @Nullable Mark mark(Catalog catalog, List<Group> chain) {
    Group first = chain.get(chain.size() - 1);
    Placement place = first.placement();
    if (place != null) {
      long last = services.trails().extent(place.trail()).last();
      Optional<Batch> end =
          services
              .trails()
              .event(place.trail(), last)
              .map(TrailEvent::batch)
              .filter(any -> last >= place.startEvent());
      return end.map(batch -> new Mark(batch.capture(), batch.position().csn()))
          .orElse(Mark.NOWHERE);
    }
    String capture = requireNonNull(first.capture());
    try (SourceDatabase source = services.openSource(catalog, first)) {
      NamedTables.require(services, catalog, chain.get(0), source);
      // Tables that are new must join first, so that their loads come before the barrier.
      Selection selection = Selection.of(services.paramsInForce(first, ExtractParams.class));
      if (!source.align(capture, selection, line -> services.report(first.name(), line))) {
        obstacle = " A new table cannot be captured while a long transaction uses it.";
        return null;
      }
      return new Mark(capture, source.barrier(capture));
    } catch (Fault fault) {
      if (fault.needsOperator()) {
        throw fault;
      }
      obstacle = " " + fault.getMessage();
      return null;
    }
  }
}

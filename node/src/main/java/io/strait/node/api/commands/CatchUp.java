package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.process.SourcePath;
import io.strait.node.replication.remote.Site;
import io.strait.node.replication.trail.Placement;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** WAIT: sends a barrier through the source's log, and watches it pass a process. */
final class CatchUp {
  private static final Duration FOR_EVER = Duration.ofDays(365);
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(500);

  /** For a trail that has nothing to pass. */
  private static final Site.Mark NOWHERE = new Site.Mark("", 0);

  private final Incarnation.Joined node;
  private final Services services;
  private final String name;
  private final Scope scope = new Scope();
  private boolean onlyArrived;
  private boolean takesEnd;
  private boolean hasEnded;
  private @Nullable SourcePath path;
  private Site.@Nullable Mark mark;
  private long nextTryAt = System.nanoTime();
  private volatile boolean isOver;
  private String obstacle = "";

  CatchUp(Incarnation.Joined node, String name) {
    this.node = node;
    this.name = name;
    services = node.services();
  }

  /** It then asks nothing of another site, and covers only what has arrived from there. */
  CatchUp onlyArrived(boolean only) {
    onlyArrived = only;
    return this;
  }

  /** A replicat's stop at END RUNTIME then ends the wait, though it may lack later changes. */
  CatchUp orToItsEnd() {
    takesEnd = true;
    return this;
  }

  Reply await(@Nullable Duration timeout) throws InterruptedException {
    Group group = services.catalog().read().group(name);
    if (group.kind() == Group.Kind.MAPPING) {
      return new Mappings(node).await(group, timeout);
    } else if (group.kind() == Group.Kind.PLAN) {
      return new PlanHandlers(node).await(group, requireNonNullElse(timeout, FOR_EVER));
    }
    if (timeout != null) {
      CompletableFuture.delayedExecutor(timeout.toMillis(), TimeUnit.MILLISECONDS)
          .execute(
              () -> {
                isOver = true;
                scope.abort();
              });
    }
    if (!Waiting.until(requireNonNullElse(timeout, FOR_EVER), this::isThere)) {
      return new Reply.Failure(group + " has not caught up in time." + obstacle);
    }
    if (group.task()) {
      return Results.of(group + " has run to its end.");
    } else if (hasEnded) {
      return Results.of(
          group
              + " has run to its end, as END RUNTIME asks. Later changes wait for its next START.");
    }
    return Results.of(
        group
            + (path != null
                ? " has caught up with the source."
                : " has caught up with its trail, whose source is not in this cluster."));
  }

  /** Returns when the trail that the process reads has all that the source has committed. */
  void awaitInTrail() throws InterruptedException {
    Waiting.until(
        FOR_EVER,
        () -> {
          Catalog catalog = services.catalog().read();
          Group group = catalog.group(name);
          if (hasArrived(group)) {
            return true;
          }
          Map<String, ProcessReport> reports = node.processes().inspect(catalog.upstreamOf(group));
          catalog.upstreamOf(group).forEach(each -> refuseIfHalted(each, reports.get(each.name())));
          askSource(catalog, catalog.chainOf(group));
          return false;
        });
  }

  private boolean isThere() {
    Catalog catalog = services.catalog().read();
    Group group = catalog.group(name);
    List<Group> chain = catalog.chainOf(group);
    if (group.task()) {
      chain = chain.stream().takeWhile(Group::task).toList();
    }
    Map<String, ProcessReport> reports = node.processes().inspect(chain);
    ProcessReport own = reports.get(name);
    if (own != null && own.hasFinished(group)) {
      if (!group.task() && !takesEnd) {
        throw new InputException(
            group
                + " has stopped at its END RUNTIME, and gets no later changes; remove that parameter, and START it");
      }
      hasEnded = true;
      return true;
    }
    // All that a task upstream had to give is in its trail once it has stopped.
    chain =
        chain.stream()
            .takeWhile(
                each -> each.name().equals(name) || !isStoppedTask(each, reports.get(each.name())))
            .toList();
    if (own != null
        && own.phase() == Phase.RUNNING
        && own.reloadTaken() >= group.order().steering().lastReload()
        && isPassed(own.progress().capture(), own.progress().csn())) {
      return true;
    }
    for (Group each : chain) {
      refuseIfHalted(each, reports.get(each.name()));
    }
    if (mark != null) {
      node.processes().await(group, mark.csn());
    }
    if (chain.stream().noneMatch(Group::task)) {
      askSource(catalog, chain);
    }
    return false;
  }

  private boolean isPassed(String capture, long csn) {
    return mark != null
        && (mark.equals(NOWHERE) || (capture.equals(mark.capture()) && csn >= mark.csn()));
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
      obstacle =
          " "
              + group
              + (report.phase() == Phase.RUNNING ? " is " : " is retrying. ")
              + report.error();
    }
  }

  /** For the mark, and from then on whether the processes of other sites still run. */
  private void askSource(Catalog catalog, List<Group> chain) {
    if (System.nanoTime() - nextTryAt < 0) {
      return;
    }
    try {
      if (mark == null) {
        path =
            SourcePath.of(services, catalog, chain.get(0))
                .filter(found -> !onlyArrived || found.extract().isPresent())
                .orElse(null);
        mark =
            path != null
                ? path.mark(scope)
                : endOfTrail(requireNonNull(chain.get(chain.size() - 1).placement()));
      } else if (path != null && !hasArrived(chain.get(chain.size() - 1))) {
        Optional.ofNullable(path.standingElsewhere(scope).halted())
            .ifPresent(
                why -> {
                  throw new InputException(why);
                });
      }
    } catch (Fault fault) {
      if (fault.code() == Code.SENDER_SILENT) {
        throw new InputException(
            fault.getMessage()
                + " To wait only for the changes that have arrived, give WAIT "
                + name
                + ", ARRIVED");
      } else if (fault.needsOperator() && !isOver) {
        throw fault;
      }
      obstacle = isOver && !obstacle.isEmpty() ? obstacle : " " + fault.getMessage();
    }
    nextTryAt = System.nanoTime() + BETWEEN_TRIES.toNanos();
  }

  private boolean hasArrived(Group first) {
    Placement place = first.placement();
    return place == null
        || services
            .endOf(place.trail())
            .filter(last -> isPassed(last.capture(), last.position().csn()))
            .isPresent();
  }

  private Site.Mark endOfTrail(Placement place) {
    return services
        .endOf(place.trail())
        .filter(any -> services.trails().extent(place.trail()).last() >= place.startEvent())
        .map(last -> new Site.Mark(last.capture(), last.position().csn()))
        .orElse(NOWHERE);
  }
}

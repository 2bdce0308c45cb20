package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.names.Groups;
import io.strait.config.names.Names;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Drain;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Plan;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Steering;
import io.strait.node.support.threads.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** START, STOP and DRAIN. Each returns when it has taken effect. */
final class Control {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(90);

  private final Incarnation.Joined node;
  private final Services services;

  Control(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
  }

  Reply start(Groups wanted, Steering steering, @Nullable String request)
      throws InterruptedException {
    Results results = new Results();
    // A task loads again at each START, which no wildcard should bring about.
    List<Group> groups =
        services.catalog().read().select(wanted).stream()
            .filter(group -> !(wanted.name().isWildcard() && runsOnce(group)))
            .toList();
    List<Group> started = order(groups, steering, request, results);

    Map<String, ProcessReport> reports = await(started, report -> report.phase() != Phase.STARTING);
    for (Group group : started) {
      ProcessReport report = reports.get(group.name());
      if (report == null) {
        results.fail(
            group + " has not got going yet; INFO " + group.name() + " will show when it has.");
      } else if (report.phase() == Phase.ABENDED) {
        results.fail(group + " abended. " + report.error());
      } else if (report.hasFinished(group)) {
        results.say(group + " has run to its end.");
      } else {
        results.say(
            group
                + " is "
                + report.phase()
                + (report.error() == null ? "." : ". " + report.error()));
      }
    }
    return results.reply();
  }

  private boolean runsOnce(Group group) {
    return group.task()
        || (group.kind() == Group.Kind.MAPPING && !new Mappings(node).follows(group));
  }

  /** Gives the order to start, with the latest parameters, to those that do not run. */
  List<Group> order(List<Group> groups, Results results) {
    return order(groups, Steering.NONE, null, results);
  }

  private List<Group> order(
      List<Group> groups, Steering steering, @Nullable String request, Results results) {
    List<Group> started = new ArrayList<>();
    // Writers first, so that a replicat's load goes through their new TABLE statements.
    for (Group group : groups.stream().sorted(Comparator.comparing(Group::kind)).toList()) {
      results.attempt(
          group,
          "started",
          () -> {
            if (request != null && request.equals(group.order().request())) {
              started.add(group); // a task that has ended meanwhile must not load again
            } else if (new StartChecks(node).awaitsExtract(group)) {
              results.say(
                  group
                      + " names no EXTFILE, so it needs no START: it runs when the extract whose RMTTASK names it is started.");
            } else if (!group.order().run() || node.processes().inspectPatiently(group).isIdle()) {
              started.add(new StartChecks(node).order(group, steering, request));
            } else if (Plan.isOnce(group.order())) {
              throw new InputException("it is in a RUN; START it when that has ended");
            } else if (steering.equals(Steering.NONE)) {
              results.say(group + " is already running.");
            } else {
              throw new InputException("it is running, so it skips nothing; STOP it first");
            }
          });
    }
    return started;
  }

  Reply stop(Groups wanted, boolean abrupt) throws InterruptedException {
    Results results = new Results();
    stop(services.catalog().read().select(wanted), abrupt, results);
    return results.reply();
  }

  void stop(List<Group> groups, Results results) throws InterruptedException {
    stop(groups, false, results);
  }

  private void stop(List<Group> groups, boolean abrupt, Results results)
      throws InterruptedException {
    List<Group> running = groups.stream().filter(group -> group.order().run()).toList();
    Catalog catalog =
        services
            .catalog()
            .propose(
                (abrupt ? groups : running)
                    .stream()
                        .<CatalogEvent>map(
                            group ->
                                new CatalogEvent.Ordered(group.name(), group.order().stop(abrupt)))
                        .toList());
    Map<String, ProcessReport> reports =
        await(groups.stream().map(group -> catalog.group(group.name())).toList(), report -> true);
    for (Group group : groups) {
      if (!reports.containsKey(group.name())) {
        results.fail(
            group + " has not stopped yet; INFO " + group.name() + " will show when it has.");
      } else if (running.contains(group)) {
        services.report(group.name(), "Stopped.");
        results.say(group + " stopped.");
      } else {
        results.say(group + " is already stopped.");
      }
    }
  }

  /** Refuses a process that runs, and turns one that has abended or finished into a stopped one. */
  ProcessReport halt(Group group) {
    ProcessReport report = node.processes().inspectPatiently(group);
    if (!report.isIdle()) {
      throw new InputException("it is " + report.phase() + "; STOP it first");
    }
    if (group.order().run()) {
      Catalog stopped =
          services.catalog().propose(new CatalogEvent.Ordered(group.name(), group.order().stop()));
      return node.processes().inspectPatiently(stopped.group(group.name()));
    }
    return report;
  }

  /** The reports of those that have carried out their order, and of which the condition holds. */
  private Map<String, ProcessReport> await(List<Group> groups, Predicate<ProcessReport> settled)
      throws InterruptedException {
    Map<String, ProcessReport> done = new HashMap<>();
    List<Group> left = new ArrayList<>(groups);
    Waiting.until(
        LONGEST_WAIT,
        () -> {
          Map<String, ProcessReport> reports = node.processes().inspect(left);
          for (Group group : left) {
            ProcessReport report = reports.get(group.name());
            if (report != null
                && report.order() >= group.order().number()
                && settled.test(report)) {
              done.put(group.name(), report);
            }
          }
          left.removeIf(group -> done.containsKey(group.name()));
          return left.isEmpty();
        });
    return done;
  }

  Reply drain(String address, boolean drained) throws InterruptedException {
    Drain drain = new Drain(node);
    if (drained) {
      drain.run(address, LONGEST_WAIT);
    } else {
      drain.mark(address, false);
    }
    String line =
        "Node "
            + address
            + (drained
                ? " is drained. It takes no work until UNDRAIN NODE or its restart."
                : " takes work again.");
    services.report(Names.MANAGER, line);
    return Results.of(line);
  }
}

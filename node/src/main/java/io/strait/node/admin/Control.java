package io.strait.node.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.names.Groups;
import io.strait.config.names.Names;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.ReplicatParams;
import io.strait.node.catalog.Catalog;
import io.strait.node.catalog.CatalogEvent;
import io.strait.node.catalog.Group;
import io.strait.node.cluster.Addresses;
import io.strait.node.cluster.Drain;
import io.strait.node.cluster.Incarnation;
import io.strait.node.process.ProcessReport;
import io.strait.node.process.Services;
import io.strait.node.run.Phase;
import io.strait.node.run.Waiting;
import io.strait.persistence.store.ParamStore;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** START, STOP and DRAIN. Each returns when it has taken effect. */
final class Control {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(90);

  private final Incarnation.Joined node;
  private final Services services;

  Control(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
  }

  Reply start(Groups wanted) throws InterruptedException {
    Results results = new Results();
    List<Group> started = order(services.catalog().read().select(wanted), results);
    Map<String, ProcessReport> reports = await(started, report -> report.phase() != Phase.STARTING);
    for (Group group : started) {
      ProcessReport report = reports.get(group.name());
      if (report == null) {
        results.fail(
            group + " has not got going yet; INFO " + group.name() + " will show when it has.");
      } else if (report.phase() == Phase.ABENDED) {
        results.fail(group + " abended. " + report.error());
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

  /** Gives the order to start, with the latest parameters, to those that do not run. */
  List<Group> order(List<Group> groups, Results results) {
    List<Group> started = new ArrayList<>();
    // Readers first: the source's log is then read only once all is ready for it.
    for (Group group :
        groups.stream().sorted(Comparator.comparing(Group::kind).reversed()).toList()) {
      results.attempt(
          group,
          "started",
          () -> {
            if (group.order().run()
                && node.processes().inspectPatiently(group).phase() != Phase.ABENDED) {
              results.say(group + " is already running.");
            } else {
              started.add(start(group));
            }
          });
    }
    return started;
  }

  private Group start(Group group) {
    ParamStore.Stored file = ParamFiles.latestOf(services, group.name());
    List<CatalogEvent> events = new ArrayList<>();
    String connection;
    if (group.kind() == Group.Kind.REPLICAT) {
      connection = Services.parse(file, ReplicatParams.class).connection();
    } else {
      ExtractParams params = Services.parse(file, ExtractParams.class);
      connection = group.kind() == Group.Kind.PUMP ? null : sourceOf(group, params);
      List<String> trails =
          params.outputs().stream()
              .filter(this::isHere)
              .map(ExtractParams.TrailOutput::trail)
              .toList();
      events.add(new CatalogEvent.TrailsLeft(group.name(), trails));
      trails.forEach(trail -> events.add(new CatalogEvent.TrailClaimed(trail, group.name())));
    }
    events.add(
        new CatalogEvent.Ordered(
            group.name(), group.order().next(true, file.version(), connection)));
    Group started = services.catalog().propose(events).group(group.name());
    services.report(group.name(), "Started with version " + file.version() + " of its parameters.");
    return started;
  }

  private String sourceOf(Group extract, ExtractParams params) {
    if (extract.registeredAt() == null) {
      throw new InputException("its ADD did not finish; DELETE it and add it again");
    }
    String added = requireNonNull(extract.order().connection());
    String named = requireNonNullElse(params.connection(), added);
    Catalog catalog = services.catalog().read();
    String location = catalog.connection(named).open(services.vault()).location();
    // DELETE would otherwise look for the slot in the wrong place, and leave it behind.
    if (!location.equals(catalog.connection(added).open(services.vault()).location())) {
      throw new InputException(
          "it was added for the database of connection "
              + added
              + ", which "
              + named
              + " is not; if that database has moved, use ALTER CONNECTION "
              + added);
    }
    return named;
  }

  private boolean isHere(ExtractParams.TrailOutput output) {
    ExtractParams.RemoteHost remote = output.remote();
    return remote == null
        || node.watch().apis().stream()
            .anyMatch(
                api -> Addresses.isSame(api, new InetSocketAddress(remote.host(), remote.port())));
  }

  Reply stop(Groups wanted) throws InterruptedException {
    Results results = new Results();
    stop(services.catalog().read().select(wanted), results);
    return results.reply();
  }

  void stop(List<Group> groups, Results results) throws InterruptedException {
    List<Group> running = groups.stream().filter(group -> group.order().run()).toList();
    Catalog catalog =
        services
            .catalog()
            .propose(
                running.stream()
                    .<CatalogEvent>map(
                        group -> new CatalogEvent.Ordered(group.name(), group.order().stop()))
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

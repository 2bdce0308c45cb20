package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.api.SchemaComparison;
import io.strait.config.api.Verification;
import io.strait.config.command.CutoverCommands;
import io.strait.config.names.NamePattern;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Services;
import io.strait.node.replication.cutover.Cutover;
import io.strait.node.replication.cutover.WriteWatch;
import io.strait.node.replication.verify.Unreplicated;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One CUTOVER. It has happened once the replicat is ordered to stop, and that order says so, so
 * that the command given again does only what is left.
 */
final class CutoverRun {
  private static final String MARK = "cutover ";

  private final Incarnation.Joined node;
  private final Services services;
  private final CutoverCommands.Cutover command;
  private final String name;
  private final Scope scope;
  private final Results results = new Results();

  CutoverRun(Incarnation.Joined node, CutoverCommands.Cutover command, Scope scope) {
    this.node = node;
    this.command = command;
    this.scope = scope;
    services = node.services();
    name = services.catalog().read().onlineReplicat(command.replicat()).name();
  }

  static Reply compareSchema(Incarnation.Joined node, CutoverCommands.CompareSchema command)
      throws InterruptedException {
    LiveReplication replication = new LiveReplication(node, command.replicat(), new Scope());
    return withCutover(
        replication, line -> {}, cutover -> new SchemaComparison(cutover.gaps(), command.sql()));
  }

  private interface Work<T> {
    T run(Cutover cutover) throws InterruptedException;
  }

  private static <T> T withCutover(
      LiveReplication replication, Consumer<String> progress, Work<T> work)
      throws InterruptedException {
    try (CutoverSource source = replication.openCutoverSource();
        CutoverDatabase target = open(replication.targetAccess())) {
      return work.run(
          new Cutover(replication, source, target, replication.cutoverMemory(), progress));
    }
  }

  /** What an earlier PREPARE has added may be what stopped the replicat. */
  private Verification prepare(Cutover cutover, Group replicat, @Nullable ReversePipeline back)
      throws InterruptedException {
    List<String> withdrawn =
        node.processes().inspectPatiently(replicat).phase() == Phase.ABENDED
            ? cutover.withdraw()
            : List.of();
    if (!withdrawn.isEmpty()) {
      throw new InputException(
          replicat
              + " has abended. "
              + String.join(" ", withdrawn)
              + " START it, then give PREPARE again");
    }
    return cutover.prepare(command, back);
  }

  Verification run(Consumer<String> progress) throws InterruptedException {
    LiveReplication replication = new LiveReplication(node, name, scope);
    String reverse = command.reverse();
    ReversePipeline back =
        reverse == null
            ? null
            : new ReversePipeline(
                node,
                reverse,
                replication.targetAccess().endpoint(),
                replication
                    .sourceEndpoint()
                    .orElseThrow(
                        () ->
                            new InputException(
                                "REVERSE needs both databases in one cluster; leave it out, and add an extract and a pump for the way back before the application starts")));
    Group replicat = services.catalog().read().group(name);
    String mark = MARK + requireNonNullElse(reverse, "");
    String earlier =
        replicat.order().run() ? "" : requireNonNullElse(replicat.order().request(), "");
    Verification found;
    if (command.prepares() && !earlier.startsWith(MARK)) {
      return withCutover(replication, progress, cutover -> prepare(cutover, replicat, back));
    } else if (earlier.equals(mark)) {
      // Once the way back runs, it writes the source itself.
      if (back == null || !back.hasStarted()) {
        progress.accept("Making sure that the source has not been written since.");
        refuseLaterWrites(replication, replicat);
      }
      found =
          new Verification(
              null,
              replicat + " was cut over earlier.",
              true,
              List.of(),
              Unreplicated.tablesOf(replication, List.of()));
    } else if (earlier.startsWith(MARK)) {
      throw new InputException(
          replicat
              + " was cut over "
              + (earlier.equals(MARK)
                  ? "with no way back"
                  : "with REVERSE " + earlier.substring(MARK.length()))
              + "; give that command again, or START the processes to go on as before");
    } else {
      found = withCutover(replication, progress, cutover -> cutover.finish(command, back));
      if (!found.equal()) {
        return found;
      }
      services.catalog().propose(stops(mark));
      services.report(replicat.name(), "Cut over. " + found.summary());
    }
    return found.adding(finish(back));
  }

  /**
   * An operator who never saw the first answer may have let the application back onto the source.
   * Only its log can tell, since the target may rightly have been written.
   */
  private void refuseLaterWrites(LiveReplication replication, Group replicat)
      throws InterruptedException {
    List<Group> upstream =
        retiring().stream().skip(1).filter(group -> !group.order().run()).toList();
    Catalog catalog =
        services
            .catalog()
            .propose(
                upstream.stream()
                    .<CatalogEvent>map(
                        group -> new CatalogEvent.Ordered(group.name(), group.order().restart()))
                    .toList());
    try {
      new CatchUp(node, replicat.name()).awaitInTrail();
      WriteWatch.refuseUnapplied(
          replication, node.processes().inspectPatiently(replicat).progress().csn());
    } finally {
      new Control(node)
          .stop(
              upstream.stream().map(group -> catalog.group(group.name())).toList(), new Results());
    }
  }

  private List<CatalogEvent> stops(String mark) {
    return retiring().stream()
        .<CatalogEvent>map(
            group -> new CatalogEvent.Ordered(group.name(), group.order().stop().givenBy(mark)))
        .toList();
  }

  /** Were they started beside the way back, they would send its changes round again. */
  private List<String> finish(@Nullable ReversePipeline back) throws InterruptedException {
    List<Group> retiring = retiring();
    Results stopping = new Results();
    new Control(node).stop(retiring, stopping);
    linesOf(stopping);
    if (back == null) {
      retiring.forEach(group -> results.say(group + " stopped."));
      results.say(
          "Cut over: start the application on the target. So that no log is kept for those processes, give "
              + removal(retiring)
              + (services.catalog().read().extractBehind(retiring.get(0)).isPresent()
                  ? "."
                  : ", and STOP and DELETE the processes at the source's site that feed nothing else."));
      return linesOf(results);
    }
    back.start(results);
    linesOf(results);
    Catalog catalog = services.catalog().read();
    Setup setup = new Setup(node);
    retiring.forEach(group -> setup.delete(catalog, group, true, results));
    retiring.stream()
        .skip(1)
        .flatMap(writer -> catalog.trailsWrittenBy(writer.name()).stream())
        .forEach(trail -> setup.deleteTrails(NamePattern.exactly(trail.name())));
    results.say(
        "Cut over: start the application on the target. Its changes flow back to the source.");
    return linesOf(results);
  }

  private String removal(List<Group> retiring) {
    String trail = requireNonNull(retiring.get(0).placement()).trail();
    return retiring.size() == 2 && services.catalog().read().pipeline(trail).size() == 2
        ? "DELETE PIPELINE " + trail
        : retiring.stream().map(group -> "DELETE " + group.name()).collect(joining(" and "));
  }

  private static List<String> linesOf(Results outcome) {
    Reply reply = outcome.reply();
    if (reply instanceof Reply.Failure failure) {
      throw new InputException(failure.error() + "\nGive the same CUTOVER again to finish it");
    }
    return ((Reply.Messages) reply).messages();
  }

  /** The replicat, and the processes upstream that feed nothing else. */
  private List<Group> retiring() {
    Catalog catalog = services.catalog().read();
    List<Group> chain = new ArrayList<>(List.of(catalog.group(name)));
    for (Group writer : catalog.upstreamOf(chain.get(0))) {
      String trail = requireNonNull(chain.get(chain.size() - 1).placement()).trail();
      if (catalog.readersOf(trail).size() > 1
          || services.paramsInForce(writer, ExtractParams.class).outputs().size() > 1) {
        break;
      }
      chain.add(writer);
    }
    return chain;
  }

  private static CutoverDatabase open(Access access) {
    return Connectors.of(access.endpoint()).openCutover(access);
  }
}

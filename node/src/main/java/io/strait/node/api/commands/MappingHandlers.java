package io.strait.node.api.commands;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.api.Runs;
import io.strait.config.command.MappingCommands;
import io.strait.config.names.TablePatterns;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Services;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.warehouse.mapping.Drafts;
import io.strait.node.warehouse.plan.StepNotes;
import io.strait.persistence.store.RunStore;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Carries out the commands for mappings, and VIEW RUNS. */
final class MappingHandlers {
  private final Services services;

  private MappingHandlers(Services services) {
    this.services = services;
  }

  static void register(Handlers handlers, Incarnation.Joined node) {
    MappingHandlers own = new MappingHandlers(node.services());
    Mappings mappings = new Mappings(node);
    handlers.on(MappingCommands.Add.class, (add, context) -> mappings.add(add.name()));
    handlers.on(
        MappingCommands.Run.class,
        (run, context) -> {
          Group group = node.services().catalog().read().group(run.name());
          if (group.kind() == Group.Kind.PLAN) {
            return new PlanHandlers(node).run(run.name(), run.variables(), context);
          } else if (group.kind() != Group.Kind.MAPPING) {
            throw new InputException(group + " cannot be run once; START it");
          }
          return mappings.run(group, run.variables(), context.request());
        });
    handlers.on(MappingCommands.ViewRuns.class, (view, context) -> own.runs(view));
    handlers.on(
        MappingCommands.ViewRejects.class, (view, context) -> mappings.rejects(view.name()));
    handlers.on(MappingCommands.ViewTables.class, (view, context) -> own.tables(view));
    handlers.on(MappingCommands.Draft.class, (draft, context) -> own.draft(draft));
  }

  private Reply runs(MappingCommands.ViewRuns view) {
    RunStore history = new RunStore(services.journal());
    Stream<RunStore.Run> own =
        history.subjects().stream()
            .filter(view.names()::matches)
            .flatMap(subject -> history.latest(subject, view.last()).stream());
    List<RunStore.Run> all =
        Stream.concat(own, runsByPlans(history, view))
            .sorted(Comparator.comparing(RunStore.Run::startedAt))
            .toList();
    return new Runs(
        all.stream()
            .skip(Math.max(0, all.size() - view.last()))
            .flatMap(run -> Stream.concat(Stream.of(run), history.stepsOf(run).stream()))
            .map(MappingHandlers::shown)
            .toList());
  }

  /** The steps that ran a mapping, as that mapping's runs, unless their plans are shown too. */
  private Stream<RunStore.Run> runsByPlans(RunStore history, MappingCommands.ViewRuns view) {
    Collection<Group> groups = services.catalog().read().groups().values();
    if (groups.stream()
        .noneMatch(
            group -> group.kind() == Group.Kind.PLAN && !view.names().matches(group.name()))) {
      return Stream.empty();
    }
    return groups.stream()
        .filter(group -> group.kind() == Group.Kind.MAPPING && view.names().matches(group.name()))
        .flatMap(
            mapping ->
                history.latestSteps(StepNotes.ofMapping(mapping.name()), view.last()).stream()
                    .filter(step -> !view.names().matches(step.subject()))
                    .map(
                        step ->
                            new RunStore.Run(
                                step.subject() + "/" + step.id(),
                                mapping.name(),
                                null,
                                null,
                                "",
                                step.status(),
                                step.startedAt(),
                                step.millis(),
                                step.counts(),
                                step.error())));
  }

  private static Runs.Run shown(RunStore.Run run) {
    RunStore.Counts counts = run.counts();
    return new Runs.Run(
        run.id(),
        run.subject(),
        run.step(),
        StepNotes.status(run),
        run.startedAt().truncatedTo(ChronoUnit.SECONDS).toString(),
        run.millis(),
        counts.inserted(),
        counts.updated(),
        counts.deleted(),
        counts.rejected(),
        run.error());
  }

  private Reply tables(MappingCommands.ViewTables view) {
    try (Warehouse db = open(view.connection())) {
      return new Reply.Messages(Drafts.list(db, TablePatterns.parseList(view.patterns())));
    }
  }

  private Reply draft(MappingCommands.Draft draft) {
    List<String> lines =
        new ArrayList<>(List.of("MAPPING " + draft.name(), "USERIDALIAS " + draft.connection()));
    if (draft.source() != null) {
      lines.add("SOURCEALIAS " + draft.source());
    }
    try (Warehouse target = open(draft.connection());
        Warehouse source = open(requireNonNullElse(draft.source(), draft.connection()))) {
      lines.addAll(
          Drafts.draft(
              target,
              TablePatterns.parseList(draft.target()).get(0),
              source,
              TablePatterns.parseList(draft.from())));
    }
    return new Reply.Messages(lines);
  }

  private Warehouse open(String connection) {
    Endpoint endpoint = services.catalog().read().connection(connection).open(services.vault());
    return Connectors.of(endpoint).openWarehouse(services.adminAccess(endpoint));
  }
}

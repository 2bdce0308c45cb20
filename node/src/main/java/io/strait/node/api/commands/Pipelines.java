package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.api.Reply;
import io.strait.config.command.PipelineCommands;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.ApplySettings;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.coordinator.CoordinatorCommand;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Waiting;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@code strait replicate}, and the commands on a whole pipeline. */
public final class Pipelines {
  private static final Duration LONGEST_POLL = Duration.ofMillis(500);

  private final Incarnation.Joined node;
  private final Setup setup;
  private final Control control;
  private final Inspection inspection;

  Pipelines(Incarnation.Joined node, Setup setup, Control control, Inspection inspection) {
    this.node = node;
    this.setup = setup;
    this.control = control;
    this.inspection = inspection;
  }

  /** Each step is skipped if it has been done, so the same request again resumes. */
  public Reply setUp(ReplicateRequest request) throws InterruptedException {
    return setUp(byteForByte(Pipeline.of(request)));
  }

  void register(Handlers handlers) {
    handlers.on(PipelineCommands.AlterPipeline.class, (alter, context) -> alter(alter));
    handlers.on(
        PipelineCommands.DeletePipeline.class,
        (delete, context) -> new PipelineRemoval(node, delete.name(), delete.force()).run());
  }

  /** Between two databases that do not know their text's encoding, nothing has to check it. */
  private Pipeline byteForByte(Pipeline pipeline) {
    Function<Endpoint, Optional<Endpoint>> unchecked =
        end -> Connectors.of(end).withUncheckedText(node.services().adminAccess(end));
    return opening("--from", () -> unchecked.apply(pipeline.from()))
        .flatMap(
            from ->
                opening("--to", () -> unchecked.apply(pipeline.to()))
                    .map(to -> pipeline.between(from, to)))
        .orElse(pipeline);
  }

  private Reply alter(PipelineCommands.AlterPipeline command) throws InterruptedException {
    Services services = node.services();
    Catalog catalog = services.catalog().read();
    String name = command.name();
    if (catalog.pipeline(name).size() < 2) {
      throw new InputException("there is no pipeline " + name + "; strait replicate creates one");
    }
    Endpoint from = catalog.connection(name + Catalog.PIPELINE_SOURCE).open(services.vault());
    Endpoint to = catalog.connection(Pipeline.targetConnectionOf(name)).open(services.vault());
    Selection before =
        PipelineFiles.lastAsked(
            new Pipeline(name, from, to, Selection.ALL, PipelineOptions.NONE), services.files());
    Set<TablePattern> included = new LinkedHashSet<>(before.included());
    Set<TablePattern> excluded = new LinkedHashSet<>(before.excluded());
    (command.adds() ? excluded : included).removeAll(command.tables());
    (command.adds() ? included : excluded).addAll(command.tables());
    Selection after = new Selection(List.copyOf(included), List.copyOf(excluded));
    if (included.isEmpty()) {
      throw new InputException(
          "that would leave no table; remove the pipeline with DELETE PIPELINE " + name);
    } else if (command.adds()
        && command.tables().stream()
            .anyMatch(
                table -> !table.isWildcard() && after.excludes(List.of(Selection.nameOf(table))))) {
      throw new InputException(
          "the pipeline excludes that table, among "
              + excluded
              + "; ADD TABLES with just the pattern that excludes it");
    }
    return setUp(new Pipeline(name, from, to, after, PipelineOptions.NONE));
  }

  private Reply setUp(Pipeline pipeline) throws InterruptedException {
    Services services = node.services();
    Access target =
        new Access(
            pipeline.to(), new Owner(services.clusterId(), pipeline.replicat(), 0), new Scope());
    try (SourceDatabase from = opening("--from", () -> services.openSource(pipeline.from()));
        TargetDatabase to =
            opening("--to", () -> Connectors.of(pipeline.to()).openTargetDatabase(target))) {
      return new PipelineSetup(
              pipeline,
              from,
              to,
              () -> Connectors.of(pipeline.to()).openTarget(target, ApplySettings.DEFAULT),
              services,
              setup,
              control)
          .run();
    }
  }

  /** Answers as soon as changes flow or cannot, and otherwise after a moment. */
  public Reply follow(String name) throws InterruptedException {
    CoordinatorCommand.Overview overview = node.coordinator().overviewOrLastSeen();
    List<Group> groups =
        Pipeline.processesOf(name).stream().map(overview.catalog()::group).toList();
    Waiting.until(
        LONGEST_POLL,
        () -> {
          List<Phase> phases =
              node.processes().inspect(groups).values().stream().map(ProcessReport::phase).toList();
          return phases.equals(List.of(Phase.RUNNING, Phase.RUNNING))
              || phases.contains(Phase.ABENDED);
        });
    return inspection.processes(overview, groups);
  }

  private static <T> T opening(String option, Supplier<T> open) {
    try {
      return open.get();
    } catch (Fault fault) {
      throw new InputException(fault.describeFor(option));
    }
  }
}

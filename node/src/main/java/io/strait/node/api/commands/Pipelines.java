package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.api.Reply;
import io.strait.config.rules.ApplySettings;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.coordinator.CoordinatorCommand;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** {@code strait replicate}. */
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
    Pipeline pipeline = Pipeline.of(request);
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
      throw new InputException(
          option
              + ": "
              + fault.getMessage()
              + (fault.needsOperator()
                  ? ""
                  : " Check the host and the port, and that the server runs."));
    }
  }
}

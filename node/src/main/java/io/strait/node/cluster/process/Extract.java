package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.extract.CaptureLoop;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.trail.TrailAppender;

/** Captures a source's log into one or more trails, whose writers are its children. */
final class Extract extends ProcessActor {
  Extract(ProcessActor.Setup setup) {
    super(setup);
  }

  @Override
  void work(Worker.Attempt attempt) throws InterruptedException {
    Group group = attempt.group();
    ExtractParams params = services.paramsInForce(group, ExtractParams.class);
    try (Chores chores = new Chores(services, processes, attempt, params.options())) {
      capture(attempt, params);
      if (!attempt.run().stopping()) {
        chores.end();
      }
    }
  }

  private void capture(Worker.Attempt attempt, ExtractParams params) throws InterruptedException {
    Group group = attempt.group();
    if (group.task()) {
      try (Outputs outputs =
          new Outputs(params, attempt, services, processes, asParent(), () -> false)) {
        new ExtractTask(attempt, services, processes, params).run(outputs.trails());
      }
      return;
    }
    Access access = services.access(attempt.catalog(), group, attempt.owner(), attempt.scope());

    CaptureLoop.Task task =
        new CaptureLoop.Task(
            Services.asRun(attempt.catalog(), group, params),
            requireNonNull(group.capture()),
            requireNonNull(group.registeredAt()),
            attempt.known(),
            group.fromMicros(),
            services.memoryOf(group));
    try (SourceDatabase source =
        Connectors.of(access.endpoint()).openSource(access, services.journal())) {
      if (!source.takeOnly(params.origins(), params.excludedUsers())) {
        params.excludedUsers().forEach(user -> checkExcluded(user, access, attempt.run()));
      }
      if (!params.origins().tagged() || !params.origins().excludedTags().isEmpty()) {
        source.tagWarning().ifPresent(attempt.run()::note);
      }
      new NamedTables(services, attempt.catalog(), group).requireAtSource(source);
      // First, so that an earlier owner has nothing more to add to the trails once they are opened.
      source.fence();
      try (Outputs outputs =
          new Outputs(params, attempt, services, processes, asParent(), () -> false)) {
        outputs.trails().forEach(trail -> moveOn(trail, task));
        CaptureLoop.run(task, source, outputs.trails(), attempt.run());
      }
    }
  }

  /** After ALTER has registered the capture anew, its trails go on from there. */
  private static void moveOn(TrailAppender trail, CaptureLoop.Task task) {
    Batch last = trail.head().batch();
    if (last.capture().equals(task.capture())
        && last.position().csn() < task.registeredAt().csn()) {
      trail.abortOpenTransaction();
      trail.append(
          Batch.empty(Batch.Kind.WHOLE, task.capture(), task.registeredAt()),
          TrailEvent.Upstream.NONE,
          () -> {});
    }
  }

  /** GoldenGate's users name their own login there, to leave out what their replicats write. */
  private static void checkExcluded(String user, Access access, Run run) {
    if (!user.equalsIgnoreCase(access.endpoint().login())) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "The log does not say who made a change, so TRANLOGOPTIONS EXCLUDEUSER "
              + user
              + " cannot be honoured.",
          "To leave out replicats' writes, put IGNOREREPLICATES in its place; then START the extract.");
    }
    run.note("EXCLUDEUSER leaves out what replicats write, since the log names no user.");
  }
}

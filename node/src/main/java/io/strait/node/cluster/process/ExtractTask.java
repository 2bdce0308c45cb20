package io.strait.node.cluster.process;

import io.strait.config.InputException;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.load.OneOffLoadWriter;
import io.strait.node.replication.load.RequiredTables;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.Pause;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.Position;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.trail.TrailAppender;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One attempt of a SOURCEISTABLE extract: it writes one snapshot of its tables.
 *
 * <p>Invariant: for one START, at most one whole load reaches a file, and at most one is committed
 * through RMTTASK. A file shows by its last event that it has the load, and a target by its
 * checkpoint.
 */
final class ExtractTask {
  private final Worker.Attempt attempt;
  private final Services services;
  private final Processes processes;
  private final ExtractParams params;
  private final Run run;

  ExtractTask(
      Worker.Attempt attempt, Services services, Processes processes, ExtractParams params) {
    this.attempt = attempt;
    this.services = services;
    this.processes = processes;
    this.params = params;
    run = attempt.run();
  }

  /** There is a trail for each of the parameters' outputs. */
  void run(List<TrailAppender> trails) throws InterruptedException {
    String load = OneOffLoads.name(attempt.owner(), attempt.group().order().number());
    List<OneOffLoadWriter> writers = new ArrayList<>();
    for (int i = 0; i < trails.size(); i++) {
      writers.add(new OneOffLoadWriter(load, params, params.outputs().get(i), trails.get(i), run));
    }
    ExtractParams.TrailOutput first = params.outputs().get(0);
    DirectReader reader =
        first.kind() == ExtractParams.OutputKind.TASK
            ? new DirectReader(first, attempt, services, processes)
            : null;
    try {
      if (reader == null) {
        writeFiles(writers.stream().filter(writer -> !writer.isComplete()).toList());
      } else {
        sendDirectly(writers.get(0), reader);
      }
      writers.forEach(OneOffLoadWriter::count);
    } catch (RuntimeException | InterruptedException failure) {
      giveUpUnlessRetried(failure, writers, reader);
      throw failure;
    }
  }

  private void writeFiles(List<OneOffLoadWriter> writers) throws InterruptedException {
    if (writers.isEmpty()) {
      return;
    }
    Pause.waitOut(run, () -> {});
    for (OneOffLoadWriter writer : writers) {
      writer.open();
    }
    write(writers, () -> {});
  }

  private void sendDirectly(OneOffLoadWriter writer, DirectReader reader)
      throws InterruptedException {
    writer.open();
    if (reader.begin()) {
      write(List.of(writer), reader::keepPace);
      reader.awaitDone();
    }
    reader.end();
    run.note("The replicat has committed the load.");
  }

  private void write(List<OneOffLoadWriter> writers, OneOffLoadWriter.Pace pace)
      throws InterruptedException {
    // A STOP breaks off the reading alone, so that the trails can still be told.
    Scope reading = new Scope();
    attempt.scope().add(reading::abort);
    run.onStop(reading::abort);
    Access access = services.access(attempt.catalog(), attempt.group(), attempt.owner(), reading);
    Selection selection = Selection.of(params);
    try (SourceDatabase source =
        Connectors.of(access.endpoint()).openSource(access, services.journal())) {
      Statements.inForce(services, attempt.group()).requireAllIn(source);
      RequiredTables.requireTables(
          selection, source.tables(selection).stream().map(SourceView.Candidate::lineage).toList());
      run.gauge().enter(Phase.LOADING);
      try (Snapshot snapshot = source.snapshot(selection)) {
        for (OneOffLoadWriter writer : writers) {
          run.note("Read " + Words.count(writer.write(snapshot, pace), "row") + ".");
        }
        if (snapshot.position() > 0) {
          run.note(
              ("The load has all that was committed before %s. To follow it with the changes since, give these tables' MAP statements FILTER (@GETENV ('TRANSACTION', 'CSN') >= %s) until the replicat is past that position."
                      + " Only if the load had every table of that replicat does START with ATCSN %1$s do the same: it skips the changes of all tables.")
                  .formatted(
                      Position.format(snapshot.position()), Long.toString(snapshot.position())));
        }
      }
    }
  }

  /** A run that only moves to another node goes on there, and is not given up. */
  private void giveUpUnlessRetried(
      Exception failure, List<OneOffLoadWriter> writers, @Nullable DirectReader reader)
      throws InterruptedException {
    Thread.interrupted(); // a KILL must not keep the readers from being told
    try {
      if (run.stopping() ? hasLaterOrder() : Fault.of(failure).needsOperator()) {
        if (reader != null) {
          reader.end();
        }
        for (OneOffLoadWriter writer : writers) {
          writer.giveUp();
        }
      }
    } catch (Fault | InputException | JournalException e) {
      LoggerFactory.getLogger(ExtractTask.class).debug("The load's readers could not be told", e);
    }
  }

  private boolean hasLaterOrder() {
    Group group = attempt.group();
    return services.catalog().read().group(group.name()).order().number() != group.order().number();
  }
}

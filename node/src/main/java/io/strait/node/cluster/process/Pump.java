package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.params.ExtractParams;
import io.strait.config.params.ProcessOptions;
import io.strait.node.replication.pump.PumpLoop;
import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.HiddenColumns;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.trail.TrailReader;

/** Copies a trail, whole or filtered, into other trails of this cluster or of another. */
final class Pump extends ProcessActor {
  Pump(ProcessActor.Setup setup) {
    super(setup);
  }

  @Override
  void work(Worker.Attempt attempt) throws InterruptedException {
    ExtractParams params = services.paramsInForce(attempt.group(), ExtractParams.class);
    Placement placement = requireNonNull(attempt.group().placement());
    ProcessOptions options = params.options();
    if (options.endsAt() != null || options.endsAtStart() || !options.statements().isEmpty()) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "A pump copies whole batches and has no database, so it takes neither END nor SQLEXEC.",
          "Move them to the extract's or the replicat's file, then START the pump.");
    }
    try (Chores unused = new Chores(services, processes, attempt, options);
        TrailReader reader = services.readTrail(placement.trail());
        Outputs outputs =
            new Outputs(
                params, attempt, services, processes, asParent(), reader::lastWasEncrypted)) {
      reader.skipPast(placement.startEvent(), placement.startCsn());

      new NamedTables(services, attempt.catalog(), attempt.group())
          .requireInTrail(attempt, reader, false);
      new PumpLoop(
              params,
              placement,
              services.trails(),
              reader,
              outputs.trails(),
              HiddenColumns.keptIn(services.memoryOf(attempt.group())),
              attempt.run())
          .run();
    }
  }
}

package io.strait.node.api.selftest;

import io.strait.node.spi.selftest.SelfTestDialect;
import io.strait.node.spi.selftest.Workload;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** All checks of a run, in order. One that fails is reported, and the next goes on. */
final class Checks {
  private static final String VERIFY = "verify";
  private static final String CUTOVER = "cutover";

  private interface Work {
    void run() throws InterruptedException;
  }

  private interface Trial {
    /** Returns what has been shown. */
    String run(WorkloadRun workload) throws InterruptedException;
  }

  private final Pairing ends;
  private final Scratch aside;
  private final TestPipeline pipeline;
  private final Report report;
  private final FinalChecks last;
  private final SelfTestDialect dialect;

  Checks(RunName run, Pairing ends, Scratch aside, TestPipeline pipeline, Report report) {
    this.ends = ends;
    this.aside = aside;
    this.pipeline = pipeline;
    this.report = report;
    last = new FinalChecks(run, ends, pipeline);
    dialect = ends.source().dialect();
  }

  void run() throws InterruptedException {
    TypeChecks types = new TypeChecks(ends, pipeline, report);
    report.say("");
    types.prepare();
    List<String> workloads = dialect.texts("order");
    Stream.concat(workloads.stream(), Stream.of(VERIFY, CUTOVER))
        .forEach(name -> prepare(name, dialect.workload(name).prepare()));
    if (ends.targetHas(dialect.text("counter.trait"))) {
      prepare(CUTOVER, dialect.texts("counter.prepare"));
    }
    attempt("load", List.of(), types::load);
    attempt("changes", List.of(), types::changes);
    for (String name : workloads) {
      check(name, pipeline::ensureRunning, workload -> Words.count(workload.run(), "row"));
    }
    check(VERIFY, pipeline::ensureSound, last::verify);
    attempt(
        dialect.workload(CUTOVER).title(),
        List.of(CUTOVER),
        () -> {
          pipeline.ensureSound();
          List<String> beyond = last.objectsBeyondScratch();
          if (beyond.isEmpty()) {
            check(CUTOVER, () -> {}, last::cutOver);
          } else {
            report.skip(
                dialect.workload(CUTOVER).title(),
                "It would also give the target "
                    + Words.some(beyond, "object")
                    + " from outside the scratch schema.\nCreate that on the target yourself, or name a new, empty database in --from.");
          }
        });
  }

  private void prepare(String group, List<String> statements) {
    try {
      ends.source().execute(statements);
    } catch (CheckFailure refused) {
      pipeline.spoil(group, String.valueOf(refused.getMessage()));
    }
  }

  private void check(String name, Work start, Trial trial) throws InterruptedException {
    Workload workload = dialect.workload(name);
    attempt(
        workload.title(),
        List.of(name),
        () -> {
          start.run();
          Optional<String> loss = pipeline.lossOf(name);
          if (loss.isPresent()) {
            report.fail(workload.title(), loss.get());
          } else {
            report.pass(
                workload.title(), trial.run(new WorkloadRun(workload, ends, aside, pipeline)));
          }
        });
  }

  private void attempt(String title, List<String> groups, Work work) throws InterruptedException {
    if (pipeline.isBeyondRepair() || report.isInterrupted()) {
      report.skip(title, "");
      return;
    }
    try {
      work.run();
    } catch (CheckFailure | Fault failure) {
      report.fail(title, String.valueOf(failure.getMessage()));
      // What this check has left half done would fail in the next pipeline too.
      groups.forEach(group -> pipeline.spoil(group, String.valueOf(failure.getMessage())));
      pipeline.giveUp(failure, groups);
    }
  }
}

package io.strait.node.api.selftest;

import io.strait.node.spi.selftest.ValueKind;
import io.strait.node.spi.selftest.Workload;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.LongStream;

/** Takes the steps of one {@link Workload}. */
final class WorkloadRun {
  private final Workload workload;
  private final Pairing ends;
  private final Scratch source;
  private final Scratch aside;
  private final TestPipeline pipeline;
  private final Deque<Savepoint> savepoints = new ArrayDeque<>();

  /** {@code aside} is a second session on the source. */
  WorkloadRun(Workload workload, Pairing ends, Scratch aside, TestPipeline pipeline) {
    this.workload = workload;
    this.ends = ends;
    this.aside = aside;
    this.pipeline = pipeline;
    source = ends.source();
  }

  /** Returns how many rows are equal at the end. Leaves no transaction open. */
  long run() throws InterruptedException {
    Connection open = source.session().connection();
    try {
      try {
        for (Workload.Step step : workload.steps()) {
          take(step, open);
        }
      } finally {
        if (!open.getAutoCommit()) {
          open.rollback();
          open.setAutoCommit(true);
        }
      }
    } catch (SQLException e) {
      throw source.session().fault(e);
    }
    return compare();
  }

  long compare() {
    pipeline.catchUp();
    RowComparison comparison = new RowComparison(ends);
    comparison
        .differences(workload.name(), ValueKind.TEXT)
        .ifPresent(
            why -> {
              throw new CheckFailure(why);
            });
    return comparison.rows();
  }

  private void take(Workload.Step step, Connection open) throws SQLException, InterruptedException {
    switch (step.action()) {
      case RUN -> source.execute(step.sql());
      case ASIDE -> aside.execute(step.sql());
      case FAIL -> fail(step.sql(), open);
      case DOUBLE -> {
        long rows = Long.parseLong(source.filled("{rows}"));
        LongStream.iterate(1, size -> size < rows, size -> size * 2)
            .forEach(size -> source.execute(step.sql().replace("{step}", String.valueOf(size))));
      }
      case BEGIN -> open.setAutoCommit(false);
      case COMMIT -> {
        open.commit();
        open.setAutoCommit(true);
      }
      case ROLLBACK -> {
        open.rollback();
        open.setAutoCommit(true);
      }
      case SAVEPOINT -> savepoints.push(open.setSavepoint());
      case UNDO -> open.rollback(savepoints.pop());
      case WAIT -> pipeline.catchUp();
      case COMPARE -> compare();
      case STOP -> pipeline.command("STOP %s");
      case START -> pipeline.command("START %s");
      case KILL -> pipeline.node().kill();
      case REVIVE -> pipeline.node().start();
    }
  }

  /** Not every engine lets a transaction go on unless it returns to a savepoint. */
  private void fail(String statement, Connection open) throws SQLException {
    Savepoint before = open.setSavepoint();
    if (!source.refusesRow(statement)) {
      throw new CheckFailure("The source took a statement that should break a key: " + statement);
    }
    open.rollback(before);
  }
}

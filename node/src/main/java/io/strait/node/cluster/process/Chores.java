package io.strait.node.cluster.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.InputException;
import io.strait.config.params.ProcessOptions;
import io.strait.config.params.ProcessOptions.Occasion;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Steering;
import io.strait.persistence.journal.JournalException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * What a process does beside its work: stand-alone SQLEXEC, REPORT, and stopping itself.
 *
 * <p>The journal database remembers what has run, so a failover or a retry repeats a statement only
 * if it falls between that statement's end and the note of it.
 */
final class Chores implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(250);

  private final Services services;
  private final Processes processes;
  private final Worker.Attempt attempt;
  private final Group group;
  private final Run run;
  private final ProcessOptions options;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  /** Runs the statements that are for the START, and fails if one does. */
  Chores(Services services, Processes processes, Worker.Attempt attempt, ProcessOptions options) {
    this.services = services;
    this.processes = processes;
    this.attempt = attempt;
    this.options = options;
    group = attempt.group();
    run = attempt.run();
    runOnce(Occasion.START);
    if (!statements(Occasion.EVERY).isEmpty() || !options.reportTimes().isEmpty()) {
      var unused = run.fork("chores", this::repeat);
    }
  }

  /** For work that has come to an end. */
  void exit() {
    if (!closed.complete(null)) {
      return;
    }
    try {
      runOnce(Occasion.EXIT);
    } catch (Fault failure) {
      run.note(
          failure.what()
              + " The process stops all the same; run that and any later ONEXIT statement yourself.");
    }
  }

  /** As an operator's STOP, so that WAIT and CUTOVER do not take the process for caught up. */
  void stop(String why) {
    exit();
    run.note("Stopped. " + why);
    if (!group.task()) {
      Group.Order last = group.order();
      // Later by only one, so that it gives way to any order that an operator has given meanwhile.
      services
          .catalog()
          .propose(
              new CatalogEvent.Ordered(
                  group.name(),
                  new Group.Order(
                      last.number() + 1,
                      false,
                      last.paramsVersion(),
                      last.connection(),
                      Steering.NONE,
                      0,
                      false,
                      null)));
    }
  }

  /** For work that has returned by itself: a task's, or at END. */
  void end() {
    ProcessOptions.EndTime end = options.endsAt();
    if (group.task()) {
      exit();
    } else if (end == null) {
      stop("It has all that was committed before its START, as END asks.");
    } else {
      stop(
          "It has all that was committed before "
              + end.instant()
              + ", as END asks. Change or remove END before the next START.");
    }
  }

  /** A STOP is an exit too, but a KILL, an abend and a move to another node are none. */
  @Override
  public void close() {
    try {
      if (run.stopping() && !statements(Occasion.EXIT).isEmpty()) {
        Group.Order latest = services.catalog().read().group(group.name()).order();
        if (!latest.run() && !latest.abrupt()) {
          exit();
        }
      }
    } finally {
      closed.complete(null);
    }
  }

  private void runOnce(Occasion occasion) {
    List<ProcessOptions.Statement> statements = statements(occasion);
    for (int i = 0; i < statements.size(); i++) {
      Remembered done = new Remembered(services.memoryOf(group), "sqlexec " + occasion + " " + i);
      if (done.read() != group.order().number()) {
        execute(statements.get(i));
        done.write(group.order().number());
      }
    }
  }

  private void execute(ProcessOptions.Statement statement) {
    Access access = services.access(attempt.catalog(), group, attempt.owner(), attempt.scope());
    try (SqlDatabase database = Connectors.of(access.endpoint()).openDatabase(access)) {
      database.prepareForUserSql();
      database.execute(statement.sql());
    } catch (Fault failure) {
      // The SQL itself may hold a password.
      throw failure.code() != Code.DATABASE_ERROR
          ? failure
          : new Fault(
              Code.BAD_PARAMETERS,
              "Stand-alone SQLEXEC number "
                  + (options.statements().indexOf(statement) + 1)
                  + " failed. "
                  + failure.what(),
              "Correct or remove it, then START the process. That runs the earlier ones again.");
    }
  }

  private void repeat() {
    Map<ProcessOptions.Statement, Long> due = new HashMap<>();
    Instant reported = Instant.now();
    try {
      while (!run.time().await(closed, TICK)) {
        Instant now = Instant.now();
        statements(Occasion.EVERY).forEach(statement -> guarded(() -> runIfDue(statement, due)));
        Instant since = reported;
        if (options.reportTimes().stream().anyMatch(times -> times.latest(now).isAfter(since))) {
          guarded(() -> report(now));
        }
        reported = now;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The period counts from the last run, whichever node made it, and at first from now. */
  private void runIfDue(
      ProcessOptions.Statement statement, Map<ProcessOptions.Statement, Long> due) {
    Remembered last =
        new Remembered(
            services.memoryOf(group),
            "sqlexec " + UUID.nameUUIDFromBytes(statement.toString().getBytes(UTF_8)));
    long now = System.currentTimeMillis();
    long period = statement.period().toMillis();
    if (!due.containsKey(statement)) {
      if (last.read() == 0) {
        last.write(now);
      }
      due.put(statement, last.read() + period);
    }
    if (now >= due.getOrDefault(statement, now) && !closed.isDone()) {
      due.put(statement, now + period);
      execute(statement);
      last.write(now);
    }
  }

  private void report(Instant now) {
    Totals totals = processes.inspectPatiently(group).totals();
    run.note(
        "Until %s: %s, %s, %s."
            .formatted(
                now.truncatedTo(ChronoUnit.SECONDS),
                Words.count(totals.transactions(), "transaction"),
                Words.count(totals.changes(), "change"),
                Words.count(totals.discards(), "discard")));
  }

  private void guarded(Runnable chore) {
    try {
      chore.run();
    } catch (Fault | JournalException | InputException failure) {
      if (!closed.isDone()) {
        run.note(Fault.of(failure).what() + " It is tried again at its next time.");
      }
    }
  }

  private List<ProcessOptions.Statement> statements(Occasion occasion) {
    return options.statements().stream()
        .filter(statement -> statement.occasion() == occasion)
        .toList();
  }
}

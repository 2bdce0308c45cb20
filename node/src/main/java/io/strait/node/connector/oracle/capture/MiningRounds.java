package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.TableCatalog;
import io.strait.node.spi.capture.TransactionList;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Mines the redo in rounds of two readings. The survey finds which transactions begin and end. The
 * second reading fetches those that have committed, each from its start.
 *
 * <p>Invariant: one LogMiner session sees a transaction whole, and nothing of it is held from one
 * round to the next. So it does not matter where a round ends, and a transaction costs nothing
 * while it stays open.
 */
final class MiningRounds {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(5);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  /**
   * When this pluggable database was made, flashed back or recovered. The container's SCNs go on
   * through all three.
   */
  private static final String LAST_RESET =
      """
      select max(scn) from (
        select end_resetlogs_scn scn from v$pdb_incarnation where con_id = sys_context('USERENV', 'CON_ID')
        union all select create_scn from v$pdbs where con_id = sys_context('USERENV', 'CON_ID'))""";

  /**
   * A table that has lost its name by an SCN. The DDL that did so would end this run before that.
   */
  private record Displaced(CapturedTable table, long scn) {}

  private final RedoCommits.Run run;
  private final LogMiner miner;
  private final boolean pluggable;
  private final TableCatalog catalog;
  private final OpenTransactions survey;
  private long mined;

  /**
   * How far the last round read back. The next is as long if it can be, so that a backlog is read
   * in linear time.
   */
  private long readBack;

  private Optional<Displaced> displaced;
  private Duration pause = SHORTEST_PAUSE;

  MiningRounds(
      RedoCommits.Run run, LogMiner miner, boolean pluggable, long mined, TableCatalog catalog) {
    this.run = run;
    this.miner = miner;
    this.pluggable = pluggable;
    this.mined = mined;
    this.catalog = catalog;
    survey = new OpenTransactions(run.objects(), run.marker(), run.resumeAt());
    displaced = findDisplaced();
  }

  TransactionList open() {
    return survey.list(mined);
  }

  /** Returns how long to wait for the next. */
  Duration round(Set<String> skipped) throws SQLException, InterruptedException {
    long began = System.nanoTime();
    long changes = run.out().changes();
    // A commit has the redo written, and gives the round a last row.
    run.session()
        .execute("update " + run.session().vendor().quote(run.marker()) + " set marks = marks");
    long written = miner.logs().written();
    requireSameHistory();
    long through = Math.min(written, Math.max(miner.logs().beforeSwitch(mined), mined + readBack));
    if (mined < run.resumeAt() - 1) {
      through = Math.min(through, run.resumeAt() - 1);
    }
    if (through > mined) {
      mine(through, through == written, skipped);
    }
    if (through < written) {
      return Duration.ZERO;
    }
    Duration wanted =
        run.out().changes() > changes
            ? Duration.ofNanos(4 * (System.nanoTime() - began))
            : pause.multipliedBy(2);
    pause =
        Collections.min(List.of(LONGEST_PAUSE, Collections.max(List.of(SHORTEST_PAUSE, wanted))));
    return pause;
  }

  private void mine(long through, boolean atEnd, Set<String> skipped)
      throws SQLException, InterruptedException {
    survey.beginRound(mined, skipped);
    miner.survey(new LogMiner.Range(mined, through), through, survey::accept);
    survey.endRound();
    // LogMiner can be behind the end of an online log, so only a row shows how far it has come.
    long reached = atEnd ? survey.lastRow() : through;
    if (run.objects().metNamesake() && displaced.isEmpty()) {
      displaced = findDisplaced();
    }
    if (reached >= run.resumeAt() && reached > mined) {
      fetch(new LogMiner.Range(survey.beforeCommitted(), through), reached);
    }
    readBack = mined - survey.beforeCommitted();
    mined = reached;
    if (displaced.isEmpty() || mined < displaced.get().scn()) {
      run.out().progress(mined + 1, survey.beforeOpen(mined));
      return;
    }
    run.out().progress(mined + 1);
    CapturedTable table = displaced.get().table();
    throw new Fault(
        Code.SCHEMA_CHANGED,
        "Table %s was renamed, or another has taken its place, with no statement in the redo, as DBMS_REDEFINITION does."
            .formatted(table.name()),
        table.howToReload());
  }

  private void fetch(LogMiner.Range range, long reached) throws SQLException, InterruptedException {
    try (RedoCommits commits = new RedoCommits(run, survey, mined)) {
      miner.fetch(range, reached, mined, survey.earlier().keySet(), commits);
      if (commits.lastCommit() < survey.lastCommit()) {
        throw new Fault(
            Code.DATABASE_UNAVAILABLE,
            "LogMiner's rows ended before SCN " + survey.lastCommit() + ".",
            "");
      }
      commits.finish();
    }
  }

  private Optional<Displaced> findDisplaced() {
    for (TableCatalog.Listed today : catalog.list()) {
      CapturedTable named = run.objects().named(today.name());
      if (named != null && named.id() != today.id()) {
        return Optional.of(new Displaced(named, miner.logs().currentScn()));
      }
    }
    return Optional.empty();
  }

  private void requireSameHistory() {
    long reset = pluggable ? run.session().call(open -> Sql.number(open, LAST_RESET)) : 0;
    if (reset >= run.resumeAt()) {
      throw new Fault(
          Code.SOURCE_HISTORY_CHANGED,
          "The pluggable database was flashed back, recovered or made anew at SCN %s, so the targets may have changes that it no longer has."
              .formatted(reset),
          "ALTER the extract to BEGIN NOW, then RELOAD its tables.");
    }
  }
}

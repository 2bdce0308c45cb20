package io.strait.node.connector.oracle.capture;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord.Kind;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.oracle.capture.RedoRow.Operation;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the transactions that a round's survey saw commit, and its DDL, and passes them on in the
 * order of their SCNs.
 */
final class RedoCommits implements LogMiner.Reader, AutoCloseable {
  /** The parser knows only the other way to rename a table. */
  private static final Pattern RENAME =
      Pattern.compile("(?is)\\s*rename\\s+(\"[^\"]+\"|[^\\s\"]+)\\s*to(?![\\w$#])(.*)");

  /** After these, LogMiner can no longer say whose the changes of the old partitions were. */
  private static final Pattern REPLACES_PARTITIONS =
      Pattern.compile("\\b(SPLIT|MERGE|COALESCE) (SUB)?PARTITIONS?\\b|\\bMODIFY PARTITION BY\\b");

  /**
   * What holds for all rounds of a run.
   *
   * @param startedAt the server's SCN as the run began
   * @param beganInThePast whether the capture was given a past position, and so may have begun
   *     inside a transaction
   */
  record Run(
      JdbcSession session,
      RedoObjects objects,
      Map<Long, RedoTable> tables,
      TableName marker,
      long resumeAt,
      long startedAt,
      Predicate<String> takesUser,
      boolean beganInThePast,
      RedoRecords out) {}

  private final Run run;
  private final OpenTransactions survey;
  private final long mined;
  private final ChangeSpill spill = new ChangeSpill();
  private final Map<String, RedoTransaction> open = new LinkedHashMap<>();
  private final ScnOrder order;
  private long lastCommit;

  RedoCommits(Run run, OpenTransactions survey, long mined) {
    this.run = run;
    this.survey = survey;
    this.mined = mined;
    order = new ScnOrder(survey.disorder());
  }

  long lastCommit() {
    return lastCommit;
  }

  /** Passes on what still waits for its turn. */
  void finish() throws InterruptedException {
    order.finish();
  }

  @Override
  public void accept(RedoRow row) throws InterruptedException {
    String xid = row.xidAmong(open.keySet());
    switch (row.operation()) {
      case START -> transactionOf(xid, row);
      case ROLLBACK -> Optional.ofNullable(open.remove(xid)).ifPresent(RedoTransaction::rollBack);
      case COMMIT -> {
        lastCommit = Math.max(lastCommit, row.scn());
        RedoTransaction ended = open.remove(xid);
        if (row.scn() > mined && survey.isOpen(xid)) {
          throw new Fault(
              Code.DATABASE_UNAVAILABLE, "LogMiner's rows ended inside SCN " + row.scn() + ".", "");
        } else if (ended != null) {
          order.add(row.scn(), () -> commit(ended, row));
        }
      }
      case DDL -> alter(xid, row);
      case INTERNAL -> {
        RedoTransaction transaction = open.get(xid);
        CapturedTable table = transaction == null ? null : run.objects().changedBy(row);
        if (transaction != null && (table != null || row.table() == null)) {
          transaction.identify(row, table);
        }
      }
      case REPLICATION_MARKER -> {}
      default -> {
        CapturedTable table = run.objects().changedBy(row);
        RedoTransaction transaction = table == null ? null : transactionOf(xid, row);
        if (table != null
            && transaction != null
            && (run.takesUser().test(transaction.first.user()) || isMarker(table))) {
          transaction.add(row, tableOf(table.id()));
        }
      }
    }
  }

  /** Null for one that is not read in this round. */
  private @Nullable RedoTransaction transactionOf(String xid, RedoRow row) {
    OpenTransactions.Open earlier = survey.earlier().get(xid);
    if (!open.containsKey(xid)
        && (earlier != null
            || (row.scn() > mined && !row.lacksSequence() && !survey.isLeft(xid)))) {
      open.put(xid, new RedoTransaction(earlier == null ? row : earlier.first, spill.begin()));
    }
    return open.get(xid);
  }

  private void commit(RedoTransaction transaction, RedoRow end) throws InterruptedException {
    try {
      requireWhole(transaction, end.scn());
      transaction.commit(end.scn(), change -> pass(change, transaction, end));
    } catch (Fault refusal) {
      // What came before it reaches the trail. If that was DDL, the next run may read this one.
      run.out().progress(end.scn());
      throw refusal;
    }
  }

  private void pass(Change change, RedoTransaction transaction, RedoRow end)
      throws InterruptedException {
    RedoTable table = tableOf(change.table());
    if (isMarker(table.table) && change.assigned().keySet().stream().noneMatch(change::alters)) {
      return; // a commit that only had the redo written
    }
    Map<String, @Nullable String> after = change.kind() == Kind.DELETE ? Map.of() : change.after();
    if (transaction.lacksValues(change.table())
        && table.table.key().stream().anyMatch(change::alters)) {
      // An earlier change of this row was looked up under a key that it does not have at the
      // commit.
      table.large.forEach(column -> after.put(column, Change.UNLOGGED));
    }
    run.out()
        .change(
            table.table,
            change,
            after,
            new RedoRecords.Origin(
                end,
                transaction.first.user(),
                change.rowId(),
                transaction.vacatesKeys(change.table())));
  }

  private void pass(CapturedTable table, Kind kind, String sql, RedoRow row)
      throws InterruptedException {
    order.add(row.scn(), () -> run.out().statement(table, kind, sql, row));
  }

  private void requireWhole(RedoTransaction transaction, long scn) {
    if (!run.beganInThePast() || transaction.first.operation() == Operation.START) {
      return;
    }
    for (CapturedTable table : transaction.tables()) {
      if (!isMarker(table) && scn >= table.since()) {
        throw new Fault(
            Code.SOURCE_LOG_PURGED,
            "The transaction with XID %s changed %s and committed at SCN %s, but it began before the oldest redo that was mined, so its earlier changes are missing."
                .formatted(transaction.first.xid(), table.name(), scn),
            "Restore the archived logs back to its start, ALTER the extract with SCN %s and START it. Or ALTER it with SCN %s, START it and RELOAD its tables."
                .formatted(run.resumeAt(), scn + 1));
      }
    }
  }

  /** A truncate counts from its commit, and other DDL from its own SCN. */
  private void alter(String xid, RedoRow row) throws InterruptedException {
    CapturedTable table = run.objects().alteredBy(row);
    String sql = row.sql();
    Matcher rename = RENAME.matcher(sql);
    if (rename.matches()) {
      String old = DdlText.stored(rename.group(1));
      table =
          table != null && table.name().name().equals(old)
              ? table
              : run.objects()
                  .named(
                      new TableName(row.table() == null ? row.user() : row.table().schema(), old));
      sql =
          table == null
              ? sql
              : "alter table "
                  + run.session().vendor().quote(table.name())
                  + " rename to "
                  + rename.group(2);
    }
    DdlText text = new DdlText(sql);
    // An earlier run may have met the old partitions' changes, if the DDL was there by then.
    if (table != null
        && (run.objects().metOrphan() || row.scn() <= run.startedAt())
        && REPLACES_PARTITIONS.matcher(text.words()).find()) {
      sql = DdlText.rewriting(table.name());
    }
    if (table != null && row.scn() >= table.since()) {
      boolean truncates = text.words().startsWith("TRUNCATE TABLE ");
      RedoTransaction transaction =
          survey.earlier().containsKey(xid) ? transactionOf(xid, row) : open.get(xid);
      if (truncates && transaction != null) {
        transaction.truncate(table);
      } else if (row.scn() > mined && !(truncates && survey.isLeft(xid))) {
        pass(table, truncates ? Kind.TRUNCATE : Kind.STATEMENT, sql, row);
      }
    }
    TableName named = table == null ? row.table() : table.name();
    if (named != null && row.scn() > mined) {
      List<TableName> captured =
          run.objects().all().stream()
              .filter(each -> row.scn() >= each.since())
              .map(CapturedTable::name)
              .toList();
      for (TableName other :
          run.session().call(connection -> text.othersRewritten(named, captured, connection))) {
        pass(
            requireNonNull(run.objects().named(other)),
            Kind.STATEMENT,
            DdlText.rewriting(other),
            row);
      }
    }
  }

  private RedoTable tableOf(long id) {
    return run.tables()
        .computeIfAbsent(id, any -> new RedoTable(run.objects().get(id), run.objects()));
  }

  private boolean isMarker(CapturedTable table) {
    return table.name().equals(run.marker());
  }

  @Override
  public void close() {
    spill.close();
  }
}

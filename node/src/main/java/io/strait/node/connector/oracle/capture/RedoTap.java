package io.strait.node.connector.oracle.capture;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.Tap;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sees LogMiner's rows before the connector does, which would skip with a warning what it cannot
 * read. It hides the rows that are not to be captured, and counts what open transactions hold.
 */
final class RedoTap extends Tap {
  /** Given as the user of a transaction that one of Strait's sessions made. */
  static final String REPLICAT = "(replicat)";

  private static final int INSERT = 1;
  private static final int DELETE = 2;
  private static final int UPDATE = 3;
  private static final int DDL = 5;
  private static final int START = 6;
  private static final int COMMIT = 7;
  private static final int LOB_LOCATOR = 9;
  private static final int LOB_ERASE = 29;
  private static final int MISSING_SCN = 34;
  private static final int ROLLBACK = 36;
  private static final int UNSUPPORTED = 255;
  private static final int STATUS_UNDECODED = 2;

  private final Map<Long, CapturedTable> byId = new HashMap<>();
  private final Map<TableName, CapturedTable> byName = new HashMap<>();
  private final TableName marker;
  private final long resumeAt;
  private final Predicate<String> takesUser;
  private final OpenTransactions transactions;
  private final Lobs lobs;
  private final boolean readsLobs;
  private final boolean beganInThePast;
  private long rowsSeen;
  private long lastCommit;

  RedoTap(
      List<CapturedTable> tables,
      TableName marker,
      long resumeAt,
      Predicate<String> takesUser,
      OpenTransactions transactions,
      Lobs lobs) {
    tables.forEach(table -> byId.put(table.id(), table));
    tables.forEach(table -> byName.put(table.name(), table));
    this.marker = marker;
    this.resumeAt = resumeAt;
    this.takesUser = takesUser;
    this.transactions = transactions;
    this.lobs = lobs;
    readsLobs = tables.stream().anyMatch(CapturedTable::hasLargeColumns);
    CapturedTable own = byName.get(marker);
    beganInThePast = own != null && tables.stream().anyMatch(table -> table.since() < own.since());
  }

  @Override
  protected String rewrite(String sql) {
    return sql.contains("NLS_DATE_FORMAT") ? sql.replace("'YYYY-", "'SYYYY-") : sql;
  }

  @Override
  protected @Nullable Answers rowsOf(String sql, ResultSet rows) throws SQLException {
    return sql.contains("V$LOGMNR_CONTENTS") ? new Rows(rows) : null;
  }

  /** A statement of more than 4000 bytes goes on in the rows that follow its first. */
  private final class Rows implements Answers {
    private final ResultSet rows;
    private final Map<Object, @Nullable String> replaced = new HashMap<>();
    private boolean continued;
    private boolean hidden;
    private @Nullable CapturedTable table;
    private @Nullable Literals literals;
    private String transaction = "";

    Rows(ResultSet rows) {
      this.rows = rows;
    }

    @Override
    public @Nullable Object answer(String method, Object[] arguments, Call call)
        throws SQLException {
      if (method.equals("next")) {
        return next();
      }
      return method.equals("getString") && replaced.containsKey(arguments[0])
          ? replaced.get(arguments[0])
          : call.proceed();
    }

    private boolean next() throws SQLException {
      while (rows.next()) {
        if (!continued) {
          replaced.clear();
          table = null;
          literals = null;
          hidden = !admit();
        }
        continued = rows.getInt("CSF") == 1;
        if (!hidden) {
          if (table != null) {
            hold(table);
          }
          return true;
        }
      }
      return false;
    }

    private boolean admit() throws SQLException {
      int operation = rows.getInt("OPERATION_CODE");
      long scn = rows.getLong("SCN");
      transaction = HexFormat.of().formatHex(requireNonNullElse(rows.getBytes("XID"), new byte[0]));
      String user =
          Objects.toString(rows.getString("CLIENT_ID"), "").startsWith("strait ")
              ? REPLICAT
              : Objects.toString(rows.getString("USERNAME"), "");
      replace("USERNAME", user);
      replace("RS_ID", Long.toString(++rowsSeen)); // for RedoOrder
      switch (operation) {
        case ROLLBACK -> {
          transactions.rollBack(transaction);
          return true;
        }
        case START, COMMIT -> {
          // With LOBs, the connector reads an open transaction from its start in every round.
          OpenTransactions.Open ended = transactions.end(transaction);
          if (operation == START) {
            transactions.get(transaction).begun = true;
            transactions.get(transaction).excluded = !takesUser.test(user);
          } else {
            if (ended != null) {
              requireWhole(ended, scn);
              ended.commitAt(scn);
            }
            lastCommit = Math.max(lastCommit, scn);
          }
          return true;
        }
        case MISSING_SCN ->
            throw new Fault(
                Code.SOURCE_LOG_PURGED,
                "LogMiner lacks a part of the redo at SCN " + scn + ".",
                "Restore the archived logs, then START the extract.");
        default -> {
          String name = rows.getString("TABLE_NAME");
          return name == null || admitChange(operation, scn, name);
        }
      }
    }

    /**
     * A capture that was given a past position mines from the oldest log, which may begin inside a
     * transaction. A commit that a later round reads again has been judged already.
     */
    private void requireWhole(OpenTransactions.Open ended, long scn) {
      CapturedTable changed = ended.changed;
      if (beganInThePast
          && !ended.begun
          && changed != null
          && scn >= Math.max(resumeAt, changed.since())
          && scn > lastCommit) {
        throw new Fault(
            Code.SOURCE_LOG_PURGED,
            "The transaction with XID %s changed %s and committed at SCN %s, but it began before the oldest redo that was mined, so its earlier changes are missing."
                .formatted(transaction, changed.name(), scn),
            "Restore the archived logs back to its start, ALTER the extract with SCN %s and START it. Or ALTER it with SCN %s, START it and RELOAD its tables."
                .formatted(resumeAt, scn + 1));
      }
    }

    private boolean admitChange(int operation, long scn, String name) throws SQLException {
      CapturedTable named =
          byName.get(new TableName(Objects.toString(rows.getString("SEG_OWNER"), ""), name));
      if (operation == DDL) {
        return named != null && scn >= named.since();
      }
      // LogMiner gives a table the name that it has today, if it still has one.
      CapturedTable changed = byId.getOrDefault(rows.getLong("DATA_OBJ#"), named);
      if (changed == null) {
        return false;
      }
      OpenTransactions.Open open = transactions.get(transaction);
      boolean undecoded =
          rows.getInt("STATUS") == STATUS_UNDECODED && rows.getString("INFO") != null;
      if (open.excluded && !changed.name().equals(marker)) {
        return false;
      }
      String trouble = troubleOf(operation, scn, changed, undecoded);
      if (trouble != null) {
        blame(changed, trouble);
        return false;
      }
      replace("SEG_OWNER", changed.name().schema());
      replace("TABLE_NAME", changed.name().name());
      table = changed;
      open.changed = changed.name().equals(marker) ? open.changed : changed;
      if (operation == LOB_LOCATOR) {
        lobs.writtenInPieces(transaction, scn);
      }
      if (Set.of(INSERT, UPDATE, DELETE, LOB_LOCATOR).contains(operation)) {
        literals = new Literals();
      }
      return true;
    }

    private @Nullable String troubleOf(
        int operation, long scn, CapturedTable changed, boolean undecoded) throws SQLException {
      if (operation == UNSUPPORTED || operation == LOB_ERASE) {
        return "LogMiner or the connector does not support the operation";
      } else if (undecoded && scn < changed.since()) {
        return "it is older than what the extract knows of the table";
      } else if (undecoded && readsLobs) {
        return "the table has been altered since, and an extract with LOB columns reads only redo that fits today's dictionary";
      } else if (changed.hasLargeColumns() && rows.getInt("ROLLBACK") == 1) {
        return "it was rolled back in part, which the connector cannot follow in a table with LOBs";
      }
      return null;
    }

    private void hold(CapturedTable changed) throws SQLException {
      String piece = Objects.toString(rows.getString("SQL_REDO"), "");
      transactions.add(transaction, piece.length());
      if (literals != null) {
        replace("SQL_REDO", literals.mark(piece));
        if (literals.lacksValue()) {
          blame(changed, "LogMiner cannot show one of its values");
        }
      }
    }

    /** It matters only if the transaction commits, and does so while the table is captured. */
    private void blame(CapturedTable changed, String reason) throws SQLException {
      Fault fault =
          new Fault(
              Code.SOURCE_TABLE_REFUSED,
              "The change of %s, ROWID %s, at SCN %s cannot be carried: %s."
                  .formatted(changed.name(), rows.getString("ROW_ID"), rows.getLong("SCN"), reason),
              changed.howToReload());
      transactions.get(transaction).failFrom(Math.max(resumeAt, changed.since()), fault);
    }

    private void replace(String column, String value) throws SQLException {
      replaced.put(rows.findColumn(column), value);
    }
  }
}

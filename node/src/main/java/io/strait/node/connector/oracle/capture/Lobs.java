package io.strait.node.connector.oracle.capture;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.sql.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads LOBs as of their commit, where a transaction wrote them through a locator. The connector
 * puts such a value together from the pieces alone: it pads what was there before with blanks, and
 * ignores a trim.
 */
final class Lobs {
  private static final Set<Integer> TOO_OLD = Set.of(1555, 22924, 8180, 8181, 30052);
  private static final int DEFINITION_CHANGED = 1466;

  private final JdbcSession session;
  private final RedoValues values;

  /** The transactions that used a locator, each with an SCN at which it was open. */
  private final Map<String, Long> inPieces = new ConcurrentHashMap<>();

  Lobs(JdbcSession session, RedoValues values) {
    this.session = session;
    this.values = values;
  }

  static boolean isTooOld(SQLException failure) {
    return TOO_OLD.contains(failure.getErrorCode());
  }

  /** From the connector's thread. */
  void writtenInPieces(String transaction, long scn) {
    inPieces.put(transaction, scn);
  }

  void forgetBefore(long scn) {
    inPieces.values().removeIf(open -> open < scn);
  }

  Map<String, @Nullable String> after(CapturedTable table, ConnectorRecord change) {
    if (!inPieces.containsKey(change.sourceText("txId"))) {
      return change.after();
    }
    List<Column> lobs =
        table.columns().stream()
            .filter(column -> !column.identifying() && change.after().containsKey(column.name()))
            .toList();
    Map<String, @Nullable String> after = new HashMap<>(change.after());
    if (lobs.isEmpty()
        && change.kind() == ConnectorRecord.Kind.UPDATE
        && keyChanged(table, change)) {
      // An earlier change of this row could not find it under the key that it had then.
      lobs = table.columns().stream().filter(column -> !column.identifying()).toList();
    }
    if (lobs.isEmpty()) {
      return after;
    }
    try {
      read(table, lobs, change, after);
    } catch (SQLException e) {
      if (!isTooOld(e) && e.getErrorCode() != DEFINITION_CHANGED) {
        throw session.fault(e);
      } else if (change.kind() != ConnectorRecord.Kind.INSERT) {
        throw new Fault(
            Code.SOURCE_TABLE_REFUSED,
            "The log has only a part of a LOB of %s, key %s, and the source no longer has its value at SCN %s."
                .formatted(
                    table.name(),
                    table.key().stream().map(after::get).toList(),
                    change.sourceText("commit_scn")),
            table.howToReload());
      }
      // A new row's LOBs began empty, so their pieces are all there is to them.
      for (Column lob : lobs) {
        String text = after.get(lob.name());
        if (text != null
            && lob.type().kind() == DataType.Kind.TEXT
            && text.startsWith("HEXTORAW('")) {
          after.put(lob.name(), Literals.MARK + text);
        }
      }
    }
    return after;
  }

  private static boolean keyChanged(CapturedTable table, ConnectorRecord change) {
    return table.key().stream()
        .anyMatch(part -> !Objects.equals(change.before().get(part), change.after().get(part)));
  }

  /** A row that is not found was deleted or given another key later in the transaction. */
  private void read(
      CapturedTable table,
      List<Column> lobs,
      ConnectorRecord change,
      Map<String, @Nullable String> into)
      throws SQLException {
    Vendor vendor = session.vendor();
    List<Column> key =
        table.columns().stream().filter(column -> table.key().contains(column.name())).toList();
    List<Object> parameters =
        new ArrayList<>(List.of(Long.parseLong(change.sourceText("commit_scn"))));
    key.forEach(part -> parameters.add(bound(part, requireNonNull(into.get(part.name())))));
    String query =
        "select %s from %s as of scn ? where %s"
            .formatted(
                vendor.quote(lobs.stream().map(Column::name).toList()),
                vendor.quote(table.name()),
                key.stream()
                    .map(part -> vendor.quote(part.name()) + " = ?")
                    .collect(joining(" and ")));
    Sql.RowMapper<Map<String, @Nullable String>> plain =
        row -> {
          Map<String, @Nullable String> found = new HashMap<>();
          for (int i = 0; i < lobs.size(); i++) {
            String text = OracleValues.read(row, i + 1, lobs.get(i));
            found.put(lobs.get(i).name(), text == null ? null : Literals.MARK + text);
          }
          return found;
        };
    Sql.first(session.connection(), query, plain, parameters.toArray()).ifPresent(into::putAll);
  }

  private Object bound(Column column, String plain) {
    String text = values.text(column, plain);
    return switch (column.type().kind()) {
      case DECIMAL -> new BigDecimal(text);
      case BYTES -> HexFormat.of().parseHex(text, 2, text.length());
      case TIMESTAMP, INSTANT -> LocalDateTime.parse(text.replace(' ', 'T').replace("+00", ""));
      default -> text;
    };
  }
}

package io.strait.node.connector.oracle.capture;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.memory.RowLimit;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads from a table what the redo lacks of a change, as of the change's commit. */
final class TableReads {
  private static final Set<Integer> TOO_OLD = Set.of(1555, 22924, 8180, 8181, 30052);

  /** The table has been altered or truncated since, or a column is gone. */
  private static final Set<Integer> ALTERED = Set.of(1466, 904, 8103);

  /** The source cannot show the table as it was. */
  private static final class PastIsGone extends Exception {}

  private final JdbcSession session;
  private final RedoValues values;
  private final RedoObjects objects;

  /** By table and column: what the rows have that were there before the column. */
  private final Map<List<Object>, String> firstDefaults = new HashMap<>();

  private final Set<List<Object>> nullableToday = new HashSet<>();
  private final Map<Long, List<String>> nullableWithDefault = new HashMap<>();
  private final Map<Long, Optional<TableName>> names = new HashMap<>();
  private long namesOfCommit;

  TableReads(JdbcSession session, RedoValues values, RedoObjects objects) {
    this.session = session;
    this.values = values;
    this.objects = objects;
  }

  static boolean isTooOld(SQLException failure) {
    return TOO_OLD.contains(failure.getErrorCode());
  }

  /** Fills the record's images in. Returns false if the source no longer has the values. */
  boolean complete(CapturedTable table, ConnectorRecord change) {
    try {
      for (CapturedTable.Field field : table.fields()) {
        if (field.notNull() && field.isLogged()) {
          fillInDefault(table, field.column(), change);
        }
      }
      if (change.kind() == ConnectorRecord.Kind.UPDATE) {
        nullableWithDefault(table).stream()
            .filter(column -> isNull(change.before(), column) && isNull(change.after(), column))
            .forEach(column -> change.after().put(column, Change.UNLOGGED));
      }
      if (change.after().containsValue(Change.UNLOGGED)) {
        readUnlogged(table, change);
      }
      return true;
    } catch (PastIsGone gone) {
      return false;
    }
  }

  /**
   * Oracle does not write the default of a new column into the rows, and their redo has NULL for
   * it.
   */
  private void fillInDefault(CapturedTable table, Column column, ConnectorRecord change)
      throws PastIsGone {
    String name = column.name();
    boolean before = isNull(change.before(), name);
    if (!before && !isNull(change.after(), name)) {
      return;
    }
    List<Object> id = List.of(table.id(), name);
    String value = before ? firstDefaults.get(id) : null;
    // Its constraint may have been dropped by name, which is not followed.
    if (nullableToday.contains(id)
        || (value == null
            && objects.columnsToday(table).stream()
                .anyMatch(today -> today.name().equals(name) && today.nullable()))) {
      nullableToday.add(id);
      if (before && isNull(change.after(), name)) {
        change.after().put(name, Change.UNLOGGED);
      }
      return;
    }
    if (value == null && before) {
      value =
          read(
                  table,
                  List.of(column),
                  change,
                  RedoRecords.commitOf(change) - 1,
                  change.before(),
                  true)
              .map(row -> row.get(name))
              .orElse(null);
    }
    if (value == null) {
      throw refused(
          table,
          change,
          "the redo has NULL for its column " + TableName.readable(name) + ", which is NOT NULL");
    }
    firstDefaults.put(id, value);
    change.before().put(name, value);
    if (isNull(change.after(), name)) {
      change.after().put(name, value);
    }
  }

  /** A hidden column before them tells a row's own NULL from the default. The redo may not. */
  private List<String> nullableWithDefault(CapturedTable table) {
    return nullableWithDefault.computeIfAbsent(
        table.id(),
        id -> {
          List<String> later =
              table.fields().stream()
                  .dropWhile(field -> !RedoDdl.marksDefaults(field))
                  .filter(field -> field.isLogged() && !field.notNull())
                  .map(CapturedTable.Field::name)
                  .toList();
          return later.isEmpty()
              ? later
              : objects.columnsToday(table).stream()
                  .filter(RedoObjects.Stored::hasDefault)
                  .map(RedoObjects.Stored::name)
                  .filter(later::contains)
                  .toList();
        });
  }

  private void readUnlogged(CapturedTable table, ConnectorRecord change) throws PastIsGone {
    Map<String, @Nullable String> after = change.after();
    List<CapturedTable.Field> lacking =
        table.fields().stream()
            .filter(field -> Change.UNLOGGED.equals(after.get(field.name())))
            .toList();
    Optional<Map<String, @Nullable String>> found =
        read(
            table,
            lacking.stream().map(CapturedTable.Field::column).toList(),
            change,
            RedoRecords.commitOf(change),
            after,
            table.key().isEmpty());
    if (found.isPresent()) {
      after.putAll(found.get());
      return;
    } else if (!RedoRecords.originOf(change).mayHaveLeft()) {
      throw refused(
          table,
          change,
          "the redo lacks a value of the row, and the table does not show the row as of that commit");
    }
    // A later change of this transaction deletes the row, or brings its values under another key.
    for (CapturedTable.Field field : lacking) {
      if (change.before().containsKey(field.name())) {
        after.put(field.name(), change.before().get(field.name()));
      } else if (change.kind() == ConnectorRecord.Kind.INSERT) {
        after.put(field.name(), field.notNull() ? RedoValues.known(standIn(field.column())) : null);
      } else {
        after.remove(field.name());
      }
    }
  }

  private static String standIn(Column column) throws PastIsGone {
    return switch (column.type().kind()) {
      case BYTES -> "\\x00";
      case JSON -> "{}";
      case TEXT -> column.typeName().equals("xmltype") ? "<a/>" : " ";
      default -> throw new PastIsGone();
    };
  }

  private Optional<Map<String, @Nullable String>> read(
      CapturedTable table,
      List<Column> columns,
      ConnectorRecord change,
      long scn,
      Map<String, @Nullable String> image,
      boolean byRowId)
      throws PastIsGone {
    Vendor vendor = session.vendor();
    List<Object> parameters = new ArrayList<>(List.of(scn));
    List<String> conditions = new ArrayList<>();
    String rowId = RedoRecords.originOf(change).rowId();
    if (table.key().isEmpty() || (byRowId && !rowId.isEmpty())) {
      conditions.add("rowid = chartorowid(?)");
      parameters.add(rowId);
    } else {
      for (Column part :
          table.columns().stream().filter(column -> table.key().contains(column.name())).toList()) {
        String plain = image.get(part.name());
        if (plain == null) {
          return Optional.empty();
        }
        conditions.add(vendor.quote(part.name()) + " = " + place(part));
        parameters.add(bound(part, plain));
      }
    }
    // A LOB's length comes first, so that one which no node could hold is not fetched.
    List<String> selected =
        new ArrayList<>(
            List.of(
                Stream.concat(
                        Stream.of("0"),
                        columns.stream()
                            .filter(column -> column.typeName().endsWith("lob"))
                            .map(
                                column ->
                                    "coalesce(dbms_lob.getlength("
                                        + vendor.quote(column.name())
                                        + "), 0)"))
                    .collect(joining(" + "))));
    columns.forEach(
        column -> selected.add(OracleValues.selected(column, vendor.quote(column.name()))));
    String query =
        "select %s from %s as of scn ? where %s"
            .formatted(
                String.join(", ", selected),
                vendor.quote(nameToday(table, change)),
                String.join(" and ", conditions));
    try {
      return Sql.first(
          session.connection(), query, row -> valuesOf(row, table, columns), parameters.toArray());
    } catch (SQLException e) {
      if (isTooOld(e) || ALTERED.contains(e.getErrorCode())) {
        throw new PastIsGone();
      }
      throw session.fault(e);
    }
  }

  private static Map<String, @Nullable String> valuesOf(
      ResultSet row, CapturedTable table, List<Column> columns) throws SQLException {
    if (row.getLong(1) > RowLimit.BYTES) {
      throw RowLimit.exceededBy(table.name().toString());
    }
    Map<String, @Nullable String> found = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      String text = OracleValues.read(row, i + 2, columns.get(i));
      found.put(columns.get(i).name(), text == null ? null : RedoValues.known(text));
    }
    return found;
  }

  /** Another table may have its name by now. */
  private TableName nameToday(CapturedTable table, ConnectorRecord change) throws PastIsGone {
    if (namesOfCommit != RedoRecords.commitOf(change)) {
      namesOfCommit = RedoRecords.commitOf(change);
      names.clear();
    }
    return names
        .computeIfAbsent(table.id(), id -> objects.nameToday(table))
        .orElseThrow(PastIsGone::new);
  }

  /** In the column's own type, so that its index is used. */
  private static String place(Column part) {
    return switch (part.type().kind()) {
      case TIMESTAMP -> part.typeName().equals("date") ? "cast(? as date)" : "?";
      case CHAR, TEXT -> part.typeName().startsWith("n") ? "unistr(?)" : "?";
      default -> "?";
    };
  }

  private Object bound(Column column, String plain) {
    String text = values.text(column, plain);
    return switch (column.type().kind()) {
      case DECIMAL -> new BigDecimal(text);
      case FLOAT32 -> Float.valueOf(text);
      case FLOAT64 -> Double.valueOf(text);
      case BYTES -> HexFormat.of().parseHex(text, 2, text.length());
      case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T'));
      case INSTANT -> OffsetDateTime.parse(text.replace(' ', 'T'));
      default ->
          column.typeName().startsWith("n")
              ? text.chars()
                  .mapToObj(c -> "\\" + HexFormat.of().toHexDigits((char) c))
                  .collect(joining())
              : text;
    };
  }

  private static boolean isNull(Map<String, @Nullable String> image, String column) {
    return image.get(column) == null && image.containsKey(column);
  }

  private static Fault refused(CapturedTable table, ConnectorRecord change, String reason) {
    return new Fault(
        Code.SOURCE_TABLE_REFUSED,
        "A change of %s that committed at SCN %s cannot be carried: %s."
            .formatted(table.name(), RedoRecords.commitOf(change), reason),
        table.howToReload());
  }
}

package io.strait.node.connector.mysql.capture.rows;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.mysql.capture.binlog.ByteCursor;
import io.strait.node.connector.mysql.capture.ddl.BaseType;
import io.strait.node.connector.mysql.capture.ddl.ColumnType;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Row;

/** Turns the rows of a query, made in UTC, into the same text as {@link RowEvents} gives. */
public final class QueriedRows {
  private final SourceTable table;
  private final Encodings.Encoding[] forms;
  private final boolean[] converted;
  private final TextRow row;

  public QueriedRows(SourceTable table, Encodings encodings) {
    this.table = table;
    row = new TextRow(table);
    converted = new boolean[table.columns().size()];
    for (int i = 0; i < converted.length; i++) {
      converted[i] = isConverted(table.columns().get(i).type());
    }
    forms =
        table.columns().stream()
            .map(column -> form(column.type(), encodings))
            .toArray(Encodings.Encoding[]::new);
  }

  /** What to select. Arithmetic strips ZEROFILL, and shows all of a FLOAT's digits. */
  public String selectList(Vendor vendor) {
    return table.columns().stream()
        .map(
            column -> {
              String name = vendor.quote(column.name());
              return switch (column.type().base()) {
                case FLOAT, DOUBLE -> name + " * 1e0";
                case BIT, YEAR -> "cast(" + name + " as unsigned)";
                default ->
                    isConverted(column.type())
                        ? "convert(" + name + " using binary), " + name + " is null"
                        : column.type().zerofill() ? name + " + 0" : name;
              };
            })
        .collect(joining(", "));
  }

  public Row decode(byte[] packet) {
    ByteCursor in = new ByteCursor(packet, 0, packet.length);
    for (int column = 0; column < forms.length; column++) {
      int length = in.packed();
      int from = in.take(Math.max(0, length));
      boolean isNull = converted[column] ? packet[in.take(2) + 1] == '1' : length < 0;
      if (isNull) {
        row.nothing();
        continue;
      }
      try {
        row.begin();
        if (length < 0) {
          throw new Inexact("a value above the server's max_allowed_packet");
        }
        forms[column].write(packet, from, length, row);
        row.end();
      } catch (Inexact value) {
        throw value.in(table, column, row.keySoFar(column));
      }
    }
    return row.take();
  }

  /**
   * Such text is asked for as it is stored, since the server would put a ? for a character that it
   * cannot convert. A function gives NULL for a value that is too long, so that is asked apart.
   */
  private static boolean isConverted(ColumnType type) {
    return !type.collation().isEmpty() && !type.charset().startsWith("utf8");
  }

  private static Encodings.Encoding form(ColumnType type, Encodings encodings) {
    return switch (type.base()) {
      case FLOAT ->
          (bytes, from, length, row) ->
              Texts.floating(Float.toString((float) number(bytes, from, length)), row);
      case DOUBLE ->
          (bytes, from, length, row) ->
              Texts.floating(Double.toString(number(bytes, from, length)), row);
      case TIME, DATETIME, TIMESTAMP ->
          (bytes, from, length, row) -> {
            row.put(bytes, from, length);
            if (type.scale() > 0) {
              row.trimFraction();
            }
            if (type.base() == BaseType.TIMESTAMP) {
              PackedValues.utc(row);
            }
          };
      default ->
          type.dataType().kind() == DataType.Kind.BYTES
              ? Texts::bytes
              : encodings.of(type.charset());
    };
  }

  private static double number(byte[] bytes, int from, int length) {
    return Double.parseDouble(new String(bytes, from, length, US_ASCII));
  }
}

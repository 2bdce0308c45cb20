package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.Texts;
import io.strait.node.spi.value.Offsets;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values of tables and of change tables, read the same way. */
final class SqlServerValues {
  private static final int DATETIMEOFFSET = -155;

  /** The driver's code pages lack characters that the server's have, such as 81 and 9D in 1252. */
  private static final Pattern AS_UNICODE = Pattern.compile("(char|varchar|text|xml)\\b.*");

  private static final Pattern AS_STORED = Pattern.compile("hierarchyid|geography|geometry");

  /** A cast has no length, since a change table's column can be widened while it is read. */
  static String selected(Column column, String quoted) {
    if (AS_UNICODE.matcher(column.typeName()).matches()) {
      return "cast(" + quoted + " as nvarchar(max))";
    }
    return AS_STORED.matcher(column.typeName()).matches()
        ? "cast(" + quoted + " as varbinary(max))"
        : quoted;
  }

  /**
   * The driver's {@code java.sql} times would pass through the node's zone and a mixed calendar.
   */
  static @Nullable String read(ResultSet row, int index) throws SQLException {
    Object value =
        switch (row.getMetaData().getColumnType(index)) {
          case Types.DATE -> row.getObject(index, LocalDate.class);
          case Types.TIME -> row.getObject(index, LocalTime.class);
          case Types.TIMESTAMP -> row.getObject(index, LocalDateTime.class);
          case DATETIMEOFFSET -> row.getObject(index, OffsetDateTime.class);
          default -> row.getObject(index);
        };
    if (value instanceof OffsetDateTime instant) {
      return Offsets.text(instant);
    }
    return value == null ? null : Texts.of(value);
  }

  static String text(Column column, String plain) {
    return column.type().kind() == DataType.Kind.UUID ? plain.toLowerCase(Locale.ROOT) : plain;
  }

  private SqlServerValues() {}
}

package io.strait.node.connector.jdbc.apply;

import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.value.Images;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the statement of a SQLEXEC. */
final class UserQuery {
  /** The numbers of Oracle's and Microsoft's drivers for their own types. */
  private static final int ORACLE_ZONED = -101;

  private static final int ORACLE_FLOAT = 100;
  private static final int ORACLE_DOUBLE = 101;
  private static final int MICROSOFT_ZONED = -155;

  static Optional<RowTarget.Found> firstRow(
      Connection open, String query, List<@Nullable String> values) throws SQLException {
    try (PreparedStatement statement = open.prepareStatement(query)) {
      for (int i = 0; i < values.size(); i++) {
        statement.setString(i + 1, values.get(i));
      }
      // A limit on the rows would, on SQL Server, also limit those that a procedure changes.
      statement.setFetchSize(1);
      if (!statement.execute()) {
        return Optional.empty();
      }
      ResultSet result = statement.getResultSet();
      if (!result.next()) {
        return Optional.empty();
      }
      ResultSetMetaData about = result.getMetaData();
      List<Column> columns = new ArrayList<>();
      List<@Nullable String> texts = new ArrayList<>();
      for (int i = 1; i <= about.getColumnCount(); i++) {
        Kind kind = kindOf(about.getColumnType(i));
        columns.add(Column.computed(about.getColumnLabel(i), DataType.of(kind), false));
        texts.add(text(result, i, kind));
      }
      return Optional.of(new RowTarget.Found(columns, Images.row(texts)));
    }
  }

  static Kind kindOf(int type) {
    return switch (type) {
      case Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.DECIMAL,
          Types.NUMERIC ->
          Kind.DECIMAL;
      case Types.REAL, Types.FLOAT, Types.DOUBLE, ORACLE_FLOAT, ORACLE_DOUBLE -> Kind.FLOAT64;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BYTES;
      case Types.BIT, Types.BOOLEAN -> Kind.BOOLEAN;
      case Types.DATE -> Kind.DATE;
      case Types.TIMESTAMP -> Kind.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE, ORACLE_ZONED, MICROSOFT_ZONED -> Kind.INSTANT;
      default -> Kind.TEXT;
    };
  }

  private static @Nullable String text(ResultSet row, int column, Kind kind) throws SQLException {
    Object value =
        switch (kind) {
          case DECIMAL -> row.getBigDecimal(column);
          case BYTES -> row.getBytes(column);
          case BOOLEAN -> row.getBoolean(column) ? "t" : "f";
          case TIMESTAMP -> row.getObject(column, LocalDateTime.class);
          case INSTANT -> row.getObject(column, OffsetDateTime.class);
          default -> row.getString(column);
        };
    return value == null || row.wasNull() ? null : text(value);
  }

  static String text(Object value) {
    if (value instanceof java.math.BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof LocalDateTime moment) {
      return wallClock(moment);
    } else if (value instanceof OffsetDateTime moment) {
      return wallClock(LocalDateTime.ofInstant(moment.toInstant(), ZoneOffset.UTC)) + "+00";
    }
    return value.toString();
  }

  private static String wallClock(LocalDateTime moment) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' ');
  }

  private UserQuery() {}
}

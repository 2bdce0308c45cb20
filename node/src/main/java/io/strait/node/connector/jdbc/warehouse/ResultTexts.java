package io.strait.node.connector.jdbc.warehouse;

import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a query's result in the text forms that all engines share, a bounded part at a time. */
public final class ResultTexts {
  public static final int FIRST_FETCH = 8;
  private static final int LARGEST_FETCH = 1000;
  private static final long FETCHED_CHARACTERS = 4 << 20;

  /** Oracle's and SQL Server's own numbers for types. */
  private static final Set<Integer> ZONED = Set.of(Types.TIMESTAMP_WITH_TIMEZONE, -101, -102, -155);

  private static final int BINARY_FLOAT = 100;
  private static final int BINARY_DOUBLE = 101;

  /** Gives null for NULL. Columns count from 1. */
  public interface Reader {
    @Nullable String read(ResultSet row, int index) throws SQLException;
  }

  private final List<Warehouse.Output> outputs;
  private final List<Kind> kinds;

  /** {@code known} gives the kind of a column whose JDBC type would mislead. */
  public ResultTexts(
      List<Warehouse.Output> outputs, Function<Warehouse.Output, Optional<Kind>> known) {
    this.outputs = outputs;
    kinds =
        outputs.stream().map(output -> known.apply(output).orElseGet(() -> kind(output))).toList();
  }

  public Column column(int index) {
    return Storage.of(DataType.of(kinds.get(index)), Types.OTHER)
        .asSource(outputs.get(index).name());
  }

  public void forEach(ResultSet rows, Reader reader, Consumer<List<@Nullable String>> taker)
      throws SQLException {
    long widest = 0;
    while (rows.next()) {
      List<@Nullable String> values = new ArrayList<>(kinds.size());
      long width = 1;
      for (int i = 1; i <= kinds.size(); i++) {
        String value = reader.read(rows, i);
        values.add(value);
        width += value == null ? 0 : value.length();
      }
      if (width > widest) {
        widest = width;
        rows.setFetchSize((int) Math.max(1, Math.min(LARGEST_FETCH, FETCHED_CHARACTERS / widest)));
      }
      taker.accept(values);
    }
  }

  public @Nullable String text(ResultSet row, int index) throws SQLException {
    String text =
        switch (kinds.get(index - 1)) {
          case BYTES -> {
            byte[] bytes = row.getBytes(index);
            yield bytes == null ? null : "\\x" + HexFormat.of().formatHex(bytes);
          }
          case BOOLEAN -> row.getBoolean(index) ? "1" : "0";
          case FLOAT32 -> Float.toString((float) row.getDouble(index));
          case INSTANT -> {
            OffsetDateTime moment = row.getObject(index, OffsetDateTime.class);
            yield moment == null
                ? null
                : moment
                        .withOffsetSameInstant(java.time.ZoneOffset.UTC)
                        .format(java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME)
                        .replace('T', ' ')
                    + "+00";
          }
          default -> row.getString(index);
        };
    return row.wasNull() ? null : text;
  }

  private static Kind kind(Warehouse.Output output) {
    String name = output.typeName().toLowerCase(Locale.ROOT);

    if (ZONED.contains(output.type()) || name.equals("timestamptz")) {
      return Kind.INSTANT;
    } else if (name.equals("uuid") || name.equals("uniqueidentifier")) {
      return Kind.UUID;
    }
    return switch (output.type()) {
      case Types.BIT, Types.BOOLEAN -> Kind.BOOLEAN;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Kind.INT64;
      case Types.NUMERIC, Types.DECIMAL -> Kind.DECIMAL;
      case Types.REAL, BINARY_FLOAT -> Kind.FLOAT32;
      case Types.FLOAT, Types.DOUBLE, BINARY_DOUBLE -> Kind.FLOAT64;
      case Types.CHAR, Types.NCHAR -> Kind.CHAR;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BYTES;
      default -> Kind.TEXT;
    };
  }
}

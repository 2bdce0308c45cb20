package io.strait.node.connector.mysql.capture.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.mysql.capture.ddl.ColumnType;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.persistence.change.Row;
import java.util.HexFormat;
import java.util.Optional;

/** Values of decoded rows as SQL that the stored value is sure to equal, in a session in UTC. */
public final class Literals {
  /** An index holds up to 3,072 bytes, which are twice as many in hexadecimal. */
  private static final int LONGEST = 8 << 10;

  /** Empty for a long value, and for a type that a comparison might convert. */
  public static Optional<String> of(SourceTable table, Row row, int column) {
    int field = row.field(column);
    int length = row.lengthAt(field);
    ColumnType type = table.columns().get(column).type();
    if (length < 0 || length > LONGEST) {
      return Optional.empty();
    }
    int start = field + Integer.BYTES;
    String text = new String(row.data(), start, length, UTF_8);
    return switch (type.base()) {
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL -> Optional.of(text);
      case DATE, DATETIME, TIMESTAMP ->
          Optional.of("'" + text.replace("+00", "") + "'").filter(any -> isRealDay(text));
      case BINARY, VARBINARY -> Optional.of("x'" + text.substring(2) + "'");
      case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT ->
          type.charset().startsWith("utf8") || text.length() == length
              ? Optional.of(
                  "_utf8mb4 x'" + HexFormat.of().formatHex(row.data(), start, start + length) + "'")
              : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static boolean isRealDay(String text) {
    return !text.substring(0, 10).contains("-00");
  }

  private Literals() {}
}

package io.strait.node.connector.mysql.capture.ddl;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.mysql.capture.ddl.BaseType.Family;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.util.List;
import java.util.UUID;

/**
 * A column's type, with nothing left to defaults or synonyms.
 *
 * @param length characters, bytes, bits or digits, or an integer's unusual display width; else 0
 * @param scale the digits after the point, of a number or of the seconds
 * @param collation empty for a type that has none
 */
public record ColumnType(
    BaseType base,
    int length,
    int scale,
    boolean unsigned,
    boolean zerofill,
    List<String> labels,
    String collation) {
  private static final int LONGEST_ADDRESS = 45;

  public static ColumnType of(BaseType base, int length, int scale, boolean unsigned) {
    return new ColumnType(base, length, scale, unsigned, false, List.of(), "");
  }

  /** A text type, which the binary collation turns into its counterpart for bytes. */
  public static ColumnType text(BaseType base, int length, String collation) {
    if (!collation.equals(Dialect.BINARY)) {
      return new ColumnType(base, length, 0, false, false, List.of(), collation);
    }
    BaseType ofBytes =
        base.isLarge()
            ? BaseType.of(Family.BYTES, base.bytes())
            : base == BaseType.CHAR ? BaseType.BINARY : BaseType.VARBINARY;
    return of(ofBytes, length, 0, false);
  }

  public static ColumnType labelled(BaseType base, List<String> labels, String collation) {
    return new ColumnType(base, 0, 0, false, false, labels, collation);
  }

  public String charset() {
    return base == BaseType.JSON ? "utf8mb4" : Dialect.charsetOf(collation);
  }

  /** What creates such a column on the same engine. */
  public String sql() {
    String size =
        base.family() == Family.LABELS
            ? labels.stream().map(ColumnType::literal).collect(joining(","))
            : base.family() == Family.CLOCK
                ? (scale == 0 ? "" : Integer.toString(scale))
                : switch (base) {
                  case DECIMAL, FLOAT, DOUBLE -> length == 0 ? "" : length + "," + scale;
                  case CHAR, VARCHAR, BINARY, VARBINARY -> Integer.toString(length);
                  default -> length == 0 ? "" : Integer.toString(length);
                };
    return base.sql()
        + (size.isEmpty() ? "" : "(" + size + ")")
        + (unsigned ? " unsigned" : "")
        + (zerofill ? " zerofill" : "")
        + (collation.isEmpty() ? "" : " character set " + charset() + " collate " + collation);
  }

  /** CHAR is TEXT, since the server gives its values without their padding. */
  public DataType dataType() {
    return switch (base) {
      case TINYINT, YEAR -> DataType.of(Kind.INT16);
      case SMALLINT -> DataType.of(unsigned ? Kind.INT32 : Kind.INT16);
      case MEDIUMINT -> DataType.of(Kind.INT32);
      case INT -> DataType.of(unsigned ? Kind.INT64 : Kind.INT32);
      case BIGINT -> unsigned ? new DataType(Kind.DECIMAL, 20, 0) : DataType.of(Kind.INT64);
      case BIT -> length == 64 ? new DataType(Kind.DECIMAL, 20, 0) : DataType.of(Kind.INT64);
      case DECIMAL -> new DataType(Kind.DECIMAL, length, scale);
      case FLOAT -> DataType.of(Kind.FLOAT32);
      case DOUBLE -> DataType.of(Kind.FLOAT64);
      case DATE -> DataType.of(Kind.DATE);
      case TIME -> new DataType(Kind.INTERVAL, DataType.UNSIZED, scale);
      case DATETIME -> new DataType(Kind.TIMESTAMP, DataType.UNSIZED, scale);
      case TIMESTAMP -> new DataType(Kind.INSTANT, DataType.UNSIZED, scale);
      case CHAR, VARCHAR -> sized(Kind.TEXT, length);
      case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT -> DataType.of(Kind.TEXT);
      case ENUM -> sized(Kind.TEXT, labels.stream().mapToInt(String::length).max().orElse(0));
      case SET -> sized(Kind.TEXT, String.join(",", labels).length());
      case INET4, INET6 -> sized(Kind.TEXT, LONGEST_ADDRESS);
      case JSON -> DataType.of(Kind.JSON);
      case UUID -> DataType.of(Kind.UUID);
      case BINARY, VARBINARY -> sized(Kind.BYTES, length);
      case TINYBLOB,
          BLOB,
          MEDIUMBLOB,
          LONGBLOB,
          VECTOR,
          GEOMETRY,
          POINT,
          LINESTRING,
          POLYGON,
          MULTIPOINT,
          MULTILINESTRING,
          MULTIPOLYGON,
          GEOMETRYCOLLECTION ->
          DataType.of(Kind.BYTES);
    };
  }

  /** Whether a column of this type appears in the log with that one, which tells less. */
  public boolean isLoggedAs(ColumnType logged) {
    return switch (base) {
      case JSON ->
          logged.base == base
              || (logged.base == BaseType.LONGTEXT && logged.charset().equals(charset()));
      case UUID, INET6 -> logged.base == BaseType.BINARY && logged.length == 16;
      case INET4 -> logged.base == BaseType.BINARY && logged.length == 4;
      case VECTOR -> logged.base == base || logged.base == BaseType.VARBINARY;
      case FLOAT, DOUBLE, YEAR -> logged.base == base;
      default ->
          switch (base.family()) {
            case GEOMETRY -> logged.base == BaseType.GEOMETRY;
            case INTEGER -> logged.base == base && logged.unsigned == unsigned;
            default ->
                logged.base == base
                    && logged.length == length
                    && logged.scale == scale
                    && logged.labels.size() == labels.size()
                    && logged.charset().equals(charset());
          };
    };
  }

  /** Whether a change from that type to this one surely leaves every value as it was. */
  boolean keepsValuesOf(ColumnType was) {
    if (equals(was) || (base.family() != was.base.family())) {
      return equals(was);
    }
    boolean keepsCharacters = charset().equals(was.charset()) || charset().equals("utf8mb4");
    return switch (base.family()) {
      case INTEGER ->
          unsigned == was.unsigned
              ? base.bytes() >= was.base.bytes()
              : !unsigned && base.bytes() > was.base.bytes();
      case CLOCK -> base == was.base && scale >= was.scale;
      case TEXT ->
          keepsCharacters && (base != BaseType.CHAR || was.base == base) && hasRoomFor(was);
      case BYTES -> base != BaseType.BINARY && hasRoomFor(was);
      case LABELS ->
          base == was.base
              && keepsCharacters
              && labels.stream().filter(was.labels::contains).toList().equals(was.labels);
      case GEOMETRY -> base == BaseType.GEOMETRY;
      case OTHER ->
          base == BaseType.DECIMAL
              && was.base == base
              && (was.unsigned || !unsigned)
              && scale >= was.scale
              && length - scale >= was.length - was.scale;
    };
  }

  private boolean hasRoomFor(ColumnType was) {
    if (!base.isLarge()) {
      return !was.base.isLarge() && length >= was.length;
    }
    boolean sameBytes = charset().equals(was.charset()) || was.charset().equals("utf8mb3");
    return was.base.isLarge()
        ? base.bytes() >= was.base.bytes() + (sameBytes ? 0 : 1)
        : base.mostBytes() >= Math.min(4L * was.length, sameBytes ? 0xFFFF : Long.MAX_VALUE);
  }

  private static DataType sized(Kind kind, int size) {
    return new DataType(kind, Math.max(1, size), DataType.UNSIZED);
  }

  static String literal(String label) {
    return "'" + label.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
  }
}

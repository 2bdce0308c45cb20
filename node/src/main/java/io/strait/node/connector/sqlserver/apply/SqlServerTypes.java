package io.strait.node.connector.sqlserver.apply;

import io.strait.node.connector.jdbc.types.Moments;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.NewType;
import io.strait.node.connector.jdbc.types.Sizes;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.connector.jdbc.types.TypeTable;
import io.strait.node.connector.sqlserver.session.SqlServerVendor;
import io.strait.node.spi.value.Span;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.trail.Room;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Types;
import java.util.UUID;

/** SQL Server's types as a target: those that it creates, and how each takes values. */
public final class SqlServerTypes implements TypeTable {
  private static final String EXACT = " collate Latin1_General_100_BIN2";
  private static final int INLINE_BYTES = 8000;

  @Override
  public NewType create(Column column, String sourceEngine, Room room) {
    if (sourceEngine.equals(SqlServerVendor.ENGINE) && !column.isComputed()) {
      // Only the server can write a row version.
      return column.typeName().matches("timestamp|rowversion")
          ? NewType.of("binary(8)", 8)
          : NewType.sameAs(column);
    }
    DataType type = column.type();
    int fraction = Sizes.fraction(type);
    return switch (type.kind()) {
      case BOOLEAN -> NewType.of("bit", 1);
      case INT16 -> NewType.of("smallint", 2);
      case INT32 -> NewType.of("int", 4);
      case INT64 -> NewType.of("bigint", 8);
      case DECIMAL ->
          Sizes.decimal(type, 38, 38)
              .map(decimal -> NewType.of(decimal.in("decimal"), 17))
              .orElse(text(DataType.of(Kind.TEXT), room).inPlaceOfNumber());
      case FLOAT32 -> NewType.of("real", 4);
      case FLOAT64 -> NewType.of("float", 8);
      case CHAR, TEXT -> text(type, room);
      case JSON, OTHER -> text(DataType.of(Kind.TEXT), room);
      case BYTES -> bytes(type, room);
      case DATE -> NewType.of("date", 3);
      case TIME -> temporal("time", fraction);
      case TIMESTAMP -> temporal("datetime2", fraction);
      case INSTANT -> temporal("datetimeoffset", fraction);
      case INTERVAL -> NewType.of("varchar(100)", 100);
      case UUID -> NewType.of("uniqueidentifier", 16);
    };
  }

  /** Of a clustered index, less room for the lengths that keep trailing blanks apart. */
  @Override
  public int keyBytes() {
    return 860;
  }

  public Storage storage(NativeColumn column, String sourceEngine) {
    return switch (column.type()) {
      case "bit" -> Storage.of(DataType.of(Kind.BOOLEAN), Types.BIT);
      case "tinyint" -> whole().between(0, 255);
      case "smallint" -> whole().between(Short.MIN_VALUE, Short.MAX_VALUE);
      case "int" -> whole().between(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case "bigint" -> whole();
      // As text: the driver's decimal parameters have 38 digits, so a mix of scales would round.
      case "decimal", "numeric", "money", "smallmoney" ->
          Storage.of(column.as(Kind.DECIMAL), Types.NVARCHAR)
              .where(BigDecimal.class, BigDecimal::toPlainString);
      case "real" -> Storage.of(DataType.of(Kind.FLOAT32), Types.REAL).finite();
      case "float" -> Storage.of(DataType.of(Kind.FLOAT64), Types.DOUBLE).finite();
      case "nchar" -> characters(column, Kind.CHAR, StandardCharsets.UTF_16LE);
      case "nvarchar" -> characters(column, Kind.TEXT, StandardCharsets.UTF_16LE);
      case "char" -> narrow(column, Kind.CHAR);
      case "varchar" -> narrow(column, Kind.TEXT);
      case "text" -> narrow(column, Kind.TEXT).incomparable();
      case "binary" -> Storage.of(column.as(Kind.BYTES), Types.VARBINARY).ofFixedLength();
      case "varbinary" -> Storage.of(column.as(Kind.BYTES), Types.VARBINARY);
      case "image", "timestamp", "geometry", "geography" -> stored().incomparable();
      case "hierarchyid" -> stored().comparedWith("cast(? as hierarchyid)");
      case "date" -> moment(Kind.DATE, 0, "0001-01-01", "9999-12-31");
      case "datetime2" -> moment(Kind.TIMESTAMP, column.scale(), "0001-01-01", "9999-12-31");
      case "datetimeoffset" -> {
        Storage instant = moment(Kind.INSTANT, column.scale(), "0001-01-01", "9999-12-31");
        yield sourceEngine.equals(SqlServerVendor.ENGINE) ? instant.withOffset() : instant;
      }
      case "datetime" ->
          moment(Kind.TIMESTAMP, 3, "1753-01-01", "9999-12-31")
              .refusing(
                  String.class,
                  moment -> moment.matches(".*\\.\\d\\d[^37]"),
                  "it would be rounded to a 300th of a second");
      case "smalldatetime" ->
          moment(Kind.TIMESTAMP, 0, "1900-01-01", "2079-06-06")
              .refusing(
                  String.class,
                  moment -> !moment.endsWith(":00"),
                  "it would be rounded to a minute");
      case "time" ->
          Storage.of(column.as(Kind.TIME), Types.NVARCHAR)
              .where(Span.class, Span::asTimeOfDay)
              .selectedAs("convert(varchar(40), %s, 121)");
      case "uniqueidentifier" -> Storage.of(DataType.of(Kind.UUID), Types.NVARCHAR);
      default ->
          Storage.of(DataType.of(Kind.OTHER), Types.NVARCHAR)
              .selectedAs("cast(%s as nvarchar(max))")
              .incomparable();
    };
  }

  /**
   * Whether {@code =} takes values of this type for equal that differ in blanks or zeros at the
   * end.
   */
  public static boolean pads(String type) {
    return type.matches("(n?varchar|varbinary)\\b.*");
  }

  /** A character takes up to two UTF-16 units. */
  private static NewType text(DataType type, Room room) {
    if (Sizes.isAtMost(type, (room.isBounded() ? room.keyBytes() : INLINE_BYTES) / 4)) {
      return NewType.of("nvarchar(" + type.size() * 2 + ")" + EXACT, type.size() * 4);
    }
    int units = room.keyBytes() / 2;
    return room.isBounded()
        ? NewType.of("nvarchar(" + units + ")" + EXACT, units * 2)
            .boundedByKey(units, "UTF-16 unit")
        : NewType.of("nvarchar(max)" + EXACT, NewType.UNBOUNDED);
  }

  private static NewType bytes(DataType type, Room room) {
    int most = room.isBounded() ? room.keyBytes() : INLINE_BYTES;
    if (Sizes.isAtMost(type, most)) {
      return NewType.of("varbinary(" + type.size() + ")", type.size());
    }
    return room.isBounded()
        ? NewType.of("varbinary(" + most + ")", most).boundedByKey(most, "byte")
        : NewType.of("varbinary(max)", NewType.UNBOUNDED);
  }

  private static NewType temporal(String type, int fraction) {
    return fraction > 7
        ? NewType.of("varchar(40)", 40).inPlaceOfTime()
        : NewType.of(type + "(" + fraction + ")", 10);
  }

  private static Storage whole() {
    return Storage.of(DataType.of(Kind.INT64), Types.BIGINT);
  }

  private static Storage stored() {
    return Storage.of(DataType.of(Kind.BYTES), Types.VARBINARY)
        .selectedAs("cast(%s as varbinary(max))");
  }

  private static Storage characters(NativeColumn column, Kind kind, Charset charset) {
    return Storage.of(column.as(kind), Types.NVARCHAR).encoded(charset, column.bytes());
  }

  /**
   * The server replaces a character that the code page lacks, and scans a narrow column that is
   * compared with Unicode.
   */
  private static Storage narrow(NativeColumn column, Kind kind) {
    String page =
        switch (column.charset()) {
          case "65001" -> "UTF-8";
          case "437", "850" -> "IBM" + column.charset();
          case "874", "932", "936", "949", "950" -> "MS" + column.charset();
          default -> "windows-" + column.charset();
        };
    return characters(
            column,
            kind,
            Charset.isSupported(page) ? Charset.forName(page) : StandardCharsets.US_ASCII)
        // The driver's code pages lack characters that the server's have.
        .selectedAs("cast(%s as nvarchar(max))")
        .comparedWith(
            "cast(? collate %s as varchar(%s))"
                .formatted(column.collation(), column.bytes() > 0 ? column.bytes() : "max"));
  }

  /** Sent as text, which the session reads as year, month and day, and as UTC. */
  private static Storage moment(Kind kind, int scale, String first, String last) {
    return Storage.of(new DataType(kind, DataType.UNSIZED, scale), Types.NVARCHAR)
        .where(String.class, moment -> Moments.realDay(moment, first, last))
        .selectedAs("convert(varchar(40), %s, 121)");
  }
}

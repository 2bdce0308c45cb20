package io.strait.node.connector.oracle.apply;

import io.strait.node.connector.jdbc.types.Moments;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.NewType;
import io.strait.node.connector.jdbc.types.Sizes;
import io.strait.node.connector.jdbc.types.SourceTraits;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.connector.jdbc.types.TypeTable;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.value.Span;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.trail.Room;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Types;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Oracle's types as a target: those that it creates, and how each takes values. */
public final class OracleTypes implements TypeTable {
  /**
   * Dates and the other scalars that JSON's text lacks become objects, which read back as they
   * were.
   */
  public static final String JSON_AS_TEXT = "json_serialize(%s returning clob extended)";

  public static final String XML_AS_TEXT = "xmlserialize(content %s as clob no indent)";

  /** Without extended string sizes. */
  private static final int VARCHAR_BYTES = 4000;

  private static final int RAW_BYTES = 2000;
  private static final int DECLARED_DIGITS = 38;

  /** In 20 pairs, which are counted from the point. */
  private static final int STORED_DIGITS = 40;

  private static final String SECONDS = "YYYY-MM-DD HH24:MI:SS";

  private final String charset;

  /** {@code charset} is the database's NLS_CHARACTERSET. */
  public OracleTypes(String charset) {
    this.charset = charset;
  }

  @Override
  public NewType create(Column column, String sourceEngine, Room room) {
    if (sourceEngine.equals(OracleVendor.ENGINE) && !column.isComputed()) {
      return NewType.sameAs(column);
    }
    DataType type = column.type();
    int fraction = Sizes.fraction(type);
    return switch (type.kind()) {
      case BOOLEAN -> NewType.of("number(1)", 22);
      case INT16 -> NewType.of("number(5)", 22);
      case INT32 -> NewType.of("number(10)", 22);
      case INT64 -> NewType.of("number(19)", 22);
      case DECIMAL ->
          Sizes.decimal(type, 38, 38)
              .map(decimal -> NewType.of(decimal.in("number"), 22))
              .orElse(
                  type.size() == DataType.UNSIZED || type.scale() == DataType.UNSIZED
                      ? NewType.of("number", 22)
                          .but("holds 38 digits; a value with more will stop the replicat")
                      : ascii(type.size() + Math.abs(type.scale()) + 3).inPlaceOfNumber());
      case FLOAT32 -> NewType.of("binary_float", 4);
      case FLOAT64 -> NewType.of("binary_double", 8);
      case CHAR, TEXT -> text(type, room);
      case JSON, OTHER -> text(DataType.of(Kind.TEXT), room);
      case BYTES -> bytes(type, room);
      case DATE -> NewType.of("date", 7);
      case TIME -> NewType.of("interval day(1) to second(" + fraction + ")", 11);
      case TIMESTAMP -> NewType.of("timestamp(" + fraction + ")", 11);
      // No key can have a column with a time zone.
      case INSTANT ->
          room.isBounded()
              ? NewType.of("timestamp(" + fraction + ")", 11)
              : NewType.of("timestamp(" + fraction + ") with time zone", NewType.UNBOUNDED);
      case INTERVAL ->
          SourceTraits.hasShortIntervals(sourceEngine)
              ? NewType.of("interval day(2) to second(" + fraction + ")", 11)
              : ascii(100);
      case UUID -> ascii(36);
    };
  }

  /** With blocks of 8 KiB, less what the columns' lengths and the row's address take. */
  @Override
  public int keyBytes() {
    return 6300;
  }

  public Storage storage(NativeColumn column, String sourceEngine) {
    String type = column.type().replaceAll("\\(\\d+\\)", "");
    return switch (type) {
      case "number" ->
          number(
              column.size() != DataType.UNSIZED
                  ? column.size()
                  : column.scale() == DataType.UNSIZED ? STORED_DIGITS : DECLARED_DIGITS,
              column.scale());
      case "float" -> number((int) Math.ceil(column.size() * 0.30103), DataType.UNSIZED);
      case "binary_float" -> Storage.of(DataType.of(Kind.FLOAT32), Types.REAL).withOneZero();
      case "binary_double" -> Storage.of(DataType.of(Kind.FLOAT64), Types.DOUBLE).withOneZero();
      case "boolean" -> Storage.of(DataType.of(Kind.BOOLEAN), Types.BOOLEAN);
      case "char", "nchar" ->
          characters(column, Kind.CHAR, type.equals("char") ? Types.VARCHAR : Types.NVARCHAR)
              .where(String.class, text -> text.isEmpty() ? " " : text)
              .comparedWith("cast(? as " + column.declared() + ")");
      case "varchar2", "nvarchar2" ->
          characters(column, Kind.TEXT, type.equals("varchar2") ? Types.VARCHAR : Types.NVARCHAR)
              .refusing(
                  String.class, String::isEmpty, "Oracle would turn the empty string into NULL");
      case "clob" -> characters(column, Kind.TEXT, Types.CLOB).incomparable();
      case "nclob" -> characters(column, Kind.TEXT, Types.NCLOB).incomparable();
      case "raw" ->
          Storage.of(new DataType(Kind.BYTES, column.bytes(), DataType.UNSIZED), Types.VARBINARY)
              .refusing(
                  ByteBuffer.class,
                  bytes -> !bytes.hasRemaining(),
                  "Oracle would turn the empty value into NULL");
      case "blob" -> Storage.of(DataType.of(Kind.BYTES), Types.BLOB).incomparable();
      case "date" -> moment(Kind.TIMESTAMP, 0).selectedAs("to_char(%s, '" + SECONDS + "')");
      case "timestamp" -> moment(Kind.TIMESTAMP, column.scale());
      case "timestamp with local time zone" -> moment(Kind.INSTANT, column.scale());
      case "timestamp with time zone" ->
          zoned(column.scale(), sourceEngine.equals(OracleVendor.ENGINE));
      case "interval day to second" ->
          Storage.of(column.as(Kind.INTERVAL), Types.VARCHAR)
              .where(Span.class, Span::asDays)
              .selectedAs("to_char(%s)");
      case "interval year to month" ->
          Storage.of(column.as(Kind.INTERVAL), Types.VARCHAR)
              .where(Span.class, Span::asYears)
              .selectedAs("to_char(%s)");
      case "json" ->
          Storage.of(DataType.of(Kind.JSON), Types.CLOB)
              .selectedAs(JSON_AS_TEXT)
              .writtenAs(sourceEngine.equals(OracleVendor.ENGINE) ? "json(? extended)" : "?")
              .incomparable();
      case "xmltype" ->
          Storage.of(DataType.of(Kind.TEXT), Types.CLOB)
              .selectedAs(XML_AS_TEXT)
              .writtenAs("xmlparse(document ?)")
              .incomparable();
      case "long" ->
          Storage.of(DataType.of(Kind.TEXT), Types.LONGVARCHAR)
              .encoded(charsetOf(charset), DataType.UNSIZED)
              .refusing(
                  String.class, String::isEmpty, "Oracle would turn the empty string into NULL")
              .incomparable();
      case "long raw" ->
          Storage.of(DataType.of(Kind.BYTES), Types.LONGVARBINARY)
              .refusing(
                  ByteBuffer.class,
                  bytes -> !bytes.hasRemaining(),
                  "Oracle would turn the empty value into NULL")
              .incomparable();
      default ->
          Storage.of(DataType.of(Kind.OTHER), Types.VARCHAR)
              .refusing(
                  String.class, String::isEmpty, "Oracle would turn the empty string into NULL")
              .incomparable();
    };
  }

  private boolean holdsAllCharacters() {
    return charset.equals("AL32UTF8");
  }

  /** A character takes up to four bytes, in the database's UTF-8 as in the national UTF-16. */
  private NewType text(DataType type, Room room) {
    int most = Math.min(room.isBounded() ? room.keyBytes() : VARCHAR_BYTES, VARCHAR_BYTES) / 4;
    boolean fits = Sizes.isAtMost(type, most);
    if (!fits && !room.isBounded()) {
      return NewType.of(holdsAllCharacters() ? "clob" : "nclob", NewType.UNBOUNDED);
    }
    int size = fits ? type.size() : most;
    boolean padded = type.kind() == Kind.CHAR && size * 4 <= RAW_BYTES;
    NewType text =
        NewType.of(
            holdsAllCharacters()
                ? (padded ? "char(" : "varchar2(") + size + " char)"
                : "nvarchar2(" + size * 2 + ")",
            size * 4);
    if (!fits) {
      return text.boundedByKey(size, "character");
    }
    return padded && holdsAllCharacters()
        ? text
        : text.but("cannot hold the empty string, which will stop the replicat");
  }

  private static NewType bytes(DataType type, Room room) {
    int most = Math.min(room.isBounded() ? room.keyBytes() : RAW_BYTES, RAW_BYTES);
    if (Sizes.isAtMost(type, most)) {
      return NewType.of("raw(" + type.size() + ")", type.size());
    }
    return room.isBounded()
        ? NewType.of("raw(" + most + ")", most).boundedByKey(most, "byte")
        : NewType.of("blob", NewType.UNBOUNDED);
  }

  private static NewType ascii(int size) {
    return NewType.of("varchar2(" + size + ")", size);
  }

  private static Storage number(int digits, int scale) {
    return Storage.of(new DataType(Kind.DECIMAL, digits, scale), Types.NUMERIC)
        .refusing(
            BigDecimal.class,
            value -> value.scale() > 130 || value.precision() - value.scale() > 126,
            "it is out of range")
        .refusing(
            BigDecimal.class,
            value -> value.precision() + Math.floorMod(value.scale(), 2) > STORED_DIGITS,
            "it would be rounded");
  }

  /** The driver replaces a character that the column's set lacks. */
  private static Storage characters(NativeColumn column, Kind kind, int sqlType) {
    return Storage.of(column.as(kind), sqlType)
        .encoded(charsetOf(column.charset()), column.bytes());
  }

  /** Of a character set that is not known here, only ASCII is trusted. */
  private static Charset charsetOf(String name) {
    Matcher numbered = Pattern.compile("\\w+8(?:MSWIN(\\d+)|ISO8859P(\\d+))").matcher(name);
    String known =
        switch (name) {
          case "AL32UTF8" -> "UTF-8";
          case "UTF8" -> "CESU-8";
          case "AL16UTF16" -> "UTF-16BE";
          case "ZHS16GBK" -> "GBK";
          case "JA16SJIS" -> "Shift_JIS";
          case "JA16EUC" -> "EUC-JP";
          case "KO16MSWIN949" -> "x-windows-949";
          case "ZHT16MSWIN950" -> "x-windows-950";
          default ->
              !numbered.matches()
                  ? "US-ASCII"
                  : numbered.group(1) != null
                      ? "windows-" + numbered.group(1)
                      : "ISO-8859-" + numbered.group(2);
        };
    return Charset.isSupported(known) ? Charset.forName(known) : StandardCharsets.US_ASCII;
  }

  /**
   * The session's formats read the text. Oracle moves the days that the calendar reform left out.
   */
  private static Storage moment(Kind kind, int scale) {
    return Storage.of(new DataType(kind, DataType.UNSIZED, scale), Types.VARCHAR)
        .where(String.class, moment -> Moments.realDay(moment, "0001-01-01", "9999-12-31"))
        .refusing(
            String.class,
            moment -> moment.compareTo("1582-10-05") >= 0 && moment.compareTo("1582-10-15") < 0,
            "Oracle's calendar has no such day")
        .selectedAs("to_char(%s, '" + SECONDS + ".FF9')");
  }

  /** The session's format wants a point after the seconds. */
  private static Storage zoned(int scale, boolean keepsOffset) {
    Storage instant = moment(Kind.INSTANT, scale);
    return (keepsOffset
            ? instant.withOffset().selectedAs("to_char(%s, '" + SECONDS + ".FF9 TZH:TZM')")
            : instant
                .where(String.class, utc -> utc + "+00:00")
                .selectedAs("to_char(%s at time zone '+00:00', '" + SECONDS + ".FF9')"))
        .where(
            String.class,
            text -> text.contains(".") ? text : text.replaceFirst("[+-]..:..$", ".0$0"));
  }
}

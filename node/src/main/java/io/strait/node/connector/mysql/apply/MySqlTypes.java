package io.strait.node.connector.mysql.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.NewType;
import io.strait.node.connector.jdbc.types.Sizes;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.connector.jdbc.types.TypeTable;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.value.Span;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.Collection;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The types of MySQL and MariaDB as a target: those that it creates, and how each takes values. */
public final class MySqlTypes implements TypeTable {
  /** The value of an ENUM that a lax source has given a wrong label. Strict mode refuses it. */
  public static final Object NO_LABEL =
      new Object() {
        @Override
        public String toString() {
          return "";
        }
      };

  /** The JSON parser of some versions reads numbers like these as their neighbours. */
  private static final String HARD_NUMBERS =
      "[0.9187219868413551, 2083.0322947900845, 0.9999999999999999, 3.141592653589793e-200]";

  private static final int LONGEST_VARCHAR = 4000;
  private static final Pattern LABEL = Pattern.compile("'((?:[^'\\\\]|''|\\\\.)*+)'");

  private final boolean mariaDb;
  private final String exactText;

  /** Matches the types and collations that only the other of the two servers has. */
  private final Pattern foreign;

  private final boolean exactJsonParser;

  public MySqlTypes(boolean mariaDb) {
    this(mariaDb, true);
  }

  /** {@code storedJson} gives the text that the server makes of a JSON document. */
  public static MySqlTypes ofMySql(UnaryOperator<String> storedJson) {
    return new MySqlTypes(false, storedJson.apply(HARD_NUMBERS).equals(HARD_NUMBERS));
  }

  private MySqlTypes(boolean mariaDb, boolean exactJsonParser) {
    this.exactJsonParser = exactJsonParser;
    this.mariaDb = mariaDb;
    exactText = " character set utf8mb4 collate utf8mb4_" + (mariaDb ? "nopad_bin" : "0900_bin");
    foreign =
        Pattern.compile(
            mariaDb
                ? " collate \\w+_0900_\\w+$"
                : "^(uuid|inet[46])$| collate \\w+_(uca1400|nopad)_\\w+$");
  }

  @Override
  public NewType create(Column column, String sourceEngine, Room room) {
    if (sourceEngine.equals(MySqlVendor.ENGINE)
        && !column.isComputed()
        && !foreign.matcher(column.typeName()).find()) {
      return NewType.sameAs(column);
    }
    DataType type = column.type();
    int fraction = Sizes.fraction(type);
    return switch (type.kind()) {
      case BOOLEAN -> NewType.of("tinyint(1)", 1);
      case INT16 -> NewType.of("smallint", 2);
      case INT32 -> NewType.of("int", 4);
      case INT64 -> NewType.of("bigint", 8);
      case DECIMAL ->
          Sizes.decimal(type, 65, 30)
              .map(decimal -> NewType.of(decimal.in("decimal"), 30))
              .orElse(longText().inPlaceOfNumber());
      case FLOAT32 -> NewType.of("float", 4);
      case FLOAT64 -> NewType.of("double", 8);
      case CHAR, TEXT ->
          room.crowded() || !Sizes.isAtMost(type, LONGEST_VARCHAR)
              ? longText()
              : type.kind() == Kind.CHAR && type.size() <= 255
                  ? NewType.of(
                      "char(" + type.size() + ") character set utf8mb4 collate utf8mb4_bin",
                      type.size() * 4)
                  : NewType.of("varchar(" + type.size() + ")" + exactText, type.size() * 4);
      case BYTES ->
          room.crowded() || !Sizes.isAtMost(type, LONGEST_VARCHAR)
              ? NewType.of("longblob", NewType.UNBOUNDED)
              : NewType.of("varbinary(" + type.size() + ")", type.size());
      case DATE -> NewType.of("date", 3);
      case TIME ->
          fraction > 6 ? ascii(20).inPlaceOfTime() : NewType.of("time(" + fraction + ")", 6);
      // TIMESTAMP holds only the years 1970 to 2038.
      case TIMESTAMP, INSTANT ->
          fraction > 6 ? ascii(40).inPlaceOfTime() : NewType.of("datetime(" + fraction + ")", 8);
      case INTERVAL -> ascii(100);
      case UUID -> NewType.of("char(36) character set ascii collate ascii_bin", 36);
      // MySQL's JSON rounds large numbers, and MariaDB's refuses deep nesting.
      case JSON, OTHER -> longText();
    };
  }

  @Override
  public int keyBytes() {
    return 3072;
  }

  /** A row has 65,535 bytes, and the short columns, which InnoDB keeps in the page, half a page. */
  @Override
  public boolean isCrowded(Collection<NewType> row) {
    int[] bytes = row.stream().mapToInt(NewType::bytes).toArray();
    return IntStream.of(bytes).map(n -> n == NewType.UNBOUNDED ? 12 : n + 2).sum() > 65_000
        || IntStream.of(bytes).map(n -> n > 255 ? 41 : n + 1).sum() > 7_900;
  }

  public Storage storage(NativeColumn column, String sourceEngine) {
    boolean unsigned = column.declared().contains("unsigned");
    return switch (column.type()) {
      case "tinyint" -> whole(8, unsigned);
      case "smallint" -> whole(16, unsigned);
      case "mediumint" -> whole(24, unsigned);
      case "int" -> whole(32, unsigned);
      case "bigint" -> whole(64, unsigned);
      case "bit" -> whole(column.size(), true).selectedAs("cast(%s as unsigned)");
      case "year" ->
          whole(16, false)
              .refusing(
                  Long.class,
                  year -> year != 0 && (year < 1901 || year > 2155),
                  "it is out of range")
              .selectedAs("%s + 0");
      case "decimal" -> Storage.of(column.as(Kind.DECIMAL), Types.DECIMAL);
      case "float" -> floating(column, Kind.FLOAT32);
      case "double" -> floating(column, Kind.FLOAT64);
      case "char" -> text(column, Kind.CHAR);
      case "varchar", "tinytext", "text", "mediumtext", "longtext" -> text(column, Kind.TEXT);
      case "enum", "set" -> labelled(column, sourceEngine.equals(MySqlVendor.ENGINE));
      case "binary" -> Storage.of(column.as(Kind.BYTES), Types.VARBINARY).ofFixedLength();
      case "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
          Storage.of(column.as(Kind.BYTES), Types.VARBINARY);
      case "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geometrycollection",
          "geomcollection",
          "vector" ->
          Storage.of(DataType.of(Kind.BYTES), Types.VARBINARY).incomparable();
      case "date" -> temporal(column, Kind.DATE);
      case "datetime" -> temporal(column, Kind.TIMESTAMP);
      case "timestamp" -> temporal(column, Kind.INSTANT);
      case "time" -> temporal(column, Kind.INTERVAL).where(Span.class, span -> span.asHours(839));
      case "uuid" -> Storage.of(DataType.of(Kind.UUID), Types.VARCHAR);
      case "json" ->
          Storage.of(DataType.of(Kind.JSON), Types.VARCHAR)
              .where(String.class, text -> new BinaryJson(text, exactJsonParser))
              .incomparable();
      default -> Storage.of(DataType.of(Kind.OTHER), Types.VARCHAR);
    };
  }

  public boolean isMariaDb() {
    return mariaDb;
  }

  private NewType longText() {
    return NewType.of("longtext" + exactText, NewType.UNBOUNDED);
  }

  private static NewType ascii(int size) {
    return NewType.of("varchar(" + size + ") character set ascii collate ascii_bin", size);
  }

  private static Storage whole(int bits, boolean unsigned) {
    if (unsigned && bits == Long.SIZE) {
      return Storage.of(new DataType(Kind.DECIMAL, 20, 0), Types.DECIMAL)
          .refusing(
              BigDecimal.class,
              value -> value.signum() < 0 || value.toBigInteger().bitLength() > Long.SIZE,
              "it is out of range");
    }
    long most = -1L >>> (Long.SIZE - bits + (unsigned ? 0 : 1));
    return Storage.of(DataType.of(Kind.INT64), Types.BIGINT)
        .between(unsigned ? 0 : -most - 1, most);
  }

  /**
   * Sent as text, which on MySQL keeps the sign of zero. A FLOAT shows only six digits by itself.
   */
  private Storage floating(NativeColumn column, Kind kind) {
    Storage finite = Storage.of(column.as(kind), Types.VARCHAR).finite();
    return (mariaDb ? finite.withOneZero() : finite)
        .where(Number.class, value -> Double.toString(value.doubleValue()))
        .selectedAs("%s * 1e0");
  }

  /** Strict mode refuses a character that the column lacks, but cuts blanks at the end. */
  private static Storage text(NativeColumn column, Kind kind) {
    Storage text = Storage.of(column.as(kind), Types.VARCHAR);
    if (column.charset().equals("utf8mb4")) {
      return text.encoded(UTF_8, column.bytes());
    }
    // A comparison with such a character would fail, and not just be false.
    return (column.charset().startsWith("utf8") ? text.encoded(UTF_8, column.bytes()) : text)
        .comparedWith(inCharsetOf(column, "?"));
  }

  /** An expression in the column's own character set and collation, so that its index serves. */
  public static String inCharsetOf(NativeColumn column, String expression) {
    return column.charset().isEmpty()
        ? expression
        : "convert("
            + expression
            + " using "
            + column.charset()
            + ") collate "
            + column.collation();
  }

  /**
   * The server would also take a label in another case, or a number for the label at that place.
   */
  private static Storage labelled(NativeColumn column, boolean sameEngine) {
    Storage text = Storage.of(DataType.of(Kind.TEXT), Types.VARCHAR);
    Set<String> labels =
        LABEL
            .matcher(column.declared())
            .results()
            .map(label -> unescaped(label.group(1)))
            .collect(Collectors.toSet());
    // The catalog shows a character beyond the basic plane as a question mark.
    Predicate<String> known =
        label ->
            labels.contains(label) || labels.contains(label.replaceAll("[^\\x00-\\uFFFF]", "?"));
    if (column.type().equals("set")) {
      return text.refusing(
          String.class,
          members -> !members.isEmpty() && !Stream.of(members.split(",", -1)).allMatch(known),
          "it has a member that the set lacks");
    }
    return text.where(
        String.class,
        label -> {
          if (known.test(label)) {
            return label;
          } else if (label.isEmpty() && sameEngine) {
            return NO_LABEL;
          }
          throw new Misfit("it is none of the column's labels");
        });
  }

  private static String unescaped(String label) {
    return Pattern.compile("''|\\\\.")
        .matcher(label)
        .replaceAll(
            escape ->
                switch (escape.group().charAt(1)) {
                  case 'n' -> "\n";
                  case 'r' -> "\r";
                  case '0' -> "\0";
                  default -> Matcher.quoteReplacement(escape.group().substring(1));
                });
  }

  private static Storage temporal(NativeColumn column, Kind kind) {
    return Storage.of(column.as(kind), Types.VARCHAR).selectedAs("cast(%s as char)");
  }
}

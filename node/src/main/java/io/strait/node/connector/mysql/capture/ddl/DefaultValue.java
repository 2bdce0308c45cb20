package io.strait.node.connector.mysql.capture.ddl;

import io.strait.persistence.change.Alteration.SetDefault.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Function;

/**
 * What follows DEFAULT. A constant whose stored value would take guessing, as one that the server
 * rounds or reads in the session's time zone, counts as an expression.
 *
 * @param constant in the trail's text form; empty for the other kinds
 */
public record DefaultValue(Kind kind, String constant) {
  static final DefaultValue NONE = new DefaultValue(Kind.NONE, "");
  static final DefaultValue EXPRESSION = new DefaultValue(Kind.EXPRESSION, "");

  private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";
  private static final String ZERO_TIMESTAMP = "0000-00-00 00:00:00";

  /** Passes it, and returns what gives its value once the column's type is known. */
  static Function<ColumnType, DefaultValue> parse(SqlText sql) {
    if (sql.take("null")) {
      return type -> NONE;
    }
    boolean now =
        sql.isAtAny(
            "current_timestamp", "now", "localtime", "localtimestamp", "current_date", "curdate");
    String sign = sql.take("-") ? "-" : "";
    sql.take("+");
    int start = sql.place();
    sql.skip();
    Token.Kind next = sql.peek(0).kind();
    if (sql.isAt("(") || next == Token.Kind.STRING || next == Token.Kind.NUMBER) {
      sql.skip();
    }
    if (now) {
      return type -> new DefaultValue(Kind.NOW, "");
    }
    String written = sign + sql.since(start).toLowerCase(Locale.ROOT);
    boolean single = sql.place() == start + 1;
    Token last = sql.peek(-1);
    if (written.matches("b'[01]+'|0b[01]+")) {
      String number = new BigInteger(written.replaceAll("0?b|'", ""), 2).toString();
      return type -> type.base() == BaseType.BIT ? constant(number) : EXPRESSION;
    } else if (written.matches("x'(\\p{XDigit}{2})*+'|0x(\\p{XDigit}{2})++")) {
      byte[] bytes = HexFormat.of().parseHex(written.replaceAll("0?x|'", ""));
      return type ->
          type.base().family() == BaseType.Family.BYTES ? bytes(type, bytes) : EXPRESSION;
    } else if (single && last.kind() == Token.Kind.STRING && sign.isEmpty()) {
      return type ->
          type.base().family() == BaseType.Family.BYTES
              ? bytes(type, last.value())
              : ofString(type, last.text());
    } else if (written.matches("true|false|-?\\d+(\\.\\d+)?")) {
      return type -> ofNumber(type, written.replace("true", "1").replace("false", "0"));
    }
    return type -> EXPRESSION;
  }

  /** What the rows get from a new NOT NULL column that has no default. */
  static DefaultValue implied(ColumnType type) {
    return switch (type.base().family()) {
      case INTEGER -> constant("0");
      case TEXT -> constant("");
      case BYTES -> bytes(type, new byte[0]);
      case LABELS -> constant(type.base() == BaseType.ENUM ? type.labels().get(0) : "");
      default ->
          switch (type.base()) {
            case YEAR -> constant("0");
            case DATE -> constant("0000-00-00");
            case TIME -> constant("00:00:00");
            case DATETIME -> constant(ZERO_TIMESTAMP);
            default -> ofNumber(type, "0");
          };
    };
  }

  private static DefaultValue ofNumber(ColumnType type, String text) {
    BigDecimal number = new BigDecimal(text).stripTrailingZeros();
    boolean whole = type.base().family() == BaseType.Family.INTEGER || type.base() == BaseType.BIT;
    if ((whole || type.base() == BaseType.DECIMAL) && number.scale() <= type.scale()) {
      return constant(number.setScale(type.scale()).toPlainString());
    }
    boolean floating = type.base() == BaseType.FLOAT || type.base() == BaseType.DOUBLE;
    // Six digits survive a float, and a column that rounds to fewer says so in its scale.
    return floating
            && number.precision() <= 6
            && (type.length() == 0 || number.scale() <= type.scale())
        ? constant(number.toPlainString())
        : EXPRESSION;
  }

  private static DefaultValue ofString(ColumnType type, String text) {
    String fraction = type.scale() == 0 ? "" : "(\\.\\d{1," + type.scale() + "})?";
    String unpadded = text.replaceFirst(" +\\z", "");
    return switch (type.base()) {
      case CHAR -> constant(unpadded);
      case VARCHAR -> text.length() <= type.length() ? constant(text) : EXPRESSION;
      case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT, JSON -> constant(text);
      case ENUM, SET ->
          type.labels().contains(text) || (text.isEmpty() && type.base() == BaseType.SET)
              ? constant(text)
              : EXPRESSION;
      case DATE -> text.matches(DATE) ? constant(text) : EXPRESSION;
      case TIME -> clock(text, "-?\\d{2,3}:\\d\\d:\\d\\d" + fraction);
      case DATETIME -> clock(text, DATE + " \\d\\d:\\d\\d:\\d\\d" + fraction);
      case BIT -> EXPRESSION;
      default -> text.matches("-?\\d+(\\.\\d+)?") ? ofNumber(type, text) : EXPRESSION;
    };
  }

  private static DefaultValue clock(String text, String form) {
    return text.matches(form)
        ? constant(text.contains(".") ? text.replaceFirst("\\.?0*$", "") : text)
        : EXPRESSION;
  }

  private static DefaultValue bytes(ColumnType type, byte[] value) {
    int length = type.base() == BaseType.BINARY ? type.length() : value.length;
    return constant("\\x" + HexFormat.of().formatHex(Arrays.copyOf(value, length)));
  }

  private static DefaultValue constant(String text) {
    return new DefaultValue(Kind.CONSTANT, text);
  }
}

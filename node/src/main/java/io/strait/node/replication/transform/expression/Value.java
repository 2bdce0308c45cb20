package io.strait.node.replication.transform.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.Row;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;

/**
 * What an expression gives.
 *
 * @param text in the text form of its kind; empty unless it is present
 * @param approximate whether it is the result of arithmetic or the reading of a clock, which may
 *     lose digits to fit its target
 * @param reason why it is INVALID, as a clause; otherwise empty
 */
public record Value(
    State state, DataType.Kind kind, String text, boolean approximate, String reason) {
  public enum State {
    PRESENT,
    NULL,
    /** The record does not hold it. */
    MISSING,
    INVALID
  }

  public static final Value NULL = new Value(State.NULL, Kind.TEXT, "", false, "");
  public static final Value MISSING = new Value(State.MISSING, Kind.TEXT, "", false, "");
  static final String BYTES_PREFIX = "\\x";

  /** Of any text that a function builds. */
  static final int MOST_CHARACTERS = 16 << 20;

  private static final Value TRUE = of("1", Kind.INT32);
  private static final Value FALSE = of("0", Kind.INT32);

  public static Value of(String text, DataType.Kind kind) {
    return new Value(State.PRESENT, kind, text, false, "");
  }

  public static Value of(Row textRow, int column, DataType.Kind kind) {
    int field = textRow.field(column);
    int length = textRow.lengthAt(field);
    return switch (length) {
      case Row.NULL -> NULL;
      case Row.ABSENT -> MISSING;
      default -> of(new String(textRow.data(), field + Integer.BYTES, length, UTF_8), kind);
    };
  }

  static Value of(String text) {
    return of(text, Kind.TEXT);
  }

  static Value of(boolean holds) {
    return holds ? TRUE : FALSE;
  }

  static Value of(long number) {
    return of(Long.toString(number), Kind.INT64);
  }

  static Value of(BigDecimal number) {
    return of(number.toPlainString(), Kind.DECIMAL);
  }

  static Value of(byte[] bytes) {
    return of(BYTES_PREFIX + HexFormat.of().formatHex(bytes), Kind.BYTES);
  }

  static Value invalid(String reason) {
    return new Value(State.INVALID, Kind.TEXT, "", false, reason);
  }

  /**
   * Orders two present values by their kinds.
   *
   * @throws InvalidValue if their kinds differ and one cannot be read as the other's
   */
  public static int compare(Value a, Value b) {
    return Ordering.compare(a, b);
  }

  public boolean isPresent() {
    return state == State.PRESENT;
  }

  /** Whether it is present, and a number other than zero. */
  public boolean isTrue() {
    try {
      return isPresent() && holds();
    } catch (InvalidValue noNumber) {
      return false;
    }
  }

  /**
   * A boolean is 1 or 0, and text may spell a number.
   *
   * @throws InvalidValue if it is no finite number
   */
  public BigDecimal number() {
    return Numbers.read(this);
  }

  boolean holds() {
    return text.equals("1") || (!text.equals("0") && number().signum() != 0);
  }

  int wholeNumber() {
    try {
      return number().intValueExact();
    } catch (ArithmeticException notWhole) {
      throw new InvalidValue(this, "is no position or length");
    }
  }

  /** Those of a binary value, or else the UTF-8 of its text. */
  byte[] bytes() {
    return kind == Kind.BYTES
        ? HexFormat.of().parseHex(text, BYTES_PREFIX.length(), text.length())
        : text.getBytes(UTF_8);
  }

  /** Its text; of a binary value, what its bytes spell. */
  String characters() {
    try {
      return kind == Kind.BYTES
          ? UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes())).toString()
          : text;
    } catch (CharacterCodingException notText) {
      throw new InvalidValue(this, "is not text in UTF-8; use @BINTOHEX");
    }
  }

  Value approximately() {
    return new Value(state, kind, text, true, reason);
  }

  static void requireRoomFor(long characters) {
    if (characters > MOST_CHARACTERS) {
      throw new InvalidValue(
          "a function's text would pass the limit of " + MOST_CHARACTERS + " characters");
    }
  }
}

package io.strait.node.spi.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType.Kind;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * Carries a value between a column of bytes and a column of any other kind. The bytes are the
 * value's text in UTF-8, but for a UUID, which is its own 16 bytes.
 */
public final class ByteText {
  private static final String PREFIX = "\\x";
  private static final int UUID_BYTES = 16;

  /**
   * Turns the column's text form into that of the target's kind, or throws a {@link Misfit}. Empty
   * if both hold bytes, or neither does.
   */
  public static Optional<UnaryOperator<String>> between(Column source, Kind target) {
    Kind from = source.type().kind();
    if ((from == Kind.BYTES) == (target == Kind.BYTES)) {
      return Optional.empty();
    }
    return Optional.of(
        target == Kind.BYTES ? text -> format(encode(text, from)) : text -> decode(text, target));
  }

  /** For a value that is only compared or shown: one that cannot be carried stays as it is. */
  public static String carriedIfPossible(String text, Kind from, Kind to) {
    try {
      return (from == Kind.BYTES) == (to == Kind.BYTES)
          ? text
          : to == Kind.BYTES ? format(encode(text, from)) : decode(text, to);
    } catch (Misfit misfit) {
      return text;
    }
  }

  /** The text form of bytes. */
  public static String format(byte[] bytes) {
    return PREFIX + HexFormat.of().formatHex(bytes);
  }

  /** The bytes that a value of this kind stands for. */
  public static byte[] encode(String text, Kind kind) {
    try {
      if (kind == Kind.BYTES && text.startsWith(PREFIX)) {
        return HexFormat.of().parseHex(text, PREFIX.length(), text.length());
      }
      return kind == Kind.UUID
          ? HexFormat.of().parseHex(text.replace("-", ""))
          : text.getBytes(UTF_8);
    } catch (IllegalArgumentException e) {
      throw new Misfit("it is not hexadecimal");
    }
  }

  private static String decode(String text, Kind target) {
    ByteBuffer bytes = ByteBuffer.wrap(encode(text, Kind.BYTES));
    if (target == Kind.UUID && bytes.remaining() == UUID_BYTES) {
      return new UUID(bytes.getLong(), bytes.getLong()).toString();
    }
    try {
      return UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException e) {
      throw new Misfit("its bytes are not UTF-8 text, and the column is not of a binary type");
    }
  }

  private ByteText() {}
}

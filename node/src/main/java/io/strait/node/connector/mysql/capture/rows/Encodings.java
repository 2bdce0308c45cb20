package io.strait.node.connector.mysql.capture.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.ddl.Dialect;
import io.strait.persistence.sql.Sql;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The server's character sets. Those that are no form of Unicode are read from the server itself,
 * since its tables differ from Java's in a few characters, as latin1 and sjis do.
 */
public final class Encodings {
  private static final Map<String, String> OF_UNICODE =
      Map.of(
          "ucs2",
          "UTF-16BE",
          "utf16",
          "UTF-16BE",
          "utf16le",
          "UTF-16LE",
          "utf32",
          "UTF-32BE",
          "gb18030",
          "GB18030");

  /** What begins a character of three bytes, in the two sets that have any. */
  private static final int THREE_BYTE_LEAD = 0x8F;

  private static final String OCTETS =
      IntStream.range(0, 256)
          .mapToObj(n -> "select " + n + " n")
          .collect(joining(" union all ", "(", ")"));

  interface Encoding {
    /** Appends the text in UTF-8. */
    void write(byte[] bytes, int from, int length, TextRow row);
  }

  private final JdbcSession session;
  private final Dialect dialect;
  private final Map<String, Encoding> known = new ConcurrentHashMap<>();

  public Encodings(JdbcSession session, Dialect dialect) {
    this.session = session;
    this.dialect = dialect;
  }

  /** A statement's text. What is not of its character set, as in a binary literal, is kept. */
  public byte[] statement(byte[] bytes, String charset) {
    return of(charset) instanceof Listed listed
        ? listed.leniently(bytes)
        : OF_UNICODE.containsKey(charset)
            ? new String(bytes, Charset.forName(OF_UNICODE.get(charset))).getBytes(UTF_8)
            : bytes;
  }

  Encoding of(String charset) {
    return known.computeIfAbsent(charset, this::load);
  }

  private Encoding load(String charset) {
    if (charset.startsWith("utf8") || charset.equals(Dialect.BINARY) || charset.isEmpty()) {
      return (bytes, from, length, row) -> row.put(bytes, from, length);
    }
    String inJava = OF_UNICODE.get(charset);
    if (inJava == null) {
      return new Listed(charset, characters(charset));
    }
    return (bytes, from, length, row) -> {
      try {
        row.put(
            Charset.forName(inJava)
                .newDecoder()
                .decode(ByteBuffer.wrap(bytes, from, length))
                .toString());
      } catch (CharacterCodingException e) {
        throw unknownCharacter(charset);
      }
    };
  }

  /** Each character in UTF-8, at its code; a code of three bytes has 1 in place of its lead. */
  private byte[][] characters(String charset) {
    int widest = dialect.characterSet(charset).widestCharacter();
    String codes = "select n code from " + OCTETS + " o";
    String pairs =
        " union all select %d + 256 * a.n + b.n from "
            + OCTETS
            + " a, "
            + OCTETS
            + " b where a.n >= 128";
    codes +=
        (widest > 1 ? String.format(Locale.ROOT, pairs, 0) : "")
            + (widest > 2 ? String.format(Locale.ROOT, pairs, THREE_BYTE_LEAD << 16) : "");
    String query =
        "select code, convert(convert(char(code) using "
            + session.vendor().quote(charset)
            + ") using utf8mb4) from ("
            + codes
            + ") c";
    byte[][] characters = new byte[1 << (widest == 1 ? 8 : 17)][];
    record Coded(int code, @Nullable String text) {}
    for (Coded coded :
        session.call(
            open -> Sql.list(open, query, row -> new Coded(row.getInt(1), row.getString(2))))) {
      String text = coded.text();
      if (text != null
          && text.codePointCount(0, text.length()) == 1
          && (coded.code() == '?' || !text.equals("?"))) {
        characters[coded.code() & 0x1FFFF] = text.getBytes(UTF_8);
      }
    }
    return characters;
  }

  private static Inexact unknownCharacter(String charset) {
    return new Inexact("bytes that stand for no Unicode character in " + charset);
  }

  private static final class Listed implements Encoding {
    private final String charset;
    private final byte[][] characters;
    private final boolean keepsAscii;

    Listed(String charset, byte[][] characters) {
      this.charset = charset;
      this.characters = characters;
      keepsAscii =
          IntStream.range(0, 128)
              .allMatch(code -> Arrays.equals(characters[code], new byte[] {(byte) code}));
    }

    @Override
    public void write(byte[] bytes, int from, int length, TextRow row) {
      int end = from + length;
      for (int at = from; at < end; ) {
        int plain = at;
        while (keepsAscii && at < end && bytes[at] >= 0) {
          at++;
        }
        row.put(bytes, plain, at - plain);
        if (at < end) {
          int code = codeAt(bytes, at, end);
          if (code < 0) {
            throw unknownCharacter(charset);
          }
          row.put(characters[code], 0, characters[code].length);
          at += width(code);
        }
      }
    }

    byte[] leniently(byte[] bytes) {
      ByteArrayOutputStream text = new ByteArrayOutputStream(bytes.length);
      for (int at = 0; at < bytes.length; ) {
        int code = codeAt(bytes, at, bytes.length);
        text.writeBytes(code < 0 ? new byte[] {bytes[at]} : characters[code]);
        at += width(code);
      }
      return text.toByteArray();
    }

    /** -1 if no character begins here. */
    private int codeAt(byte[] bytes, int at, int end) {
      int code = bytes[at] & 0xFF;
      if (characters[code] == null && code >= 128 && at + 1 < end && characters.length > 256) {
        int pair = code << 8 | (bytes[at + 1] & 0xFF);
        boolean triple = characters[pair] == null && code == THREE_BYTE_LEAD && at + 2 < end;
        code = triple ? 1 << 16 | (pair & 0xFF) << 8 | (bytes[at + 2] & 0xFF) : pair;
      }
      return characters[code] == null ? -1 : code;
    }

    private static int width(int code) {
      return code > 0xFFFF ? 3 : code > 0xFF ? 2 : 1;
    }
  }
}

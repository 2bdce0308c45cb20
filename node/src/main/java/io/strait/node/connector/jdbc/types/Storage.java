package io.strait.node.connector.jdbc.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.spi.value.Misfit;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a target column takes values and gives them back. Every value is checked here and not by the
 * server, which would round, cut or replace some in silence.
 *
 * @param rule refuses what the type does not show, and gives the value the form that is bound
 * @param sqlType from {@link Types}
 * @param selected the column, written {@code %s}, as it is read back without loss
 * @param comparand a parameter as the column is compared with it; empty if it cannot be compared
 * @param written a parameter as the column is set to it
 * @param keepsOffset whether an instant is bound and read with its offset, and not in UTC
 */
public record Storage(
    DataType type,
    UnaryOperator<Object> rule,
    int sqlType,
    String selected,
    String comparand,
    String written,
    boolean keepsOffset) {

  public static Storage of(DataType type, int sqlType) {
    return new Storage(type, value -> value, sqlType, "%s", "?", "?", false);
  }

  public <T> Storage where(Class<T> form, Function<T, Object> more) {
    return new Storage(
        type,
        value -> more.apply(form.cast(rule.apply(value))),
        sqlType,
        selected,
        comparand,
        written,
        keepsOffset);
  }

  public <T> Storage refusing(Class<T> form, Predicate<T> unfit, String reason) {
    return where(
        form,
        value -> {
          if (unfit.test(value)) {
            throw new Misfit(reason);
          }
          return value;
        });
  }

  public Storage between(long least, long most) {
    return refusing(Long.class, value -> value < least || value > most, "it is out of range");
  }

  public Storage finite() {
    return refusing(
        Number.class,
        value -> !Double.isFinite(value.doubleValue()),
        "the column has no NaN or infinity");
  }

  /** For a floating type that stores -0 as 0, so that a row is found by what it holds. */
  public Storage withOneZero() {
    return where(
        Number.class,
        value ->
            value instanceof Float single
                ? (Object) (single + 0f)
                : (Object) (value.doubleValue() + 0d));
  }

  public Storage ofFixedLength() {
    return refusing(
        ByteBuffer.class,
        bytes -> bytes.remaining() < type.size(),
        "it would be padded with zeros");
  }

  /** For text that the server keeps in this character set, in so many bytes. */
  public Storage encoded(java.nio.charset.Charset charset, int bytes) {
    java.nio.charset.CharsetEncoder encoder = charset.newEncoder();
    boolean holdsAll = charset.contains(UTF_8);
    String controls = CodePages.controlsOf(charset);
    return refusing(
            String.class,
            text -> !holdsAll && !encoder.canEncode(StringUtils.replaceChars(text, controls, "")),
            "it has a character that the column's character set lacks")
        .refusing(
            String.class,
            text ->
                bytes != DataType.UNSIZED
                    && text.length() * 4L > bytes
                    && text.getBytes(charset).length > bytes,
            "it is longer than " + Words.count(bytes, "byte"));
  }

  public Storage selectedAs(String expression) {
    return new Storage(type, rule, sqlType, expression, comparand, written, keepsOffset);
  }

  public Storage comparedWith(String parameter) {
    return new Storage(type, rule, sqlType, selected, parameter, written, keepsOffset);
  }

  public Storage writtenAs(String parameter) {
    return new Storage(type, rule, sqlType, selected, comparand, parameter, keepsOffset);
  }

  public Storage incomparable() {
    return comparedWith("");
  }

  /** For an instant. Its rule is then given {@code 2021-11-07 01:30:00.5-05:00}. */
  public Storage withOffset() {
    return new Storage(type, rule, sqlType, selected, comparand, written, true);
  }

  /**
   * Turns a source column's text into what {@link Binder} takes, or throws a {@link Misfit}. Values
   * that this column holds alike come out equal.
   */
  public Function<String, Object> from(Column source) {
    Function<String, Object> read =
        keepsOffset ? text -> Moments.withOffset(text, type.scale()) : Conversion.of(source, type);
    return read.andThen(rule);
  }

  /** This column as if it were a source's, whose text {@link #reader} gives. */
  public Column asSource(String name) {
    return new Column(name, type, 0, -1, type.kind().name(), false, false);
  }

  /** A value that the server has to build from the text which is bound. */
  public interface Constructed {
    /** With one parameter. */
    String expression();
  }

  /** Reads a column of a result. */
  public interface Reader {
    /** In the text form of the type's kind. */
    @Nullable String read(ResultSet row, int index) throws SQLException;
  }

  /** For the column as it is {@link #selected}. */
  public Reader reader() {
    Kind kind = type.kind();
    if (kind == Kind.BYTES) {
      return (row, index) -> {
        byte[] bytes = row.getBytes(index);
        return bytes == null ? null : Conversion.text(ByteBuffer.wrap(bytes), kind);
      };
    } else if (keepsOffset) {
      return (row, index) -> {
        String text = row.getString(index);
        return text == null
            ? null
            : Moments.withOffset(text, type.scale()).replace("+00:00", "+00");
      };
    }
    // Of a timestamp's texts, only that of an instant is not taken on trust.
    DataType shown = DataType.of(kind == Kind.TIMESTAMP ? Kind.INSTANT : kind);
    Function<String, Object> tidy =
        kind == Kind.FLOAT32 || kind == Kind.FLOAT64
            ? text -> floating(text, kind)
            : Conversion.of(new Column("", shown, 0, -1, kind.name(), false, false), type);
    return (row, index) -> {
      String text = row.getString(index);
      return text == null ? null : Conversion.text(tidy.apply(text), kind);
    };
  }

  private static Object floating(String text, Kind kind) {
    double value = Double.parseDouble(text.replaceFirst("Inf$", "Infinity").replace("Nan", "NaN"));
    return kind == Kind.FLOAT32 ? (Object) (float) value : (Object) value;
  }

  @SuppressWarnings("ByteBufferBackingArray") // each wraps the whole of its array
  public static byte[] array(ByteBuffer bytes) {
    return bytes.array();
  }
}

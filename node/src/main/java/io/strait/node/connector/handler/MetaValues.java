package io.strait.node.connector.handler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.config.props.FormatProps;
import io.strait.config.props.MetaColumn;
import io.strait.node.spi.value.Images;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The text of the fields that describe a change. The usual ones are written with no String. */
public final class MetaValues {
  private static final int POSITION_DIGITS = 20;

  private final FormatProps format;
  private final byte[] insert;
  private final byte[] update;
  private final byte[] delete;
  private final Clock committed = new Clock();
  private final Clock current = new Clock();

  public MetaValues(FormatProps format) {
    this.format = format;
    insert = format.opKeys().insert().getBytes(UTF_8);
    update = format.opKeys().update().getBytes(UTF_8);
    delete = format.opKeys().delete().getBytes(UTF_8);
  }

  /** Whether the formats that have numbers write it as one. */
  public static boolean isNumber(MetaColumn meta) {
    return switch (meta.kind()) {
      case TIMESTAMP_MICRO, CURRENT_TIMESTAMP_MICRO, OP_SEQNO, SEQNO, RBA, TXIND -> true;
      default -> false;
    };
  }

  /** Whether it is the same for every record of a shape. */
  public static boolean isConstant(MetaColumn meta) {
    return switch (meta.kind()) {
      case OBJECT_NAME, CATALOG, SCHEMA, TABLE, PRIMARY_KEY_COLUMNS, STATIC -> true;
      default -> false;
    };
  }

  /** Returns false, with nothing written, if the change has no such value. */
  public boolean write(MetaColumn meta, Change change, Bytes out) {
    Place place = change.place();
    switch (meta.kind()) {
      case OP_TYPE ->
          out.write(
              switch (change.kind()) {
                case INSERT -> insert;
                case UPDATE -> update;
                case DELETE -> delete;
                case TRUNCATE -> format.opKeys().truncate().getBytes(UTF_8);
              });
      case TIMESTAMP -> committed.write(place.transaction().commitMicros(), ' ', out);
      case CURRENT_TIMESTAMP -> current.write(nowMicros(), ' ', out);
      case CURRENT_TIMESTAMP_ISO8601 -> current.write(nowMicros(), 'T', out);
      case POSITION -> out.digits(change.position(), POSITION_DIGITS);
      default -> {
        String text = rarer(meta, change);
        if (text == null) {
          return false;
        }
        out.text(text);
      }
    }
    return true;
  }

  private @Nullable String rarer(MetaColumn meta, Change change) {
    Shape shape = change.shape();
    Place place = change.place();
    FormatProps.Delimited lists = format.delimited();
    return switch (meta.kind()) {
      case OBJECT_NAME -> shape.objectName();
      case SCHEMA -> shape.table().schema();
      case TABLE -> shape.table().name();
      case TIMESTAMP_MICRO -> Long.toString(place.transaction().commitMicros());
      case CURRENT_TIMESTAMP_MICRO -> Long.toString(nowMicros());
      case CSN -> Long.toString(place.csn());
      case XID -> Long.toString(place.transaction().transactionId());
      case OP_SEQNO -> Long.toString(place.sequence());
      case SEQNO -> Long.toString(place.event());
      case RBA -> Integer.toString(place.record());
      case TXIND -> Integer.toString(change.part().number);
      case PRIMARY_KEYS -> primaryKeys(change, "_");
      case PRIMARY_KEY_COLUMNS -> String.join(lists.pairDelimiter(), shape.definition().key());
      case ALL_TOKENS ->
          change.tokens().entrySet().stream()
              .map(token -> token.getKey() + lists.keyValueDelimiter() + token.getValue())
              .map(pair -> escaped(pair, lists.pairDelimiter()))
              .collect(joining(lists.pairDelimiter()));
      case TOKEN -> token(change, meta.argument());
      default -> meta.argument();
    };
  }

  /** So that a token's value cannot pass for another token. */
  private static String escaped(String pair, String delimiter) {
    return pair.replace("\\", "\\\\").replace(delimiter, "\\" + delimiter);
  }

  static String opKey(FormatProps.OpKeys keys, Change.Kind kind) {
    return switch (kind) {
      case INSERT -> keys.insert();
      case UPDATE -> keys.update();
      case DELETE -> keys.delete();
      case TRUNCATE -> keys.truncate();
    };
  }

  public static String position(Change change) {
    var text = new Bytes();
    text.digits(change.position(), POSITION_DIGITS);
    return text.toString();
  }

  /** Null for a truncate. A table with no key has all its values joined. */
  static @Nullable String primaryKeys(Change change, String separator) {
    Row row = change.row();
    return row == null
        ? null
        : IntStream.of(change.shape().identity())
            .mapToObj(column -> requireNonNullElse(Images.text(row, row.field(column)), ""))
            .collect(joining(separator));
  }

  static @Nullable String token(Change change, String name) {
    return change.tokens().entrySet().stream()
        .filter(token -> token.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  private static long nowMicros() {
    return System.currentTimeMillis() * 1000;
  }

  /** Writes {@code 2021-03-14 02:30:00.500000} in UTC, and formats each second once. */
  private static final class Clock {
    private static final DateTimeFormatter SECONDS =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int BEFORE_TIME = 10;

    private long second = Long.MIN_VALUE;
    private byte[] text = {};

    void write(long micros, char separator, Bytes out) {
      if (Math.floorDiv(micros, 1_000_000) != second) {
        second = Math.floorDiv(micros, 1_000_000);
        text = SECONDS.format(Instant.ofEpochSecond(second)).getBytes(UTF_8);
      }
      text[BEFORE_TIME] = (byte) separator;
      out.write(text);
      out.digits(Math.floorMod(micros, 1_000_000), 6);
    }
  }
}

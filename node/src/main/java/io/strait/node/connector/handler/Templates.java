package io.strait.node.connector.handler;

import static java.util.Objects.requireNonNull;

import io.strait.config.props.FormatProps;
import io.strait.config.props.Template;
import io.strait.config.props.Template.Call;
import io.strait.node.spi.value.Images;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills a {@link Template} in for a record. Times are in UTC. */
public final class Templates {
  private static final Pattern AT_FOLDERS = Pattern.compile("(?=[/=])|(?<=[/=])");
  private static final String USUAL_TIME = "yyyy-MM-dd_HH-mm-ss.SSS";

  /** Puts what a keyword gave after the text so far. The value is null for NULL. */
  public interface Appender {
    void append(StringBuilder text, @Nullable String value);
  }

  private static final Appender PLAIN = (text, value) -> text.append(value == null ? "" : value);

  private final String group;
  private final FormatProps.OpKeys opKeys;
  private final Map<String, DateTimeFormatter> timeFormats = new HashMap<>();

  public Templates(String group, FormatProps.OpKeys opKeys) {
    this.group = group;
    this.opKeys = opKeys;
  }

  /** Null if the template is one keyword that gives none, such as {@code ${null}}. */
  public @Nullable String fill(Template template, Change change, Instant now) {
    return template.parts().size() == 1 && template.parts().get(0) instanceof Call call
        ? value(call, change, now)
        : fill(template, change, now, PLAIN);
  }

  /** With no time, it leaves out what would differ between the records of one file. */
  public String fill(Template template, Change change, @Nullable Instant now, Appender appender) {
    var text = new StringBuilder();
    for (Template.Part part : template.parts()) {
      if (part instanceof Call call && isTime(call)) {
        // The pattern is the user's own, and may make folders, as yyyy/MM does.
        for (String piece : AT_FOLDERS.split(requireNonNull(value(call, change, now)), -1)) {
          if (piece.equals("/") || piece.equals("=")) {
            text.append(piece);
          } else if (!piece.isEmpty()) {
            appender.append(text, piece);
          }
        }
      } else if (part instanceof Call call) {
        appender.append(text, value(call, change, now));
      } else {
        text.append(((Template.Text) part).text());
      }
    }
    return text.toString();
  }

  private @Nullable String value(Call call, Change change, @Nullable Instant now) {
    Shape shape = change.shape();
    Place place = change.place();
    return switch (call.keyword()) {
      case FULLY_QUALIFIED_TABLE_NAME -> shape.objectName();
      case SCHEMA_NAME -> shape.table().schema();
      case TABLE_NAME -> shape.table().name();
      case GROUP_NAME -> group;
      case CATALOG_NAME, EMPTY_STRING -> "";
      case NULL -> null;
      case OP_TYPE -> MetaValues.opKey(opKeys, change.kind());
      case POSITION -> now == null ? "" : MetaValues.position(change);
      case XID -> now == null ? "" : Long.toString(place.transaction().transactionId());
      case UUID -> now == null ? "" : UUID.randomUUID().toString();
      case CURRENT_TIMESTAMP -> now == null ? "" : time(call, now);
      case OPERATION_TIMESTAMP ->
          time(call, Instant.EPOCH.plus(place.transaction().commitMicros(), ChronoUnit.MICROS));
      case PRIMARY_KEYS -> MetaValues.primaryKeys(change, call.argument(0, "_"));
      case COLUMN_VALUE -> column(call.argument(0, ""), change);
      case TOKEN -> MetaValues.token(change, call.argument(0, ""));
      case STATIC_MAP -> mapped(call.argument(0, ""), shape);
      case TO_LOWER_CASE -> inner(call, change, now, text -> text.toLowerCase(Locale.ROOT));
      case TO_UPPER_CASE -> inner(call, change, now, text -> text.toUpperCase(Locale.ROOT));
      case SUBSTRING -> inner(call, change, now, text -> substring(call, text));
    };
  }

  private static boolean isTime(Call call) {
    return call.keyword() == Template.Keyword.CURRENT_TIMESTAMP
        || call.keyword() == Template.Keyword.OPERATION_TIMESTAMP;
  }

  private @Nullable String inner(
      Call call, Change change, @Nullable Instant now, UnaryOperator<String> function) {
    Template argument = call.arguments().get(0);
    String text =
        argument.parts().size() == 1 && argument.parts().get(0) instanceof Call only
            ? value(only, change, now)
            : fill(argument, change, now, PLAIN);
    return text == null ? null : function.apply(text);
  }

  private static String substring(Call call, String text) {
    int length = text.codePointCount(0, text.length());
    int to = Math.min(length, Integer.parseInt(call.argument(2, Integer.toString(length))));
    int from = Math.min(to, Integer.parseInt(call.argument(1, "0")));
    return text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
  }

  private String time(Call call, Instant time) {
    return timeFormats
        .computeIfAbsent(
            call.argument(0, USUAL_TIME),
            pattern -> DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC))
        .format(time);
  }

  private static @Nullable String column(String name, Change change) {
    List<Column> columns = change.shape().columns();
    int found = -1;
    for (int column = 0; column < columns.size(); column++) {
      String each = columns.get(column).name();
      if (each.equals(name) || (found < 0 && each.equalsIgnoreCase(name))) {
        found = column;
      }
    }
    if (found < 0) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "A template or a partitioner names column "
              + name
              + ", which "
              + change.shape().table()
              + " lacks.",
          "Correct the properties, or add the column with COLMAP, then START the replicat.");
    }
    Row row = change.row();
    return row == null ? null : Images.text(row, row.field(found));
  }

  private static String mapped(String pairs, Shape shape) {
    return Stream.of(pairs.split(","))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> pair[0].strip().equalsIgnoreCase(shape.objectName()))
        .map(pair -> pair[1].strip())
        .findFirst()
        .orElseThrow(
            () ->
                new Fault(
                    Code.BAD_PARAMETERS,
                    "A ${staticMap} has no entry for " + shape.objectName() + ".",
                    "Add one to the properties, then START the replicat."));
  }
}

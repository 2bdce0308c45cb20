package io.strait.config.props;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** How a change is written as a record. */
public record FormatProps(
    Kind kind,
    List<MetaColumn> meta,
    OpKeys opKeys,
    KeyUpdates keyUpdates,
    boolean allStrings,
    boolean omitNulls,
    String lineDelimiter,
    Delimited delimited) {

  public enum Kind {
    DELIMITEDTEXT,
    JSON,
    JSON_ROW,
    AVRO_ROW_OCF,
    AVRO_OP_OCF,
    PARQUET;

    /** Whether a record has the row before the change as well as after it. */
    public boolean hasBothImages() {
      return this == JSON || this == AVRO_OP_OCF;
    }

    public boolean isText() {
      return this == DELIMITEDTEXT || this == JSON || this == JSON_ROW;
    }
  }

  /** What becomes of an update that changes the row's key. */
  public enum KeyUpdates {
    ABEND,
    UPDATE,
    DELETE_INSERT
  }

  public record OpKeys(String insert, String update, String delete, String truncate) {}

  /**
   * What only delimited text has.
   *
   * @param inPlaceOfField written for a field delimiter within a value, which is otherwise escaped
   * @param quoted whether values are quoted, as in CSV, and not escaped
   */
  public record Delimited(
      String fieldDelimiter,
      Optional<String> inPlaceOfField,
      Optional<String> inPlaceOfLine,
      String nullValue,
      String missingValue,
      String keyValueDelimiter,
      String pairDelimiter,
      boolean columnNames,
      boolean quoted) {}

  static FormatProps read(Section handler, Kind kind) {
    var keys =
        new OpKeys(
            handler.text("format.insertOpKey", "I"),
            handler.text("format.updateOpKey", "U"),
            handler.text("format.deleteOpKey", "D"),
            handler.text("format.truncateOpKey", "T"));
    boolean delimited = kind == Kind.DELIMITEDTEXT;
    String line =
        delimited
            ? delimiter(handler, "format.lineDelimiter", "\n")
            : handler.line("format.jsonDelimiter").map(Line::value).orElse("\n");
    String field = delimiter(handler, "format.fieldDelimiter", "\u0001");
    if (delimited && field.codePointAt(0) == line.codePointAt(0)) {
      throw handler
          .line("format.fieldDelimiter")
          .orElseGet(() -> handler.required("format.lineDelimiter", ""))
          .expected("a character that the other delimiter does not begin with");
    }
    return new FormatProps(
        kind,
        handler.lines().containsKey("format.metaColumnsTemplate")
            ? handler.line("format.metaColumnsTemplate").map(MetaColumn::read).orElse(List.of())
            : switched(handler, delimited),
        keys,
        handler.choice(
            "format.pkUpdateHandling",
            kind.hasBothImages() ? KeyUpdates.UPDATE : KeyUpdates.DELETE_INSERT),
        handler.flag("format.treatAllColumnsAsStrings", false),
        handler.flag("format.omitNullValues", false),
        line,
        new Delimited(
            field,
            given(handler, "format.fieldDelimiterEscaped"),
            given(handler, "format.lineDelimiterEscaped"),
            marker(handler, "format.nullValueRepresentation", "NULL", field, line),
            marker(handler, "format.missingValueRepresentation", "MISSING", field, line),
            handler.text("format.keyValueDelimiter", "="),
            delimiter(handler, "format.keyValuePairDelimiter", ","),
            handler.flag("format.includeColumnNames", false),
            handler.flag("format.wrapStringsInQuotes", false)));
  }

  private static Optional<String> given(Section handler, String name) {
    return Optional.ofNullable(handler.lines().get(name)).map(Line::value);
  }

  private static String delimiter(Section handler, String name, String otherwise) {
    Line line = handler.lines().get(name);
    if (line != null && !line.value().matches("(?s)[^\\\\\"'\\p{Alnum}].{0,7}")) {
      throw line.expected(
          "up to 8 characters, the first no letter, digit, quote or backslash;"
              + " write white space as CDATA[\\t]");
    }
    return line == null ? otherwise : line.value();
  }

  private static String marker(
      Section handler, String name, String otherwise, String field, String line) {
    String marker = handler.text(name, otherwise);
    if (marker.contains(field) || marker.contains(line) || marker.matches("\\\\?[nr]+")) {
      throw handler
          .required(name, "")
          .expected("text with no delimiter in it, and unlike an escaped line break");
    }
    return marker;
  }

  /** The fields of GoldenGate 12, in its order, which the older include switches turn off. */
  private static List<MetaColumn> switched(Section handler, boolean delimited) {
    List<MetaColumn> columns = new ArrayList<>();
    BiConsumer<String, MetaColumn> unlessOff =
        (name, column) -> {
          if (handler.flag("format.include" + name, true)) {
            columns.add(column);
          }
        };
    unlessOff.accept("TableName", new MetaColumn(MetaColumn.Kind.OBJECT_NAME, "table", ""));
    unlessOff.accept("OpType", new MetaColumn(MetaColumn.Kind.OP_TYPE, "op_type", ""));
    if (delimited) {
      Collections.reverse(columns);
    }
    unlessOff.accept("OpTimestamp", new MetaColumn(MetaColumn.Kind.TIMESTAMP, "op_ts", ""));
    MetaColumn.Kind now =
        handler.flag("format.iso8601Format", true)
            ? MetaColumn.Kind.CURRENT_TIMESTAMP_ISO8601
            : MetaColumn.Kind.CURRENT_TIMESTAMP;
    unlessOff.accept("CurrentTimestamp", new MetaColumn(now, "current_ts", ""));
    unlessOff.accept("Position", new MetaColumn(MetaColumn.Kind.POSITION, "pos", ""));
    if (handler.flag("format.includePrimaryKeys", false)) {
      columns.add(new MetaColumn(MetaColumn.Kind.PRIMARY_KEY_COLUMNS, "primary_keys", ""));
    }
    if (handler.flag("includeTokens", false) || handler.flag("format.includeTokens", false)) {
      columns.add(new MetaColumn(MetaColumn.Kind.ALL_TOKENS, "tokens", ""));
    } else if (delimited) {
      // GoldenGate leaves the field empty, and readers count on the columns' places.
      columns.add(new MetaColumn(MetaColumn.Kind.STATIC, "tokens", ""));
    }
    return List.copyOf(columns);
  }
}

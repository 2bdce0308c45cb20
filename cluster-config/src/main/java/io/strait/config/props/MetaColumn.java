package io.strait.config.props;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.syntax.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A field that describes a change, and comes before its columns.
 *
 * @param argument the name of a {@link Kind#TOKEN}, or the text of a {@link Kind#STATIC}
 */
public record MetaColumn(Kind kind, String name, String argument) {
  private static final Pattern ITEM =
      Pattern.compile("\\$\\{(\\w+)(?:\\[([^\\]]+)])?(?:\\.([^\\[}]*))?(?:\\[([^\\]]+)])?}");

  /** Each is spelt as its keyword in {@code metaColumnsTemplate}, without the underscores. */
  public enum Kind {
    OBJECT_NAME,
    CATALOG,
    SCHEMA,
    TABLE,
    OP_TYPE,
    TIMESTAMP,
    TIMESTAMP_MICRO,
    CURRENT_TIMESTAMP,
    CURRENT_TIMESTAMP_MICRO,
    CURRENT_TIMESTAMP_ISO8601,
    POSITION,
    CSN,
    XID,
    OP_SEQNO,
    SEQNO,
    RBA,
    TXIND,
    PRIMARY_KEYS,
    PRIMARY_KEY_COLUMNS,
    ALL_TOKENS,
    TOKEN,
    STATIC;

    String keyword() {
      return name().replace("_", "").toLowerCase(Locale.ROOT);
    }
  }

  static List<MetaColumn> read(Line line) {
    List<MetaColumn> columns = new ArrayList<>();
    for (String item : line.value().split(",", -1)) {
      if (!item.isBlank()) {
        MetaColumn column = read(line, item.strip());
        if (columns.stream().anyMatch(other -> other.name.equalsIgnoreCase(column.name))) {
          throw line.expected("each name once; rename the second " + column.name + " with […]");
        }
        columns.add(column);
      }
    }
    return List.copyOf(columns);
  }

  private static MetaColumn read(Line line, String item) {
    Matcher parts = ITEM.matcher(item);
    if (!parts.matches()) {
      throw line.expected("a list such as ${optype},${timestamp[op_ts]},${token.name}");
    }
    List<String> keywords = Stream.of(Kind.values()).map(Kind::keyword).toList();
    String keyword = parts.group(1).toLowerCase(Locale.ROOT);
    if (!keywords.contains(keyword)) {
      String advice = Section.suggest(keyword, keywords, "use " + Spelling.alternatives(keywords));
      throw line.expected("no keyword ${" + parts.group(1) + "}; " + advice);
    }
    Kind kind = Kind.values()[keywords.indexOf(keyword)];
    String argument = requireNonNullElse(parts.group(3), "");
    if (argument.isEmpty() == (kind == Kind.TOKEN || kind == Kind.STATIC)) {
      throw line.expected("a name after a dot only in ${token.name} and ${static.text}");
    }
    String unnamed = kind == Kind.TOKEN ? argument : keyword;
    return new MetaColumn(
        kind,
        requireNonNullElse(parts.group(2), requireNonNullElse(parts.group(4), unnamed)),
        argument);
  }
}

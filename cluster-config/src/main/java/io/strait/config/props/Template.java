package io.strait.config.props;

import static java.util.stream.Collectors.joining;

import io.strait.config.syntax.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Text with {@code ${keyword[argument]}} in it, which is filled in for a record or a file. */
public record Template(List<Part> parts) {
  public sealed interface Part {}

  public record Text(String text) implements Part {}

  /** Its arguments have been checked. Those of a function can hold further keywords. */
  public record Call(Keyword keyword, List<Template> arguments) implements Part {
    /** An argument that is plain text. */
    public String argument(int index, String otherwise) {
      return index < arguments.size() ? arguments.get(index).start() : otherwise;
    }
  }

  public enum Keyword {
    FULLY_QUALIFIED_TABLE_NAME("fullyQualifiedTableName", 0, 0),
    CATALOG_NAME("catalogName", 0, 0),
    SCHEMA_NAME("schemaName", 0, 0),
    TABLE_NAME("tableName", 0, 0),
    GROUP_NAME("groupName", 0, 0),
    OP_TYPE("opType", 0, 0),
    POSITION("position", 0, 0),
    XID("xid", 0, 0),
    PRIMARY_KEYS("primaryKeys", 0, 1),
    COLUMN_VALUE("columnValue", 1, 1),
    TOKEN("token", 1, 1),
    STATIC_MAP("staticMap", 1, 1),
    CURRENT_TIMESTAMP("currentTimestamp", 0, 1),
    OPERATION_TIMESTAMP("operationTimestamp", 0, 1),
    UUID("uuid", 0, 0),
    NULL("null", 0, 0),
    EMPTY_STRING("emptyString", 0, 0),
    TO_LOWER_CASE("toLowerCase", 1, 1),
    TO_UPPER_CASE("toUpperCase", 1, 1),
    SUBSTRING("substring", 2, 3);

    final String spelling;
    final int fewestArguments;
    final int mostArguments;

    Keyword(String spelling, int fewestArguments, int mostArguments) {
      this.spelling = spelling;
      this.fewestArguments = fewestArguments;
      this.mostArguments = mostArguments;
    }
  }

  /** For one that is written in the code. */
  public static Template of(String text) {
    return TemplateReader.read(new Line(new Source("", 1, ""), 0, 0, "a template", text));
  }

  public static Template literal(String text) {
    return new Template(List.of(new Text(text)));
  }

  public Template then(Template more) {
    return new Template(Stream.concat(parts.stream(), more.parts.stream()).toList());
  }

  /** The text before its first keyword. */
  public String start() {
    return parts.stream()
        .takeWhile(Text.class::isInstance)
        .map(part -> ((Text) part).text())
        .collect(joining());
  }

  /** Cuts it where its own text has this character. No piece is empty. */
  public List<Template> split(char separator) {
    List<List<Part>> pieces = new ArrayList<>(List.of(new ArrayList<>()));
    for (Part part : parts) {
      if (part instanceof Text text) {
        String[] between = text.text().split(Pattern.quote(String.valueOf(separator)), -1);
        for (int i = 0; i < between.length; i++) {
          if (i > 0) {
            pieces.add(new ArrayList<>());
          }
          if (!between[i].isEmpty()) {
            pieces.get(pieces.size() - 1).add(new Text(between[i]));
          }
        }
      } else {
        pieces.get(pieces.size() - 1).add(part);
      }
    }
    return pieces.stream().filter(piece -> !piece.isEmpty()).map(Template::new).toList();
  }

  public boolean uses(Keyword... any) {
    return parts.stream()
        .anyMatch(
            part ->
                part instanceof Call call
                    && (List.of(any).contains(call.keyword())
                        || call.arguments().stream().anyMatch(argument -> argument.uses(any))));
  }
}

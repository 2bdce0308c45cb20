package io.strait.config.names;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads {@code [catalog.]schema.table}: whatever {@link TablePattern#toString} writes. */
public final class TablePatterns {
  private static final String QUOTE_IT = "put a name with other characters in double quotes";

  private TablePatterns() {}

  /** One or more patterns with commas between them, as {@code --tables} takes them. */
  public static List<TablePattern> parseList(String text) {
    return parseList("tables", text);
  }

  /** The origin, such as an option's name, stands for the file in an error. */
  public static List<TablePattern> parseList(String origin, String text) {
    return parseList(origin, text, TablePatterns::read);
  }

  static <T> List<T> parseList(String origin, String text, Function<Cursor, T> reader) {
    var in = new Cursor(new Source(origin, 1, text));
    in.spanLines();
    var patterns = new ArrayList<T>();
    do {
      patterns.add(reader.apply(in));
      // A list has no comments: s.a--b is one name, and must not be read as s.a.
      if (text.startsWith("--", in.offset())) {
        throw in.error(in.offset(), "an unquoted name cannot hold --; " + QUOTE_IT);
      }
    } while (in.hasMore());
    if (in.offset() < text.length()) {
      throw in.expected("a comma", "put commas between the patterns");
    }
    return List.copyOf(patterns);
  }

  public static TablePattern read(Cursor in) {
    int start = in.nextOffset();
    var parts = new ArrayList<NamePattern>();
    do {
      parts.add(part(in));
    } while (parts.size() <= 3 && in.accept('.'));
    char next = in.peek();
    boolean comment = in.source().text().startsWith("--", in.offset());
    if (!comment && (Characters.inWord(next) || Characters.isQuote(next))) {
      throw in.expected("the end of the name", advice(next));
    }
    return switch (parts.size()) {
      case 1 ->
          throw in.error(
              start,
              "a table's name needs its schema; write schema.table, as in public.orders or public.*");
      case 2 -> new TablePattern(null, parts.get(0), parts.get(1));
      case 3 -> new TablePattern(parts.get(0), parts.get(1), parts.get(2));
      default ->
          throw in.error(
              start, "a table's name has at most three parts; quote a part that holds a dot");
    };
  }

  /** One part of a name, at the cursor. */
  public static NamePattern part(Cursor in) {
    int start = in.offset();
    if (in.peek() == '"') {
      String name = in.quoted();
      if (name.isEmpty()) {
        throw in.error(start, "a quoted name is empty; write the name between the quotes");
      }
      return NamePattern.exactly(name);
    }
    String name = in.take(Characters::inIdentifier);
    if (name.isEmpty()) {
      throw in.expected("a table's name", advice(in.peek()));
    }
    return new NamePattern(name, false);
  }

  private static String advice(char found) {
    if (found == '%') {
      return "the wildcard is *";
    }
    return Characters.inWord(found) || Characters.isQuote(found) ? QUOTE_IT : "write schema.table";
  }
}

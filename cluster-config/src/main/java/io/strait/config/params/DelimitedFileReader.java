package io.strait.config.params;

import io.strait.config.InputException;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads what follows SOURCEFILE. */
final class DelimitedFileReader {
  private static final List<String> OPTIONS =
      List.of(
          "DELIMITER",
          "QUOTE",
          "NOQUOTE",
          "ENCODING",
          "SKIP",
          "COLUMNS",
          "COLMAP",
          "COLSEXCEPT",
          "DECIMALMARK",
          "DATEFORMAT",
          "NULL",
          "NOTRIMSPACES",
          "ALLOWEMPTY",
          "MULTILINE");

  static DelimitedFile read(Cursor in) {
    int start = in.nextOffset();
    String path = Values.path(in, "a file");
    char delimiter = ',';
    char quote = '"';
    char decimalMark = '.';
    String encoding = "UTF-8";
    long skip = 0;
    List<String> columns = List.of();
    List<String> ignored = List.of();
    Map<String, String> renamed = Map.of();
    String dateFormat = null;
    String nullText = null;
    Set<String> given = new HashSet<>();
    while (in.hasMore()) {
      int at = in.offset();
      String option = in.keyword(OPTIONS);
      if (!given.add(option)) {
        throw in.error(at, option + " is given twice; remove one");
      }
      switch (option) {
        case "DELIMITER" ->
            delimiter =
                character(
                    in, "[^\\p{Alnum}]", "write one character in quotes, such as ';', or TAB");
        case "QUOTE" -> quote = character(in, "\\p{Punct}", "write one character in quotes");
        case "DECIMALMARK" -> decimalMark = character(in, "[.,]", "write ',' or '.'");
        case "ENCODING" -> encoding = encoding(in);
        case "SKIP" -> skip = Values.number(in, "a number of lines", 0, Integer.MAX_VALUE);
        case "COLUMNS" -> columns = names(in);
        case "COLSEXCEPT" -> ignored = names(in);
        case "COLMAP" -> renamed = pairs(in);
        case "DATEFORMAT" -> dateFormat = dateFormat(in);
        case "NULL" -> nullText = Values.raw(in, "the text that stands for NULL");
        default -> {}
      }
    }
    boolean quoted = !given.contains("NOQUOTE");
    if (quoted && quote == delimiter) {
      throw in.error(start, "DELIMITER and QUOTE are the same character; change one");
    }
    return new DelimitedFile(
        path,
        delimiter,
        quoted ? quote : null,
        encoding,
        skip,
        columns,
        renamed,
        ignored,
        decimalMark,
        dateFormat,
        nullText,
        !given.contains("NOTRIMSPACES"),
        given.contains("ALLOWEMPTY"),
        given.contains("MULTILINE"));
  }

  private static char character(Cursor in, String allowed, String remedy) {
    int start = in.nextOffset();
    String text = in.peek() == '\'' || in.peek() == '"' ? in.quoted() : in.take(Characters::inWord);
    String meant = text.equalsIgnoreCase("TAB") || text.equals("\\t") ? "\t" : text;
    if (meant.length() != 1 || !meant.matches(allowed)) {
      throw in.error(start, "this character cannot be used here; " + remedy);
    }
    return meant.charAt(0);
  }

  private static String encoding(Cursor in) {
    int start = in.nextOffset();
    String name = Values.word(in, "an encoding");
    try {
      return Charset.forName(name).name();
    } catch (IllegalArgumentException unknown) {
      throw in.error(
          start, "there is no such encoding; write one such as UTF-8, windows-1252 or IBM037");
    }
  }

  private static String dateFormat(Cursor in) {
    int start = in.nextOffset();
    String format = Values.raw(in, "a format");
    try {
      DelimitedFile.dates(format);
      return format;
    } catch (InputException wrong) {
      throw in.error(start, String.valueOf(wrong.getMessage()));
    }
  }

  private static List<String> names(Cursor in) {
    Clauses.open(in);
    List<String> names = new ArrayList<>();
    do {
      names.add(Values.word(in, "a field's name"));
    } while (Clauses.continues(in));
    return List.copyOf(names);
  }

  private static Map<String, String> pairs(Cursor in) {
    Clauses.open(in);
    Map<String, String> pairs = new TreeMap<>();
    do {
      int start = in.nextOffset();
      if (!in.accept("USEDEFAULTS")) {
        String column = Clauses.column(in).text();
        in.skipBlanks();
        if (!in.accept('=')) {
          throw in.expected("=", "write column = 'field'");
        } else if (pairs.put(column, Values.word(in, "a field's name")) != null) {
          throw in.error(start, "this column is given twice; remove one");
        }
      }
    } while (Clauses.continues(in));
    return pairs;
  }

  private DelimitedFileReader() {}
}

package io.strait.node.warehouse.file.csv;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.strait.config.params.DelimitedFile;
import io.strait.node.warehouse.file.Records;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses each record apart with Jackson, so that a stray quote costs one line and not the rest of
 * the file.
 */
public final class CsvRecords implements Records {
  private static final int MOST_LINES = 100_000;

  /** For {@link Records#of}. */
  public static final class Factory implements Records.Factory {
    @Override
    public Records open(InputStream bytes, DelimitedFile format) throws IOException {
      return new CsvRecords(new Lines(bytes, format.encoding()), format);
    }
  }

  private final Lines lines;
  private final DelimitedFile format;
  private final CsvFactory parsers;
  private final CsvSchema schema;

  private CsvRecords(Lines lines, DelimitedFile format) {
    this.lines = lines;
    this.format = format;
    parsers =
        CsvFactory.builder()
            .configure(CsvParser.Feature.TRIM_SPACES, format.trims())
            .enable(CsvParser.Feature.EMPTY_UNQUOTED_STRING_AS_NULL)
            .build();
    CsvSchema delimited = CsvSchema.emptySchema().withColumnSeparator(format.delimiter());
    schema =
        format.quote() == null
            ? delimited.withoutQuoteChar()
            : delimited.withQuoteChar(format.quote());
  }

  @Override
  public @Nullable Parsed next() throws IOException {
    for (Lines.Line first = lines.next(); first != null; first = lines.next()) {
      if (first.number() > format.skip() && !first.text().trim().isEmpty()) {
        Parsed record = from(first);
        // A spreadsheet saves an empty row as delimiters alone.
        if (record.flaw() != null
            || record.fields().stream().anyMatch(field -> field != null && !field.isBlank())) {
          return record;
        }
      }
    }
    return null;
  }

  private Parsed from(Lines.Line first) throws IOException {
    if (first.text().length() > Lines.LONGEST) {
      return flawed(first, "it is longer than 4 million characters");
    }
    StringBuilder text = new StringBuilder(first.text());
    List<Lines.Line> more = new ArrayList<>();
    List<@Nullable String> fields = parse(first.text());
    while (fields == null
        && parse(text.toString() + format.quote()) != null
        && readToClosingQuote(text, more)) {
      fields = parse(text.toString());
    }
    if (fields == null) {
      lines.putBack(more);
      return flawed(first, "a quote is never closed, or has text right after it");
    }
    return text.indexOf(Lines.UNDECODABLE) >= 0
        ? flawed(first, "it is not " + format.encoding() + " text; check ENCODING")
        : new Parsed(first.number(), text.toString(), fields, null);
  }

  /** Adds lines up to one with an odd number of quotes. False if none comes within the limit. */
  private boolean readToClosingQuote(StringBuilder text, List<Lines.Line> more) throws IOException {
    char quote = requireNonNull(format.quote());
    for (Lines.Line line = lines.next(); line != null; line = lines.next()) {
      more.add(line);
      if (text.append('\n').append(line.text()).length() > Lines.LONGEST
          || more.size() > MOST_LINES) {
        return false;
      } else if (line.text().chars().filter(c -> c == quote).count() % 2 == 1) {
        return true;
      }
    }
    return false;
  }

  private static Parsed flawed(Lines.Line line, String flaw) {
    return new Parsed(
        line.number(), line.text().replace(Lines.UNDECODABLE, "\uFFFD"), List.of(), flaw);
  }

  /** Null if its quotes are wrong. */
  private @Nullable List<@Nullable String> parse(String text) throws IOException {
    List<@Nullable String> fields = new ArrayList<>();
    try (CsvParser parser = parsers.createParser(text + "\n")) {
      parser.setSchema(schema);
      parser.nextToken();
      for (JsonToken token = parser.nextToken();
          token != null && token != JsonToken.END_ARRAY;
          token = parser.nextToken()) {
        fields.add(token == JsonToken.VALUE_NULL ? null : parser.getText());
      }
      return parser.nextToken() == null ? fields : null;
    } catch (JacksonException malformed) {
      return null;
    }
  }
}

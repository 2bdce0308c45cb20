package io.strait.node.warehouse.mapping;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.params.DelimitedFile;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.warehouse.Warehouse.Output;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.warehouse.file.FileValues;
import io.strait.node.warehouse.file.Header;
import io.strait.node.warehouse.file.Records;
import io.strait.node.warehouse.file.SourceFiles;
import io.strait.node.warehouse.file.SwallowedRows;
import io.strait.persistence.change.DataType.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The rows of a SOURCEFILE. One that cannot be read enters the work table with only its line and a
 * reason.
 */
final class FileInput implements Input {
  private static final String UNREADABLE = "UNREADABLE LINE";
  private static final int MOST_FIELDS = 2000;

  private final Path path;
  private final DelimitedFile format;
  private final String stamp;
  private final InputStream bytes;
  private @Nullable Records records;
  private List<String> header = List.of();
  private Map<String, Integer> places = Map.of();

  FileInput(Path path, DelimitedFile format) {
    this.path = path;
    this.format = format;
    try {
      stamp = stamp();
      bytes = Files.newInputStream(path);
    } catch (IOException e) {
      throw SourceFiles.unreadable(path, e);
    }
  }

  private String stamp() throws IOException {
    return Files.size(path) + " " + Files.getLastModifiedTime(path);
  }

  @Override
  public List<Output> outputs(Table target) {
    try {
      records = Records.of(bytes, format);
      header = format.columns().isEmpty() ? names(records.next()) : format.columns();
    } catch (IOException e) {
      throw SourceFiles.unreadable(path, e);
    }
    places = Header.match(header, format, target);
    return places.keySet().stream().map(column -> new Output(column, Types.VARCHAR, "")).toList();
  }

  private List<String> names(Records.@Nullable Parsed first) {
    if (first == null) {
      throw unusable("is empty, and has not even a header", "Replace it");
    } else if (first.flaw() != null) {
      throw unusable(
          "has a header in line %d that cannot be read: %s".formatted(first.line(), first.flaw()),
          "Correct the file or SOURCEFILE");
    } else if (first.text().indexOf(0) >= 0) {
      throw unusable(
          "has zero bytes in its header",
          "Save it as delimited text, or give its ENCODING, such as UTF-16LE");
    } else if (first.fields().size() > MOST_FIELDS) {
      throw unusable(
          "has more than " + MOST_FIELDS + " fields", "Correct the file or its DELIMITER");
    }
    return first.fields().stream().map(name -> requireNonNullElse(name, "").strip()).toList();
  }

  private Fault unusable(String what, String remedy) {
    return new Fault(
        Code.SOURCE_FILE_UNUSABLE,
        path + " " + what + ". The target was left as it was.",
        remedy + ", and run the mapping again.");
  }

  @Override
  public void readInto(WorkTable flow, Binding binding) {
    List<Field> fields = binding.fields();
    List<Integer> picked = List.copyOf(places.values());
    List<UnaryOperator<String>> conversions =
        fields.stream().map(field -> FileValues.of(field, format, flow.db().sqlDialect())).toList();
    BiPredicate<Integer, String> fits =
        (place, text) -> {
          int i = picked.indexOf(place);
          return i < 0 || isNull(text, fields.get(i)) || converts(conversions.get(i), text);
        };
    Intake intake = new Intake(flow, fields, "", i -> Intake.text(fields.get(i)));
    try {
      for (Records.Parsed record; (record = requireNonNull(records).next()) != null; ) {
        String flaw = flawOf(record, fits);
        List<@Nullable String> values =
            flaw == null
                ? Intake.pick(record.fields(), picked)
                : new ArrayList<>(Collections.nCopies(fields.size(), null));
        for (int i = 0; i < values.size(); i++) {
          if (isNull(values.get(i), fields.get(i))) {
            values.set(i, null);
          }
        }
        Intake.Entry entry = intake.entry(values, record.line());
        if (flaw != null) {
          entry.reject(UNREADABLE, record.text(), flaw);
        }
        for (int i = 0; i < values.size(); i++) {
          entry.convert(i, conversions.get(i));
        }
        intake.add(entry);
      }
      intake.finish();
      if (!stamp().equals(stamp)) {
        throw unusable("changed while it was read", "Wait until it is complete");
      }
    } catch (IOException e) {
      throw SourceFiles.unreadable(path, e);
    }
  }

  /** Only a text can be empty. */
  private boolean isNull(@Nullable String value, Field field) {
    Kind kind = field.column().type().kind();
    return value == null
        || value.equals(format.nullText())
        || (value.isBlank() && kind != Kind.TEXT && kind != Kind.CHAR);
  }

  private static boolean converts(UnaryOperator<String> conversion, String text) {
    try {
      return conversion.apply(text) != null;
    } catch (Misfit misfit) {
      return false;
    }
  }

  private @Nullable String flawOf(Records.Parsed record, BiPredicate<Integer, String> fits) {
    List<@Nullable String> fields = record.fields();
    if (record.flaw() != null) {
      return record.flaw();
    } else if (fields.size() != header.size()) {
      return "it has %s, not %d".formatted(Words.count(fields.size(), "field"), header.size());
    } else if (!format.multiline() && SwallowedRows.mayBeIn(fields, format.delimiter(), fits)) {
      return "its lines could be rows, joined by two stray quotes; give NOQUOTE if they are rows, or MULTILINE if it is one";
    }
    boolean isHeader = true;
    for (int i = 0; i < fields.size(); i++) {
      String field = requireNonNullElse(fields.get(i), "");
      if (header.get(i).isEmpty() && !field.isBlank()) {
        return "its field " + (i + 1) + " has no name in the header";
      }
      isHeader = isHeader && field.strip().equalsIgnoreCase(header.get(i));
    }
    return isHeader ? "it is a header" : null;
  }

  @Override
  public void close() {
    try {
      bytes.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(FileInput.class).debug("Could not close a file", e);
    }
  }
}

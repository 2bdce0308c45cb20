package io.strait.node.api.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.strait.node.spi.value.TextForm;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How VIEW TRAIL words a record. */
final class TrailRecords {
  private static final int LONGEST_VALUE = 1000;

  /** Under the numbers that FILESEQNO and FILERBA give it. */
  static String line(long event, int record, String what) {
    return String.format(Locale.ROOT, "%8d %7d  %s\n", event, record, Defgen.onOneLine(what));
  }

  static String describe(Entry entry, boolean withValues) {
    String tables =
        tablesOf(entry).stream().map(table -> table.name().toString()).collect(joining(", "));
    if (entry instanceof Entry.Begin begin) {
      return "BEGIN csn %s, committed %s%s"
          .formatted(
              Position.format(begin.csn()),
              Instant.EPOCH.plus(begin.commitMicros(), ChronoUnit.MICROS),
              begin.origin().isEmpty() ? "" : ", tag " + begin.origin());
    } else if (entry instanceof Entry.RowChange change) {
      return change.operation() + " " + tables + (withValues ? values(change) : "");
    } else if (entry instanceof Entry.Ddl ddl) {
      return ddl.alterations().stream()
          .map(each -> each.getClass().getSimpleName())
          .collect(joining(", ", "DDL " + tables + ": ", ""));
    } else if (entry instanceof Entry.Sequences sequences) {
      return sequences.values().stream()
          .map(value -> value.name() + (withValues ? " = " + value.number() : ""))
          .collect(joining(", ", "SEQUENCES ", ""));
    } else if (entry instanceof Entry.SchemaChange change) {
      return "NOTICE " + tables + ": " + change.action();
    }
    return (entry.getClass().getSimpleName().toUpperCase(Locale.ROOT) + " " + tables).strip();
  }

  private static String values(Entry.RowChange stored) {
    Entry.RowChange change = new TextForm(stored.table()).convert(stored);
    return image(" before", change.table(), change.before())
        + image(" after", change.table(), change.after())
        + (change.tokens().isEmpty() ? "" : " tokens " + new TreeMap<>(change.tokens()));
  }

  private static String image(String label, TableDefinition table, @Nullable Row row) {
    if (row == null) {
      return "";
    }
    StringJoiner values = new StringJoiner(", ", label + " (", ")");
    int field = row.start();
    for (Column column : table.columns()) {
      int length = row.lengthAt(field);
      if (length == Row.NULL) {
        values.add(column.name() + " = NULL");
      } else if (length != Row.ABSENT) {
        String value =
            new String(row.data(), field + Integer.BYTES, Math.min(length, LONGEST_VALUE), UTF_8);
        values.add(
            column.name()
                + " = '"
                + value.replace("'", "''")
                + (length > LONGEST_VALUE ? "'... (" + length + " bytes)" : "'"));
      }
      field = row.next(field);
    }
    return values.toString();
  }

  static List<TableDefinition> tablesOf(Entry entry) {
    if (entry instanceof Entry.RowChange change) {
      return List.of(change.table());
    } else if (entry instanceof Entry.Truncate truncate) {
      return truncate.tables();
    } else if (entry instanceof Entry.Ddl ddl) {
      return List.of(ddl.table());
    }
    return entry instanceof Entry.SchemaChange change ? List.of(change.table()) : List.of();
  }

  private TrailRecords() {}
}

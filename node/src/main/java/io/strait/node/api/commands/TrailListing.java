package io.strait.node.api.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.TrailCommands;
import io.strait.config.names.TablePattern;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.process.Services;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.value.TextForm;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.trail.TrailStore;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** VIEW TRAIL: a line for each record, under the numbers that FILESEQNO and FILERBA give it. */
final class TrailListing {
  private static final int LONGEST_VALUE = 1000;
  private static final int LONGEST_LISTING = 16 << 20;

  private final TrailCommands.ViewTrail view;
  private final EntryReader decoder = new EntryReader();
  private final StringBuilder text = new StringBuilder();
  private int listed;

  TrailListing(TrailCommands.ViewTrail view) {
    this.view = view;
  }

  Reply from(Services services) {
    Catalog catalog = services.catalog().read();
    String trail = catalog.trailMeant(view.trail());
    if (!catalog.trails().containsKey(trail)) {
      throw new InputException("there is no trail " + trail + "; INFO TRAIL * lists them");
    }
    TrailStore store = services.trails();
    TrailStore.Extent extent = store.extent(trail);
    text.append("Trail %s has events %s to %s.\n".formatted(trail, extent.first(), extent.last()));
    long next = Math.max(view.event(), extent.first());
    for (List<TrailEvent> events = store.read(trail, next);
        !events.isEmpty() && next <= extent.last();
        events = store.read(trail, next)) {
      for (TrailEvent event : events) {
        if (!list(event)) {
          return new Reply.Text(text.toString());
        }
        next = event.number() + 1;
      }
    }
    return new Reply.Text(text + Words.count(listed, "record") + ".\n");
  }

  /** Returns false if the listing is full. */
  private boolean list(TrailEvent event) {
    Batch batch = event.batch();
    if (batch.kind() == Batch.Kind.ABORT || batch.kind() == Batch.Kind.GAP) {
      line(event, 0, batch.kind() + " at " + batch.position());
    }
    int record = 0;
    for (Entry entry : decoder.read(batch)) {
      record += 2;
      if ((event.number() == view.event() && record < view.record()) || !isWanted(entry)) {
        continue;
      }
      if (listed == view.count() || text.length() > LONGEST_LISTING) {
        text.append(
            "There is more, from EXTSEQNO %s, EXTRBA %s on.\n".formatted(event.number(), record));
        return false;
      }
      listed++;
      line(event, record, describe(entry));
    }
    return true;
  }

  private boolean isWanted(Entry entry) {
    TablePattern wanted = view.tables();
    return wanted == null
        || tablesOf(entry).stream().anyMatch(table -> Selection.matches(wanted, table.lineage()));
  }

  private static List<TableDefinition> tablesOf(Entry entry) {
    if (entry instanceof Entry.RowChange change) {
      return List.of(change.table());
    } else if (entry instanceof Entry.Truncate truncate) {
      return truncate.tables();
    } else if (entry instanceof Entry.Ddl ddl) {
      return List.of(ddl.table());
    }
    return entry instanceof Entry.SchemaChange change ? List.of(change.table()) : List.of();
  }

  private String describe(Entry entry) {
    String tables =
        tablesOf(entry).stream().map(table -> table.name().toString()).collect(joining(", "));
    if (entry instanceof Entry.Begin begin) {
      return "BEGIN csn %s, committed %s%s"
          .formatted(
              Position.format(begin.csn()),
              Instant.EPOCH.plus(begin.commitMicros(), ChronoUnit.MICROS),
              begin.origin().isEmpty() ? "" : ", tag " + begin.origin());
    } else if (entry instanceof Entry.RowChange change) {
      return change.operation() + " " + tables + (view.values() ? values(change) : "");
    } else if (entry instanceof Entry.Ddl ddl) {
      return ddl.alterations().stream()
          .map(each -> each.getClass().getSimpleName())
          .collect(joining(", ", "DDL " + tables + ": ", ""));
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

  private void line(TrailEvent event, int record, String what) {
    text.append(
        String.format(
            Locale.ROOT, "%8d %7d  %s\n", event.number(), record, Defgen.onOneLine(what)));
  }
}

package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.node.replication.extract.KnownTables;
import io.strait.node.replication.extract.TableIndex;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.run.Progress;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.trail.TrailStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** What a reader's own trail proves about the tables that its statements name in full. */
final class TrailTables {
  private final TrailStore trails;
  private final Statements statements;
  private final Progress progress;
  private final EntryReader decoder = new EntryReader();

  TrailTables(TrailStore trails, Statements statements, Progress progress) {
    this.trails = trails;
    this.statements = statements;
    this.progress = progress;
  }

  /** The tables of the events that are still to be read, as far as it takes to find these names. */
  Set<TableName> unread(List<TablePattern> names) {
    return from(statements.process().needsFrom(progress), names);
  }

  private Set<TableName> from(long first, List<TablePattern> names) {
    String trail = requireNonNull(statements.process().placement()).trail();
    Set<TableName> found = new HashSet<>();
    List<TablePattern> left = new ArrayList<>(names);
    long last = trails.extent(trail).last();
    for (long next = first; !left.isEmpty() && next <= last; ) {
      List<TrailEvent> events = trails.read(trail, next);
      events.forEach(event -> lineagesIn(decoder.read(event.batch())).forEach(found::addAll));
      left.removeIf(TableIndex.of(found)::has);
      next = events.isEmpty() ? last + 1 : events.get(events.size() - 1).number() + 1;
    }
    return found;
  }

  /**
   * For a reader that cannot ask the source. It throws before the reader gets an event that proves
   * a name wrong: a load lists its tables, and a table may differ from a quoted name in letter
   * case.
   */
  Consumer<TrailEvent> inspector(KnownTables known, boolean readsOnce) {
    List<TablePattern> named = statements.selection().namedInFull();
    TableIndex earlier = TableIndex.of(known.all());
    List<TablePattern> doubtful = new ArrayList<>(named);
    doubtful.removeIf(
        name -> !(name.schema().quoted() || name.table().quoted()) || earlier.has(name));
    AtomicBoolean awaitsListing = new AtomicBoolean(readsOnce && !named.isEmpty());
    return event -> {
      Batch batch = event.batch();
      if (batch.rawLength() > 0
          && OneOffLoads.isLoad(batch.capture())
          && awaitsListing.getAndSet(false)) {
        requireInLoad(event, named);
      }
      if (!doubtful.isEmpty()) {
        refuseOtherCase(lineagesIn(decoder.read(batch)), doubtful, known);
      }
    };
  }

  private void requireInLoad(TrailEvent first, List<TablePattern> named) {
    List<Entry> entries = decoder.read(first.batch());
    if (entries.stream().anyMatch(OneOffLoads::isListing)) {
      TableIndex tables = new TableIndex();
      lineagesIn(entries).forEach(tables::addAll);
      // Further loads may have been appended to the file.
      tables.addAll(
          from(first.number() + 1, named.stream().filter(name -> !tables.has(name)).toList()));
      List<String> errors =
          named.stream()
              .filter(name -> !tables.has(name))
              .map(
                  name ->
                      statements.matchesNothing(
                          name, "in the load", statements.nearest(name, tables)))
              .toList();
      if (!errors.isEmpty()) {
        throw statements.fault(errors);
      }
    }
  }

  private void refuseOtherCase(
      Set<List<TableName>> lineages, List<TablePattern> doubtful, KnownTables known) {
    for (TablePattern name : List.copyOf(doubtful)) {
      if (lineages.stream().anyMatch(lineage -> Selection.matches(name, lineage))) {
        known.add(List.of(Selection.nameOf(name)));
        doubtful.remove(name);
        continue;
      }
      TablePattern anyCase =
          new TablePattern(
              null,
              new NamePattern(name.schema().text(), false),
              new NamePattern(name.table().text(), false));
      for (List<TableName> lineage : lineages) {
        if (Selection.matches(anyCase, lineage) && !statements.mentions(lineage)) {
          throw statements.fault(
              List.of(
                  statements.matchesNothing(
                      name, "in the trail so far", TableIndex.of(lineage).find(anyCase)),
                  "If the source has both, leave that one out with %sEXCLUDE %s."
                      .formatted(statements.keyword(), Selection.exactly(lineage.get(0)))));
        }
      }
    }
  }

  private static Set<List<TableName>> lineagesIn(List<Entry> entries) {
    Set<TableDefinition> tables = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Entry entry : entries) {
      if (entry instanceof Entry.RowChange change) {
        tables.add(change.table());
      } else if (entry instanceof Entry.Truncate truncate) {
        tables.addAll(truncate.tables());
      } else if (entry instanceof Entry.Ddl change) {
        tables.add(change.before());
        tables.add(change.table());
      } else if (entry instanceof Entry.SchemaChange change) {
        tables.add(change.table());
      }
    }
    return tables.stream().map(TableDefinition::lineage).collect(toSet());
  }
}

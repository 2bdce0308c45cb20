package io.strait.node.replication.replicat;

import io.strait.node.replication.transform.Discards;
import io.strait.node.replication.transform.Entries;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.Discard;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The transactions that are not applied as they are: by the operator's word, or REPERROR's. */
final class SkippedTransactions {
  /** SKIPTRANSACTION keeps so much of its transaction as discards. */
  private static final int MOST_DISCARDS = 1000;

  private static final int MOST_CHARACTERS = 4 << 20;

  private final Steering steering;
  private final UnmovedStarts unmoved;
  private final Predicate<TableDefinition> isWatched;
  private final List<Discard> discards = new ArrayList<>();
  private final Map<TableName, Long> skippedChanges = new TreeMap<>();
  private long keptCharacters;
  private boolean byOperator;
  private final TableMap map;
  private final TrailCursor cursor;
  private final Run run;

  private boolean skips;
  private boolean maySkip;
  private long firstPassed = -1;

  SkippedTransactions(
      TableMap map, TrailCursor cursor, Predicate<TableDefinition> isWatched, Run run) {
    this.isWatched = isWatched;
    this.steering = run.steering();
    this.map = map;
    this.cursor = cursor;
    this.run = run;
    maySkip = steering.skip() != 0;
    unmoved = new UnmovedStarts(map, steering);
  }

  Steering steering() {
    return steering;
  }

  void begin(long csn) {

    skips = csn < steering.fromCsn();
    if (skips && firstPassed < 0) {
      firstPassed = csn;
      run.note(
          "Skipping the transactions from "
              + Position.format(csn)
              + " to before "
              + Position.format(steering.fromCsn())
              + ".");
    }
  }

  /** SKIPTRANSACTION is for the first transaction that has something for this replicat. */
  boolean skips(Entry entry, PendingTransactions pending) {
    unmoved.refuseAt(entry, pending.csn());
    if (maySkip && concernsTarget(entry)) {
      maySkip = false;
      byOperator = cursor.useSkip(steering.skip());
      skips |= byOperator;
    }
    if (byOperator && concernsTarget(entry)) {
      keep(entry, pending.place());
    }
    return skips;
  }

  /** To be called before the checkpoint can pass the transaction. */
  void end(long csn) {
    if (byOperator) {
      byOperator = false;
      run.discard(discards);
      run.note(
          "Skipped the transaction at %s, as START was told to. It had %s in %s; VIEW DISCARD shows %s of them."
              .formatted(
                  Position.format(csn),
                  Words.count(
                      skippedChanges.values().stream().mapToLong(Long::longValue).sum(), "change"),
                  Words.some(
                      skippedChanges.entrySet().stream()
                          .map(each -> each.getKey() + ": " + each.getValue())
                          .toList(),
                      "table"),
                  discards.size()));
      discards.clear();
    }
  }

  private void keep(Entry entry, Place place) {
    List<TableName> tables =
        Entries.tablesOf(entry).stream().map(TableDefinition::name).distinct().toList();
    skippedChanges.merge(tables.get(0), 1L, Long::sum);
    if (discards.size() < MOST_DISCARDS && keptCharacters < MOST_CHARACTERS) {
      String reason = "SKIPTRANSACTION has left it out.";
      Discard discard =
          entry instanceof Entry.RowChange change
              ? Discards.bounded(change, place, map.process(), reason)
              : new Discard(
                  place.csn() + " " + place.sequence(),
                  "%s of %s at %s. %s"
                      .formatted(
                          entry instanceof Entry.Truncate ? "TRUNCATE" : "A schema change",
                          Words.some(tables, "table"),
                          Position.format(place.csn()),
                          reason));
      discards.add(discard);
      keptCharacters += discard.text().length();
    }
  }

  private boolean concernsTarget(Entry entry) {
    return Entries.tablesOf(entry).stream()
        .anyMatch(table -> map.maps(table.lineage()) || isWatched.test(table));
  }
}

package io.strait.node.connector.postgres.capture;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.postgres.session.TypeCatalog;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as the trail has been told it, where there are no event triggers. It is stored as JSON.
 *
 * @param stamp of the reading that it was last compared with, which may lie ahead of the log
 * @param early null if the facts are those of that reading
 */
record KnownTable(TableFacts facts, TableStamp stamp, @Nullable Early early) {
  /**
   * What was told before its place in the log. A reader may have skipped that, as older than its
   * load or its position, so the next reading tells it again.
   *
   * @param settled the facts of the last reading
   * @param guessed whether the columns may have other numbers than the facts give them
   * @param changedBy the transaction whose rows last showed a change; 0 for none
   */
  record Early(TableFacts settled, boolean rewritten, boolean guessed, long changedBy) {}

  static KnownTable of(CatalogReading.Seen seen) {
    return new KnownTable(seen.facts(), seen.stamp(), null);
  }

  KnownTable with(TableFacts others, TableStamp otherStamp) {
    return new KnownTable(
        others, otherStamp, requireNonNullElse(early, new Early(facts, false, false, 0)));
  }

  /** For one that has just been made by {@link #with}. A doubt stays until the next reading. */
  KnownTable doubting(boolean rows, boolean numbers, long transaction) {
    Early was = requireNonNull(early);
    return new KnownTable(
        facts,
        stamp,
        new Early(was.settled(), was.rewritten() || rows, was.guessed() || numbers, transaction));
  }

  boolean guessed() {
    return early != null && early.guessed();
  }

  /** Whether its rows are to be read afresh at the next reading. */
  boolean isInDoubt() {
    return early != null && (early.guessed() || early.rewritten());
  }

  /** As it would be had nothing been told early. Its columns and its name came with its rows. */
  TableFacts unhurried() {
    if (early == null) {
      return facts;
    }
    TableFacts settled = early.settled();
    List<TableFacts.Attribute> columns =
        facts.columns().stream()
            .map(
                column ->
                    settled
                        .column(column.number())
                        .filter(column::hasTypeOf)
                        .map(old -> old.named(column.name()))
                        .orElse(column))
            .toList();
    List<TableFacts.Index> indexes =
        settled.indexes().stream()
            .filter(
                index ->
                    index.columns().stream()
                        .allMatch(number -> number == 0 || facts.column(number).isPresent()))
            .toList();
    List<TableName> lineage =
        Stream.concat(
                Stream.of(facts.name()),
                (facts.parent() == null ? settled : facts).lineage().stream().skip(1))
            .toList();
    return new TableFacts(
        facts.id(),
        lineage,
        facts.wanted(),
        settled.parent(),
        settled.bound(),
        facts.partitioning(),
        facts.inherited(),
        columns,
        indexes,
        settled.checks(),
        settled.rowSecurity());
  }

  /** Whether its changes are in the log. */
  boolean isCaptured() {
    return stamp.listing() != 0 || stamp.file() == 0;
  }

  /** Whether a change to a type or a function can change what its rows may hold. */
  boolean usesSharedObjects() {
    return facts.columns().stream()
            .anyMatch(column -> !TypeCatalog.isBuiltIn((int) column.declared()))
        || facts.checks().stream().anyMatch(check -> check.calls() != null);
  }
}

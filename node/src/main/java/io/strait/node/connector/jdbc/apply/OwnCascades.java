package io.strait.node.connector.jdbc.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Reference;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps account of the rows that a target's own foreign keys change, where no session can switch
 * those off. The source has logged the same changes, and they may come after the parent's.
 *
 * <p>Invariant: a transaction commits only if, for each row of a replicated table that a key has
 * changed, the source's own change has come and found its work done.
 */
final class OwnCascades {
  /** What a foreign key does to its table's rows: it deletes them, or else sets its columns. */
  record Effect(Reference by, boolean deletes) {}

  /**
   * Rows that are about to change.
   *
   * @param effect null for the row that the replicat writes
   * @param changed their columns that get new values; empty if they are deleted
   * @param condition on the table whose alias has the given number
   */
  private record Rows(
      TableName table,
      @Nullable Effect effect,
      List<String> changed,
      IntFunction<BoundSql> condition) {}

  private final TargetSession writing;
  private final TargetCatalog catalog;
  private Map<Effect, Long> awaited = new LinkedHashMap<>();
  private Map<Effect, Long> atMark = Map.of();

  OwnCascades(TargetSession writing, TargetCatalog catalog) {
    this.writing = writing;
    this.catalog = catalog;
  }

  /**
   * Makes a change to one row, and returns how many rows it met. {@code changed} is empty for a
   * delete.
   */
  int around(TableName table, BoundSql row, List<String> changed, IntSupplier change) {
    Map<Effect, Long> caused = new LinkedHashMap<>();
    List<Rows> reached = new ArrayList<>(List.of(new Rows(table, null, changed, any -> row)));
    Deque<Rows> open = new ArrayDeque<>();
    addChildren(reached.get(0), open);
    while (!open.isEmpty()) {
      Rows next = open.removeFirst();
      long count = countNew(next, reached);
      if (count > 0) {
        caused.merge(requireNonNull(next.effect()), count, Long::sum);
        reached.add(next);
        addChildren(next, open);
      }
    }
    int met = change.getAsInt();
    caused.forEach((effect, count) -> awaited.merge(effect, count, Long::sum));
    return met;
  }

  /** Deletes come first, since a row that is deleted is not updated as well. */
  private void addChildren(Rows parents, Deque<Rows> open) {
    boolean deleted = parents.changed().isEmpty();
    for (Reference each : catalog.references()) {
      ForeignKey key = each.key();
      ForeignKey.Action action = deleted ? key.onDelete() : key.onUpdate();
      if (key.parent().equals(parents.table())
          && action != ForeignKey.Action.NO_ACTION
          && (deleted || !Collections.disjoint(key.parentColumns(), parents.changed()))) {
        boolean deletes = deleted && action == ForeignKey.Action.CASCADE;
        Rows children =
            new Rows(
                each.child(),
                new Effect(each, deletes),
                deletes ? List.of() : key.columns(),
                alias -> referring(key, parents, alias));
        if (deletes) {
          open.addFirst(children);
        } else {
          open.addLast(children);
        }
      }
    }
  }

  private BoundSql referring(ForeignKey key, Rows parents, int alias) {
    Vendor vendor = writing.vendor();
    BoundSql exists =
        new BoundSql(
                "exists (select 1 from "
                    + vendor.quote(key.parent())
                    + " r"
                    + (alias + 1)
                    + " where ")
            .add(parents.condition().apply(alias + 1));
    for (int i = 0; i < key.columns().size(); i++) {
      exists.add(
          " and r"
              + (alias + 1)
              + "."
              + vendor.quote(key.parentColumns().get(i))
              + " = r"
              + alias
              + "."
              + vendor.quote(key.columns().get(i)));
    }
    return exists.add(")");
  }

  /** A row can be reached on several paths, or in a cycle, and changes only once. */
  private long countNew(Rows rows, List<Rows> reached) {
    BoundSql query =
        new BoundSql("select count(*) from " + writing.vendor().quote(rows.table()) + " r0 where ")
            .add(rows.condition().apply(0));
    reached.stream()
        .filter(
            other ->
                other.table().equals(rows.table())
                    && (other.changed().isEmpty() || Objects.equals(other.effect(), rows.effect())))
        .forEach(
            other ->
                query
                    .add(" and case when ")
                    .add(other.condition().apply(0))
                    .add(" then 1 else 0 end = 0"));
    AtomicLong count = new AtomicLong();
    writing.query(query, row -> count.set(row.getLong(1)));
    return count.get();
  }

  /** What has been done to rows of this table whose changes have yet to come. */
  List<Effect> awaitedIn(TableName table) {
    return awaited.keySet().stream().filter(effect -> effect.by().child().equals(table)).toList();
  }

  /** One of those changes has come. */
  void confirm(Effect effect) {
    awaited.computeIfPresent(effect, (same, count) -> count == 1 ? null : count - 1);
  }

  /** Before a commit. A table that no replicat writes is the operator's, and so are its keys. */
  void requireConfirmed(Predicate<TableName> isFed) {
    awaited.forEach(
        (effect, count) -> {
          if (isFed.test(effect.by().child())) {
            throw refusal(effect.by(), Words.count(count, "row"));
          }
        });
  }

  /** Before all rows of a table are deleted, of which no change to its children tells. */
  void requireChildless(TargetTable table, Set<TableName> emptied) {
    for (Reference each : table.incoming()) {
      if (each.actsOnDelete() && !emptied.contains(each.child())) {
        String referring =
            each.key().columns().stream()
                .map(column -> writing.vendor().quote(column) + " is not null")
                .collect(
                    joining(
                        " and ",
                        "(select 1 n from " + writing.vendor().quote(each.child()) + " where ",
                        ") r"));
        writing.query(
            new BoundSql(writing.dialect().ddl().anyRow(referring)),
            row -> {
              throw refusal(each, "rows");
            });
      }
    }
  }

  private static Rejection refusal(Reference by, String rows) {
    return new Rejection(
        Code.TARGET_REJECTED_ROW,
        "its foreign key %s would change %s of %s that the source has not changed; disable that key"
            .formatted(TableName.readable(by.key().name()), rows, by.child()));
  }

  void mark() {
    atMark = new LinkedHashMap<>(awaited);
  }

  void undo() {
    awaited = new LinkedHashMap<>(atMark);
  }

  /** The transaction has ended. */
  void clear() {
    awaited.clear();
  }
}

package io.strait.persistence.change;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Counts what passed, per table. Used by one thread at a time. */
public final class Tally {
  public enum Kind {
    LOADED,
    INSERTS,
    UPDATES,
    DELETES,
    TRUNCATES,
    DDL,
    DISCARDED,
    /** Errors that REPERROR was told to ignore. */
    IGNORED,
    EXCEPTIONS,
    FILTERED,
    INSERT_COLLISIONS,
    UPDATE_COLLISIONS,
    DELETE_COLLISIONS,
    CONFLICTS,
    /** Changes in which CONVERT has replaced a value. */
    CONVERSIONS
  }

  private static final int KINDS = Kind.values().length;

  private final Map<TableName, long[]> tables = new HashMap<>();
  private long transactions;

  /** Counts an entry under the name of its source table. */
  public void count(Entry entry) {
    if (entry instanceof Entry.RowChange change) {
      count(change.table().name(), change.operation());
    } else if (entry instanceof Entry.Truncate truncate) {
      truncate.tables().forEach(table -> add(table.name(), Kind.TRUNCATES, 1));
    } else if (entry instanceof Entry.Commit) {
      transactions++;
    }
  }

  public void count(TableName table, Entry.Operation operation) {
    add(
        table,
        switch (operation) {
          case INSERT -> Kind.INSERTS;
          case UPDATE -> Kind.UPDATES;
          case DELETE -> Kind.DELETES;
        },
        1);
  }

  @SuppressWarnings("EnumOrdinal") // never stored, and this is done for every row
  public void add(TableName table, Kind kind, long count) {
    tables.computeIfAbsent(table, name -> new long[KINDS])[kind.ordinal()] += count;
  }

  public void addTransactions(long count) {
    transactions += count;
  }

  public void add(Tally other) {
    transactions += other.transactions;
    for (TableName table : other.tables()) {
      for (Kind kind : Kind.values()) {
        add(table, kind, other.get(table, kind));
      }
    }
  }

  public long transactions() {
    return transactions;
  }

  /** Inserts, updates and deletes. */
  public long changes() {
    return tables().stream()
        .mapToLong(
            table -> get(table, Kind.INSERTS) + get(table, Kind.UPDATES) + get(table, Kind.DELETES))
        .sum();
  }

  public Set<TableName> tables() {
    return tables.keySet();
  }

  @SuppressWarnings("EnumOrdinal")
  public long get(TableName table, Kind kind) {
    return requireNonNull(tables.get(table))[kind.ordinal()];
  }
}

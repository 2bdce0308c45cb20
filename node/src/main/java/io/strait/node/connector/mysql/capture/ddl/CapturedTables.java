package io.strait.node.connector.mysql.capture.ddl;

import io.strait.node.spi.capture.JoinReason;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The captured tables as they stand at one place in the log. Each change returns the entries that
 * tell a trail of it.
 *
 * <p>Where the log does not say what a table has become, today's catalog is taken as a guess and
 * the table is marked as rewritten. The guess is right once the log has been read up to the moment
 * at which it was made, with no statement on that table in between.
 */
public final class CapturedTables {
  /** The server as it is now, which can be days ahead of the log. */
  public interface Present {
    /** With {@link SourceTable#guessedUntil} set; empty for a view, a sequence or nothing. */
    Optional<SourceTable> table(TableName name);

    Optional<String> collationOf(String schema);

    /** Whether the table is there today, and nothing after this place in the log has made it. */
    boolean hasStayed(TableName name);

    /** When the server last started, in seconds since 1970. */
    long startedAt();
  }

  private final Present present;
  private final TemporaryTables temporary;
  private final String instance;
  private final Predicate<TableName> wanted;
  private final Map<TableName, SourceTable> tables = new HashMap<>();
  private final Map<Long, TableDefinition> definitions = new HashMap<>();
  private final Map<Long, Optional<SourceTable>> changed = new HashMap<>();
  private long version;
  private long actingKeysAt = -1;
  private List<SourceTable> withActingKeys = List.of();

  public CapturedTables(
      Collection<SourceTable> initial,
      TemporaryTables.All temporary,
      Predicate<TableName> wanted,
      Present present,
      String instance) {
    this.temporary = new TemporaryTables(temporary);
    this.wanted = wanted;
    this.present = present;
    this.instance = instance;
    initial.forEach(table -> tables.put(table.name(), table));
  }

  public Collection<SourceTable> all() {
    return List.copyOf(tables.values());
  }

  public TemporaryTables temporary() {
    return temporary;
  }

  public Optional<SourceTable> find(TableName name) {
    return Optional.ofNullable(tables.get(name));
  }

  /** Those with a foreign key that changes their rows. */
  public List<SourceTable> withActingKeys() {
    if (actingKeysAt != version) {
      actingKeysAt = version;
      withActingKeys =
          tables.values().stream()
              .filter(table -> table.foreignKeys().stream().anyMatch(Table.ForeignKey::acts))
              .sorted(Comparator.comparing(SourceTable::name))
              .toList();
    }
    return withActingKeys;
  }

  /** Whether a table that comes by this name is to be captured. */
  public boolean wants(TableName name) {
    return wanted.test(name);
  }

  /** The same object for as long as the table stays as it is. */
  public TableDefinition definition(SourceTable current) {
    return definitions.computeIfAbsent(current.id(), id -> current.definition(instance));
  }

  /** Grows with every change. */
  public long version() {
    return version;
  }

  /** What has become of the tables that changed since the last call, by their ids. */
  public Map<Long, Optional<SourceTable>> takeChanges() {
    if (changed.isEmpty()) {
      return Map.of();
    }
    Map<Long, Optional<SourceTable>> taken = Map.copyOf(changed);
    changed.clear();
    return taken;
  }

  public Entry join(SourceTable table, String reason) {
    put(table);
    return new Entry.SchemaChange(
        definition(table), Entry.SchemaChange.JOINED, Map.of(JoinReason.REASON, reason));
  }

  public void release(SourceTable table) {
    tables.remove(table.name());
    definitions.remove(table.id());
    changed.put(table.id(), Optional.empty());
    version++;
  }

  /** For rows that do not fit what is known of their table, as after DDL that was not logged. */
  public Entry reconcile(SourceTable asLogged, Predicate<SourceTable> fits, long csn) {
    Optional<SourceTable> today = present.table(asLogged.name());
    SourceTable was = tables.get(asLogged.name());
    SourceTable best =
        today
            .filter(fits)
            .orElse(
                asLogged.with(
                    was != null
                        ? was.foreignKeys()
                        : today.map(SourceTable::foreignKeys).orElse(List.of())));
    return was == null
        ? join(
            best.as(SourceTable.idOf(best.name(), csn), best.guessedUntil()), JoinReason.WITH_ROWS)
        : rewrite(was, best);
  }

  Present present() {
    return present;
  }

  /** A table that the log does not describe. If it has gone since, its rows will tell of it. */
  List<Entry> adopt(TableName name, long csn, String reason) {
    return present
        .table(name)
        .map(table -> join(table.as(SourceTable.idOf(name, csn), table.guessedUntil()), reason))
        .stream()
        .toList();
  }

  /** Something has happened to the table that the log does not describe. */
  Entry guess(SourceTable was) {
    return rewrite(was, present.table(was.name()).orElse(was.as(was.id(), Long.MAX_VALUE)));
  }

  Entry rewrite(SourceTable was, SourceTable now) {
    return replace(was, now.as(was.id(), now.guessedUntil()), Differences.guessed(was, now));
  }

  Entry.Ddl replace(SourceTable was, SourceTable now, List<Alteration> alterations) {
    TableDefinition before = definition(was);
    tables.remove(was.name());
    put(now);
    return new Entry.Ddl(before, definition(now), alterations);
  }

  Entry create(SourceTable table) {
    put(table);
    return new Entry.Ddl(definition(table), definition(table), Differences.ofNew(table));
  }

  Entry drop(SourceTable table) {
    TableDefinition before = definition(table);
    release(table);
    return new Entry.Ddl(before, before, List.of(new Alteration.DropTable()));
  }

  /** Foreign keys follow their parent's new name, and those of its columns. */
  void updateReferences(TableName from, TableName to, Map<String, String> columns) {
    for (SourceTable table : all()) {
      List<Table.ForeignKey> keys =
          table.foreignKeys().stream()
              .map(key -> ForeignKeys.afterChangeOfParent(key, from, to, columns))
              .toList();
      if (!keys.equals(table.foreignKeys())) {
        put(table.with(keys));
      }
    }
  }

  private void put(SourceTable table) {
    tables.put(table.name(), table);
    definitions.remove(table.id());
    changed.put(table.id(), Optional.of(table));
    version++;
  }
}

package io.strait.node.connector.mysql.capture.ddl;

import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table while a statement makes or changes it. Old names hold until the statement's end. */
final class TableDraft {
  /** {@code was} is its name before the statement; empty for a new column. */
  private record Slot(String was, SourceColumn column) {}

  private final SourceTable before;
  private final List<Slot> slots = new ArrayList<>();
  private final List<Index> keptIndexes;
  private final List<ForeignKey> keptKeys;
  private final List<Index> newIndexes = new ArrayList<>();
  private final List<ForeignKey> newKeys = new ArrayList<>();
  private final Set<String> redefined = new HashSet<>();
  private String collation;
  private String engine;
  private @Nullable String rowEnd;

  TableDraft(SourceTable before) {
    this.before = before;
    before.columns().forEach(column -> slots.add(new Slot(column.name(), column)));
    keptIndexes = new ArrayList<>(before.indexes());
    keptKeys = new ArrayList<>(before.foreignKeys());
    collation = before.collation();
    engine = before.engine();
    rowEnd = before.rowEnd();
  }

  TableName name() {
    return before.name();
  }

  String collation() {
    return collation;
  }

  void setCollation(String other) {
    collation = other;
  }

  void setEngine(String other) {
    engine = other;
  }

  void setRowEnd(String column) {
    rowEnd = column;
  }

  boolean has(String column) {
    return before.indexOf(column) >= 0
        || slots.stream().anyMatch(slot -> slot.column().isNamed(column));
  }

  void add(SourceColumn column) {
    slots.add(new Slot("", column));
  }

  void drop(String column) {
    slots.remove(find(column));
  }

  void change(String column, UnaryOperator<SourceColumn> change) {
    int place = find(column);
    slots.set(place, new Slot(slots.get(place).was(), change.apply(slots.get(place).column())));
  }

  void redefine(String column, SourceColumn definition) {
    redefined.add(slots.get(find(column)).was());
    change(column, was -> definition);
  }

  void changeAll(UnaryOperator<SourceColumn> change) {
    slots.replaceAll(slot -> new Slot(slot.was(), change.apply(slot.column())));
  }

  /** By the columns' new names; to the front if there is none to follow. */
  void move(String column, @Nullable String after) {
    Slot moved = slots.remove(findNew(column));
    slots.add(after == null ? 0 : findNew(after) + 1, moved);
  }

  boolean hasIndex(String name) {
    return Stream.concat(keptIndexes.stream(), newIndexes.stream())
        .anyMatch(index -> index.name().equalsIgnoreCase(name));
  }

  /** One without a name is called after its first column, as on the server. */
  void add(String name, Index.Role role, List<Index.Part> parts) {
    String chosen =
        role == Index.Role.PRIMARY ? "PRIMARY" : name.isEmpty() ? parts.get(0).column() : name;
    for (int suffix = 2;
        name.isEmpty() && role != Index.Role.PRIMARY && hasIndex(chosen);
        suffix++) {
      chosen = parts.get(0).column() + "_" + suffix;
    }
    newIndexes.add(new Index(chosen, role, parts));
  }

  void dropIndex(String name) {
    keptIndexes.removeIf(index -> index.name().equalsIgnoreCase(name));
  }

  void renameIndex(String name, String to) {
    keptIndexes.replaceAll(
        index ->
            index.name().equalsIgnoreCase(name)
                ? new Index(to, index.role(), index.parts())
                : index);
  }

  boolean hasForeignKey(String name) {
    return keptKeys.stream().anyMatch(key -> key.name().equalsIgnoreCase(name));
  }

  /** MariaDB 12.1 and later number unnamed keys, which {@link #nextForeignKeyName} does not. */
  boolean mayHaveForeignKeyNumbered(String name) {
    return name.matches("\\d+") && !keptKeys.isEmpty() && !hasForeignKey(name);
  }

  String nextForeignKeyName() {
    String stem = ForeignKeys.stem(name());
    return stem
        + (1
            + Stream.concat(before.foreignKeys().stream(), newKeys.stream())
                .filter(key -> key.name().matches(Pattern.quote(stem) + "\\d{1,9}"))
                .mapToInt(key -> Integer.parseInt(key.name().substring(stem.length())))
                .max()
                .orElse(0));
  }

  void add(ForeignKey key) {
    newKeys.add(key);
  }

  void dropForeignKey(String name) {
    keptKeys.removeIf(key -> key.name().equalsIgnoreCase(name));
  }

  /** The new name of each column that stays, by its old one. */
  Map<String, String> survivors() {
    Map<String, String> names = new LinkedHashMap<>();
    slots.stream()
        .filter(slot -> !slot.was().isEmpty())
        .forEach(slot -> names.put(slot.was(), slot.column().name()));
    return names;
  }

  SourceTable build() {
    Map<String, String> renamed = survivors();
    List<Index> indexes =
        Stream.concat(
                keptIndexes.stream().map(index -> onColumns(index, name -> heirOf(name, renamed))),
                newIndexes.stream().map(index -> onColumns(index, this::spelling)))
            .filter(index -> !index.parts().isEmpty())
            .toList();
    Set<String> primary =
        indexes.stream()
            .filter(index -> index.role() == Index.Role.PRIMARY)
            .flatMap(index -> index.columns().stream())
            .collect(toSet());
    List<ForeignKey> keys =
        Stream.concat(
                keptKeys.stream()
                    .map(
                        key ->
                            ForeignKeys.onColumns(key, name -> renamed.getOrDefault(name, name))),
                newKeys.stream().map(key -> ForeignKeys.onColumns(key, this::spelling)))
            .toList();
    return new SourceTable(
        before.id(),
        name(),
        slots.stream()
            .map(
                slot ->
                    slot.was().isEmpty() || redefined.contains(slot.was())
                        ? slot.column()
                        : slot.column().reading(renamed))
            .map(column -> primary.contains(column.name()) ? column.required() : column)
            .toList(),
        indexes,
        engine.equals(SourceTable.INNODB) ? keys : List.of(),
        collation,
        engine,
        before.guessedUntil(),
        rowEnd == null ? null : renamed.getOrDefault(rowEnd, rowEnd));
  }

  /** A column that one statement drops and adds again keeps its place in the indexes. */
  private @Nullable String heirOf(String column, Map<String, String> renamed) {
    return renamed.containsKey(column)
        ? renamed.get(column)
        : slots.stream()
            .filter(slot -> slot.was().isEmpty() && slot.column().isNamed(column))
            .map(slot -> slot.column().name())
            .findFirst()
            .orElse(null);
  }

  private static Index onColumns(Index index, Function<String, @Nullable String> names) {
    return new Index(
        index.name(),
        index.role(),
        index.parts().stream()
            .flatMap(
                part ->
                    Stream.ofNullable(names.apply(part.column()))
                        .map(name -> new Index.Part(name, part.prefix())))
            .toList());
  }

  private String spelling(String column) {
    return slots.get(findNew(column)).column().name();
  }

  private int find(String column) {
    return IntStream.range(0, slots.size())
        .filter(i -> slots.get(i).was().equalsIgnoreCase(column))
        .findFirst()
        .orElseGet(() -> findNew(column));
  }

  private int findNew(String column) {
    return IntStream.range(0, slots.size())
        .filter(i -> slots.get(i).column().isNamed(column))
        .findFirst()
        .orElseThrow(() -> new NotUnderstood("the unknown column " + column));
  }
}

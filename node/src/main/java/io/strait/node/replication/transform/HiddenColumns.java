package io.strait.node.replication.transform;

import static java.util.Objects.requireNonNull;

import io.strait.config.api.Json;
import io.strait.config.names.NamePattern;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.CaptureStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a column out of the trail when the source renames it or its table, after which the
 * statement that hid it no longer names it. A filter follows its columns in the same way.
 *
 * <p>Invariant: what is learnt from a change is stored before the trail gets anything that follows
 * it, and holds for the table's earlier definitions too, so the log can be read again from any
 * position. It counts only while the statement that hid the column is in force. For one thread.
 */
public final class HiddenColumns {
  private static final String SUBJECT = "hidden ";

  /** A statement that has hidden columns of one table, which is or is a partition of the root. */
  private record Hiding(String statement, TableName root, List<Fate> columns) {}

  /**
   * What has become of a column that is left out or masked: its later names, and whether it is
   * gone.
   */
  private record Fate(String listed, List<String> names, boolean dropped) {}

  private record History(List<Hiding> statements) {}

  private final Map<Long, History> byTable = new HashMap<>();
  private final Consumer<CaptureStore.Version> save;

  /** One that remembers for as long as it lives. */
  public HiddenColumns() {
    save = version -> {};
  }

  private HiddenColumns(CaptureStore store, Consumer<CaptureStore.Version> save) {
    this.save = save;
    for (CaptureStore.Version version : store.all()) {
      if (version.subject().startsWith(SUBJECT)) {
        byTable.put(
            Long.parseLong(version.subject().substring(SUBJECT.length())),
            Json.read(version.body(), History.class));
      }
    }
  }

  /** For an extract or a pump, which stores what it learns. */
  public static HiddenColumns keptIn(CaptureStore store) {
    return new HiddenColumns(store, version -> store.put(List.of(version)));
  }

  /** For a load or a comparison: what that process has learnt so far. */
  public static HiddenColumns readFrom(CaptureStore store) {
    return new HiddenColumns(store, version -> {});
  }

  /** The statements that match a table, as they apply to this definition of it. */
  List<TableRule> adapt(TableDefinition table, List<TableRule> matching, List<TableRule> all) {
    if (matching.isEmpty()) {
      return matching;
    }
    matching.stream()
        .filter(HiddenColumns::follows)
        .forEach(rule -> update(table, rule, columns -> columns));
    List<TableRule> rules = new ArrayList<>(matching);
    // A statement with clauses that names the table in full replaces those of its earlier name.
    if (matching.stream().noneMatch(rule -> hides(rule) && !rule.source().isWildcard())) {
      all.stream()
          .filter(rule -> hides(rule) && !matching.contains(rule) && find(table, rule).isPresent())
          .forEach(rules::add);
    }
    return rules.stream().map(rule -> underPresentNames(rule, table)).toList();
  }

  /** To be called once the table as it was before the change has been given to {@link #adapt}. */
  void learn(Entry.Ddl change, List<TableRule> all) {
    for (TableRule rule : all) {
      if (find(change.before(), rule).isPresent()) {
        for (Alteration alteration : change.alterations()) {
          if (alteration instanceof Alteration.RenameColumn rename) {
            follow(change.before(), rule, rename.name(), rename.to());
          } else if (alteration instanceof Alteration.DropColumn drop && !mayBeRename(change)) {
            follow(change.before(), rule, drop.name(), null);
          }
        }
      }
    }
  }

  /** Whether a statement hides or masks this column, having named it or its table otherwise. */
  boolean withholds(TableName table, String column, List<TableRule> all) {
    return byTable.values().stream()
        .flatMap(history -> history.statements().stream())
        .filter(hiding -> hiding.root().equals(table))
        .anyMatch(
            hiding ->
                all.stream()
                    .filter(rule -> hiding.statement().equals(rule.source().toString()))
                    .anyMatch(rule -> rule.withholds(listedName(column, hiding, rule))));
  }

  /** The name by which the statement knows a column. */
  private static String listedName(String column, Hiding hiding, TableRule rule) {
    return rule.followedColumns().stream()
        .filter(
            listed ->
                hiding.columns().stream()
                    .anyMatch(
                        fate ->
                            fate.listed().equals(listed.toString())
                                && fate.names().contains(column)))
        .map(NamePattern::text)
        .findFirst()
        .orElse(column);
  }

  /**
   * A source that cannot tell a rename from a drop and an addition says that the rows are
   * rewritten.
   */
  private static boolean mayBeRename(Entry.Ddl change) {
    return change.has(Alteration.Rewritten.class) && change.has(Alteration.AddColumn.class);
  }

  private void follow(TableDefinition table, TableRule rule, String column, @Nullable String to) {
    for (NamePattern listed : rule.followedColumns()) {
      Fate was = fateOf(table, rule, listed).orElse(new Fate(listed.toString(), List.of(), false));
      if (listed.matches(column) || was.names().contains(column)) {
        Fate now =
            new Fate(
                was.listed(),
                Stream.concat(was.names().stream(), Stream.ofNullable(to)).distinct().toList(),
                was.dropped() || to == null);
        update(table, rule, columns -> replacing(columns, was, now));
      }
    }
  }

  private TableRule underPresentNames(TableRule rule, TableDefinition table) {
    Shaping.ColumnMap map = rule.shaping().columns();
    Function<Shaping.Assignment, Stream<Shaping.Assignment>> masking =
        item ->
            requireNonNull(map).masks(item)
                ? presentNames(item.name(), rule, table).map(item::movedTo)
                : Stream.of(item);
    List<Shaping.Filter> filters =
        rule.shaping().filters().stream()
            .map(
                filter ->
                    new Shaping.Filter(
                        filter.condition().renamed(listed -> testedName(listed, rule, table)),
                        filter.on(),
                        filter.raisedError()))
            .toList();
    return rule.reshaped(
        rule.shaping()
            .withFilters(filters)
            .withColumns(
                map == null ? null : map.withItems(map.items().stream().flatMap(masking).toList())),
        rule.exceptColumns().stream()
            .flatMap(listed -> presentNames(listed, rule, table))
            .toList());
  }

  private NamePattern testedName(NamePattern listed, TableRule rule, TableDefinition table) {
    List<NamePattern> names = presentNames(listed, rule, table).toList();
    if (names.size() > 1) {
      NamePattern respelled =
          listed.quoted()
              ? new NamePattern(listed.text(), false)
              : NamePattern.exactly(
                  table.columns().stream()
                      .map(Column::name)
                      .filter(listed::matches)
                      .findFirst()
                      .orElse(listed.text()));
      throw new Fault(
          Code.SCHEMA_CHANGED,
          "A filter of %s tests %s. That column has been renamed to %s, and another has taken its name."
              .formatted(table.name(), listed, names.get(0)),
          "In the filter, write %s for the renamed column or %s for the new one. Then START the process."
              .formatted(names.get(0), respelled));
    }
    return names.isEmpty() ? listed : names.get(0);
  }

  private Stream<NamePattern> presentNames(
      NamePattern listed, TableRule rule, TableDefinition table) {
    List<String> present =
        Stream.concat(table.columns().stream().map(Column::name), table.unlogged().stream())
            .toList();
    Optional<Fate> fate = fateOf(table, rule, listed);
    List<String> later =
        fate.map(Fate::names).orElse(List.of()).stream().filter(present::contains).toList();
    // A name that nothing accounts for stays, and stops the process: it may have been renamed.
    boolean stays =
        present.stream().anyMatch(listed::matches)
            || (later.isEmpty() && fate.filter(Fate::dropped).isEmpty());
    return Stream.concat(
        later.stream().filter(name -> !listed.matches(name)).map(NamePattern::exactly),
        Stream.of(listed).filter(any -> stays));
  }

  static boolean follows(TableRule rule) {
    return hides(rule) || !rule.shaping().filters().isEmpty();
  }

  public static boolean hides(TableRule rule) {
    return !rule.exceptColumns().isEmpty()
        || !rule.columns().isEmpty()
        || rule.shaping().columns() != null;
  }

  /** A new partition has its columns under the names that its siblings have given them. */
  private Optional<Fate> fateOf(TableDefinition table, TableRule rule, NamePattern listed) {
    Stream<Hiding> ofSiblings =
        table.ancestors().isEmpty()
            ? Stream.empty()
            : byTable.values().stream()
                .flatMap(history -> history.statements().stream())
                .filter(
                    hiding ->
                        hiding.statement().equals(rule.source().toString())
                            && hiding.root().equals(table.root()));
    return Stream.concat(find(table, rule).stream(), ofSiblings)
        .flatMap(hiding -> hiding.columns().stream())
        .filter(fate -> fate.listed().equals(listed.toString()))
        .findFirst();
  }

  private Optional<Hiding> find(TableDefinition table, TableRule rule) {
    return hidingsOf(table).stream()
        .filter(hiding -> hiding.statement().equals(rule.source().toString()))
        .findFirst();
  }

  private List<Hiding> hidingsOf(TableDefinition table) {
    return byTable.getOrDefault(table.sourceId(), new History(List.of())).statements();
  }

  private void update(TableDefinition table, TableRule rule, UnaryOperator<List<Fate>> change) {
    Optional<Hiding> stored = find(table, rule);
    Hiding was = stored.orElse(new Hiding(rule.source().toString(), table.root(), List.of()));
    Hiding now = new Hiding(was.statement(), table.root(), change.apply(was.columns()));
    if (!stored.equals(Optional.of(now))) {
      History history = new History(replacing(hidingsOf(table), was, now));
      save.accept(new CaptureStore.Version(SUBJECT + table.sourceId(), 0, Json.write(history)));
      byTable.put(table.sourceId(), history);
    }
  }

  private static <T> List<T> replacing(List<T> items, T was, T now) {
    return Stream.concat(items.stream().filter(item -> !item.equals(was)), Stream.of(now)).toList();
  }
}

package io.strait.node.connector.jdbc.apply;

import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.jdbc.apply.RowAddresses.Scan;
import io.strait.node.connector.jdbc.apply.RowPlan.Binding;
import io.strait.node.connector.jdbc.apply.RowStatements.Change;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.table.Cascade;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks each value, and writes sets of rows by their key, or else by their whole image. */
final class JdbcTableWriter implements TableWriter {
  private final OpenTables.Opened opened;
  private final TargetSession writing;
  private final TableName name;
  private final RowPlan plan;
  private final RowStatements statements;
  private final boolean needsOrder;
  private final RowValues values;
  private final int[] matchColumns;
  private final Map<List<Cascade>, TableWriter> cascading = new HashMap<>();

  JdbcTableWriter(
      OpenTables.Opened opened,
      TableName name,
      RowPlan plan,
      RowStatements statements,
      boolean needsOrder) {
    this.opened = opened;
    this.name = name;
    this.plan = plan;
    this.statements = statements;
    this.needsOrder = needsOrder;
    writing = statements.writing;
    values = new RowValues(plan);
    matchColumns = plan.match().stream().mapToInt(Binding::index).toArray();
  }

  @Override
  public TableName table() {
    return name;
  }

  @Override
  public int[] matchColumns() {
    return matchColumns;
  }

  @Override
  public boolean isKeyed() {
    return plan.keyed();
  }

  @Override
  public boolean needsOrder() {
    return needsOrder;
  }

  @Override
  public TableWriter cascading(List<Cascade> setOff) {

    return cascading.computeIfAbsent(
        setOff,
        cascades -> {
          if (!writing.dialect().switchesForeignKeys()) {
            opened.requireIfAnyActs(cascades);
            return this;
          }
          opened.require(cascades);
          return new JdbcTableWriter(opened, name, plan, statements.cascading(), true);
        });
  }

  @Override
  public void insert(List<Row> rows) {
    opened.written();
    List<@Nullable Object[]> converted = new ArrayList<>(rows.size());
    rows.forEach(row -> converted.add(values.toWrite(row, plan.columns())));
    statements.insert(slots(plan.columns()), converted);
  }

  @Override
  public int update(List<Update> updates) {
    opened.written();
    List<Binding> match = matchOf(updates.stream().map(Update::identity).toList());
    List<Binding> set = changedBy(updates);
    if (set.isEmpty()) {
      return (int)
          updates.stream().filter(update -> current(update.identity()).isPresent()).count();
    }
    List<Change> changes = new ArrayList<>(updates.size());
    for (Update update : updates) {
      @Nullable Object[] key = values.toFind(update.identity(), match);
      if (key != null) {
        changes.add(new Change(values.toWrite(update.values(), set), key));
      }
    }
    if (changes.isEmpty()) {
      return 0;
    } else if (plan.keyed()) {
      refuseChains(updates);
      return statements.update(slots(set), slots(match), changes);
    }
    // All are found before any is changed, so that none is taken for another.
    List<Scan> scans =
        search(match, changes.stream().<@Nullable Object[]>map(Change::key).toList());
    if (scans.stream().flatMap(scan -> scan.hits().stream()).anyMatch(hit -> hit.present() > 1)) {
      refuseChains(updates);
    }
    List<@Nullable Object[]> rows =
        changes.stream().<@Nullable Object[]>map(Change::values).toList();
    return scans.stream()
        .mapToInt(scan -> statements.addresses().update(scan, slots(set), rows))
        .sum();
  }

  @Override
  public int delete(List<Row> identities) {
    opened.written();
    List<Binding> match = matchOf(identities);
    List<@Nullable Object[]> keys = new ArrayList<>(identities.size());
    for (Row identity : identities) {
      @Nullable Object[] key = values.toFind(identity, match);
      if (key != null) {
        keys.add(key);
      }
    }
    if (keys.isEmpty()) {
      return 0;
    }
    return plan.keyed()
        ? statements.delete(slots(match), keys)
        : search(match, keys).stream().mapToInt(statements.addresses()::delete).sum();
  }

  @Override
  public Optional<Row> current(Row identity) {
    List<Row> found = new ArrayList<>(1);
    conditionOf(identity)
        .ifPresent(
            condition ->
                writing.query(
                    statements.locking(
                        BoundColumn.list(slots(plan.columns()), BoundColumn::selected), condition),
                    row -> {
                      if (found.isEmpty()) {
                        found.add(values.read(row, identity));
                      }
                    }));
    return found.stream().findFirst();
  }

  /** What finds that row; empty if it is known that there is none. */
  Optional<BoundSql> conditionOf(Row identity) {
    List<Binding> match = matchOf(List.of(identity));
    @Nullable Object[] key = values.toFind(identity, match);
    if (key == null) {
      return Optional.empty();
    } else if (plan.keyed()) {
      return Optional.of(statements.matching(slots(match), key));
    }
    Scan scan = search(match, List.<@Nullable Object[]>of(key)).get(0);
    return scan.hits().stream().findFirst().map(scan::at);
  }

  @Override
  public String describeKey(Row identity) {
    return values.describeKey(identity);
  }

  @Override
  public Optional<String> blame(Row row) {
    return values.blame(row, writing.lastRefusal());
  }

  private List<Scan> search(List<Binding> match, List<@Nullable Object[]> images) {
    return new ImageSearch(writing, plan.table(), statements.addresses(), slots(match))
        .find(images);
  }

  /** Without a key, a value that the log lacks, as it can a LOB's, matches any. */
  private List<Binding> matchOf(List<Row> identities) {
    if (plan.keyed()) {
      return plan.match();
    }
    BitSet absent = identities.get(0).columnsThatAre(Row.ABSENT);
    List<Binding> match = plan.match().stream().filter(c -> !absent.get(c.index())).toList();
    for (Row identity : identities) {
      BitSet own = identity.columnsThatAre(Row.ABSENT);
      if (plan.match().stream().anyMatch(c -> own.get(c.index()) != absent.get(c.index()))) {
        throw Rejection.ofSet();
      }
    }
    return match;
  }

  /**
   * A key that stays is not set, unless it is a timestamp, which MySQL might then move by itself.
   * Nor is an identity column that stays, since SQL Server refuses that.
   */
  private List<Binding> changedBy(List<Update> updates) {
    BitSet absent = updates.get(0).values().columnsThatAre(Row.ABSENT);
    boolean keyStays = plan.keyed() && !updates.get(0).moved();
    return plan.columns().stream()
        .filter(column -> !absent.get(column.index()))
        .filter(
            column ->
                switch (column.slot().storage().type().kind()) {
                  case TIMESTAMP, INSTANT -> true;
                  default -> !(keyStays && plan.match().contains(column));
                })
        .filter(column -> !column.slot().column().identity() || !staysIn(updates, column))
        .toList();
  }

  boolean staysIn(List<Update> updates, Binding column) {
    int[] place = {column.index()};
    for (Update update : updates) {
      Row now = update.values().select(place);
      if (column.source().identifying()) {
        if (!now.equals(update.identity().select(place))) {
          return false;
        }
      } else if (current(update.identity())
          .filter(row -> !row.select(place).equals(values.text(update.values()).select(place)))
          .isPresent()) {
        return false;
      }
    }
    return true;
  }

  /** One statement could take a row that another has moved for the one that it means. */
  private void refuseChains(List<Update> updates) {
    if (updates.size() > 1 && updates.get(0).moved()) {
      Set<Row> old =
          updates.stream().map(update -> update.identity().select(matchColumns)).collect(toSet());
      for (Update update : updates) {
        Row key = update.identity().select(matchColumns);
        if (old.contains(update.values().select(matchColumns).filledFrom(key))) {
          throw Rejection.ofSet();
        }
      }
    }
  }

  private static List<BoundColumn> slots(List<Binding> columns) {
    return columns.stream().map(Binding::slot).toList();
  }
}

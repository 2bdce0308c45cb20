package io.strait.node.connector.jdbc.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Reference;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tables that one session writes. Values are checked against a table as it was read, so no
 * transaction commits unless those that it wrote still have the same columns.
 */
final class OpenTables {
  /** A table as a writer was compiled for it. */
  final class Opened {
    private final TargetTable table;

    /** What a query of the table says of them. */
    private final String columns;

    private long readAt = System.nanoTime();

    private Opened(TableName name) {
      // Read first: if the table changes after this, the next commit will see that.
      columns = columnsOf(catalog.storedName(name));
      table = catalog.read(name);
    }

    void written() {
      written.add(this);
      holdsRows = true;
    }

    /** Fails unless the target has, from this table on, keys that do what the source's did. */
    void require(List<Cascade> cascades) {
      try {
        new CascadeKeys(catalog, ownTables::isFed, table.name()).require(cascades);
      } catch (Fault refusal) {
        catalog.forget(); // a reload's session may have changed the keys
        new CascadeKeys(catalog, ownTables::isFed, table.name()).require(cascades);
      }
    }

    /**
     * Where a key of the target does a part of the source's cascades, the rest cannot be repeated.
     */
    void requireIfAnyActs(List<Cascade> unlogged) {
      Set<TableName> changed = new HashSet<>(Set.of(table.name()));
      unlogged.forEach(each -> changed.add(catalog.storedName(requireNonNull(each.target()))));
      if (catalog.references().stream()
          .anyMatch(each -> each.key().acts() && changed.contains(each.key().parent()))) {
        require(unlogged);
      }
    }

    private boolean stillFits() {
      if (System.nanoTime() - readAt > TargetCatalog.FRESH_NANOS) {
        if (!catalog.find(table.name()).equals(Optional.of(table))) {
          return false;
        }
        readAt = System.nanoTime();
      }
      return columns.equals(columnsOf(table.name()));
    }
  }

  private final TargetSession writing;
  private final TargetCatalog catalog;
  private final OwnTables ownTables;
  private final boolean firesTriggers;
  private final String instance;

  private final Set<Opened> written = new HashSet<>();
  private final Set<TableName> fed = new HashSet<>();
  private final OwnCascades ownCascades;
  private boolean holdsRows;

  OpenTables(
      TargetSession writing, TargetCatalog catalog, OwnTables ownTables, boolean firesTriggers) {
    this.ownTables = ownTables;
    this.writing = writing;
    this.catalog = catalog;
    this.firesTriggers = firesTriggers;
    ownCascades = new OwnCascades(writing, catalog);
    instance = writing.read(writing.vendor()::instance);
  }

  TableWriter open(TableDefinition source, TableName name, @Nullable TableDefinition earlier) {
    Opened opened = new Opened(name);
    TargetTable table = opened.table;
    Refusals.ofOwnSource(source, instance, table.name());
    Dialect dialect = writing.dialect();
    for (Finding hazard : table.hazards(dialect, firesTriggers)) {
      throw new Fault(
          Code.TARGET_TABLE_REFUSED, hazard.what(), hazard.fix() + "; then START the replicat.");
    }

    RowPlan plan = RowPlan.of(source, table, earlier, writing);
    List<Reference> enforced = dialect.switchesForeignKeys() ? List.of() : table.references();
    JdbcTableWriter writer =
        new JdbcTableWriter(
            opened,
            name,
            plan,
            dialect.statements(writing, table),
            !table.triggers().isEmpty() || !enforced.isEmpty());
    fed.add(table.name());
    return enforced.stream().anyMatch(each -> each.key().acts())
        ? new CascadingWriter(writer, plan, ownCascades)
        : writer;
  }

  Table describe(TableName name) {
    TargetTable table = catalog.read(name);
    List<Table.Field> fields =
        table.columns().stream()
            .filter(c -> !(c.generated() && c.name().startsWith(TargetTable.OWN_COLUMNS)))
            .map(
                c ->
                    c.field(
                        writing.dialect().storage(c, ""),
                        c.declared(),
                        c.generated() && !c.identity()))
            .toList();
    return table.describe(writing.vendor().engine(), fields, List.of());
  }

  /** TRUNCATE would commit, or fail under a foreign key. Tables that refer to others go first. */
  void empty(List<TableName> names) {
    List<TargetTable> left = new ArrayList<>(names.stream().map(catalog::read).toList());
    while (!left.isEmpty()) {
      Set<TableName> waiting = left.stream().map(TargetTable::name).collect(toSet());
      TargetTable next =
          left.stream()
              .filter(
                  table ->
                      table.incoming().stream()
                          .map(Reference::child)
                          .noneMatch(
                              child -> !child.equals(table.name()) && waiting.contains(child)))
              .findFirst()
              .orElse(left.get(0));
      for (Finding hazard : next.hazards(writing.dialect(), firesTriggers)) {
        throw new Rejection(Code.TARGET_REJECTED_ROW, hazard.what());
      }
      if (!writing.dialect().switchesForeignKeys()) {
        ownCascades.requireChildless(next, waiting);
      }
      writing.execute("delete from " + writing.vendor().quote(next.name()));
      left.remove(next);
    }
  }

  OwnCascades ownCascades() {
    return ownCascades;
  }

  /** Before a commit. */
  void requireCascadesConfirmed() {
    ownCascades.requireConfirmed(table -> fed.contains(table) || ownTables.isFed(table));
  }

  void truncated() {
    holdsRows = true;
  }

  /** Whether the transaction has changes that must not be committed without their checkpoint. */
  boolean holdsRows() {
    return holdsRows;
  }

  void checkStillFit() {
    if (!written.stream().allMatch(Opened::stillFits)) {
      throw new Fault(Code.PLAN_OUTDATED, "A target table has been altered.", "");
    }
  }

  /** Before this session's own DDL, after which its writers are compiled anew. */
  void altering() {
    checkStillFit();
    written.clear();
  }

  /** The tables stay on the list, for the check that follows a rejection. */
  void rolledBack() {
    ownCascades.clear();
    holdsRows = false;
  }

  void committed() {
    ownCascades.clear();
    written.clear();
    holdsRows = false;
  }

  /** Far cheaper than the catalog. Empty if the table has gone. */
  private String columnsOf(TableName table) {
    return writing.read(
        open -> {
          try (Statement plain = open.createStatement();
              ResultSet none =
                  plain.executeQuery(
                      "select * from " + writing.vendor().quote(table) + " where 1 = 0")) {
            ResultSetMetaData columns = none.getMetaData();
            List<Object> facts = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
              facts.add(
                  List.of(
                      columns.getColumnName(i),
                      columns.getColumnTypeName(i),
                      columns.getPrecision(i),
                      columns.getScale(i),
                      columns.isNullable(i)));
            }
            return facts.toString();
          } catch (SQLException e) {
            if (writing.vendor().isTransient(e) || catalog.exists(table)) {
              throw e;
            }
            return "";
          }
        });
  }
}

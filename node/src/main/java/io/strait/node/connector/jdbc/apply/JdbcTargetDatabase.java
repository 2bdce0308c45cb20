package io.strait.node.connector.jdbc.apply;

import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.apply.NewTables;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A MySQL, MariaDB, Oracle or SQL Server target, before and beside its replicat. */
public final class JdbcTargetDatabase extends SqlTargetDatabase {
  private final TargetSession writing;
  private final TargetCatalog catalog;
  private final OwnTables ownTables;

  public JdbcTargetDatabase(Access access, Dialect.Kind kind) {
    this(new TargetSession(access, kind), access.owner());
  }

  private JdbcTargetDatabase(TargetSession writing, Owner owner) {
    super(writing, new OwnTables(writing), owner);
    this.writing = writing;
    catalog = new TargetCatalog(writing);
    ownTables = new OwnTables(writing);
  }

  @Override
  public TargetNames names() {
    return catalog;
  }

  @Override
  public Optional<String> schemaInPlaceOf(String sourceSchema) {
    return writing.dialect().schemaInPlaceOf(sourceSchema);
  }

  @Override
  public List<Finding> check(List<TableName> tables) {
    Dialect dialect = writing.dialect();
    Set<String> schemas =
        tables.stream().map(table -> catalog.storedName(table).schema()).collect(toSet());
    List<Finding> findings = new ArrayList<>(writing.read(open -> dialect.check(open, schemas)));
    for (TableName name : tables) {
      catalog
          .find(name)
          .ifPresentOrElse(
              table -> {
                findings.addAll(table.hazards(dialect, false));
                rights(table).ifPresent(findings::add);
              },
              () -> dialect.hiddenTriggers(name).ifPresent(findings::add));
    }
    return findings.stream().distinct().toList();
  }

  /** Rights can come through roles, so statements that meet no row are the surest test. */
  private Optional<Finding> rights(TargetTable table) {
    String name = writing.vendor().quote(table.name());
    try {
      writing.execute("delete from " + name + " where 1 = 0");
      table.columns().stream()
          .filter(column -> !column.generated() && !column.identity())
          .limit(1)
          .map(column -> writing.vendor().quote(column.name()))
          .forEach(
              column -> {
                writing.execute(
                    "update %s set %s = %s where 1 = 0".formatted(name, column, column));
              });
      return Optional.empty();
    } catch (Rejection rejection) {
      return Optional.of(
          new Finding(
              Fault.sentence(
                  "The login cannot write " + table.name() + ": " + rejection.getMessage()),
              "GRANT SELECT, INSERT, UPDATE, DELETE ON " + name + " TO the login",
              true));
    } finally {
      writing.rollback();
    }
  }

  @Override
  public boolean isEmpty(TableName table) {
    return catalog.isEmpty(table);
  }

  @Override
  public List<String> create(List<Table> shapes, NewTables tables) {
    return new TableCreation(writing, catalog, ownTables, shapes, tables).run();
  }

  @Override
  public void empty(List<TableName> tables) {
    try {
      new OpenTables(writing, catalog, ownTables, false).empty(tables);
      writing.commit();
    } catch (Rejection rejection) {
      writing.rollback();
      throw rejection.asFaultOfEmptying();
    }
  }
}

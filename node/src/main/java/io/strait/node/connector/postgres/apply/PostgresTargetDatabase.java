package io.strait.node.connector.postgres.apply;

import static java.util.Objects.requireNonNull;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.jdbc.apply.NewTable;
import io.strait.node.connector.jdbc.apply.Refusals;
import io.strait.node.connector.jdbc.apply.SqlTargetDatabase;
import io.strait.node.connector.jdbc.apply.WriteSession;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.postgres.capture.PostgresSourceDatabase;
import io.strait.node.connector.postgres.preflight.TargetChecks;
import io.strait.node.connector.postgres.schemacopy.SchemaCopy;
import io.strait.node.connector.postgres.schemacopy.SchemaException;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A PostgreSQL target, before and beside its replicat. */
public final class PostgresTargetDatabase extends SqlTargetDatabase {
  private final Access access;
  private final JdbcSession session;

  public PostgresTargetDatabase(Access access) {
    this(new WriteSession(Session.open(access), true), access);
  }

  private PostgresTargetDatabase(WriteSession writing, Access access) {
    super(writing, new PostgresOwnTables(writing), access.owner());
    this.access = access;
    session = writing.session();
  }

  @Override
  public TargetNames names() {
    return new PostgresNames(session);
  }

  @Override
  public List<Finding> check(List<TableName> tables) {
    return session.call(open -> TargetChecks.run(open, tables));
  }

  @Override
  public boolean isEmpty(TableName table) {
    return session.call(open -> Emptying.isEmpty(open, table));
  }

  @Override
  public List<String> create(
      SourceDatabase source, Map<TableName, TableName> tables, boolean byOperator) {
    if (!source.engine().equals(PostgresTypes.ENGINE)) {
      return create(source.shapes(List.copyOf(tables.keySet())), tables, byOperator);
    }
    return copy(source, tables, byOperator, Map.of());
  }

  @Override
  public List<String> create(
      List<Table> shapes, Map<TableName, TableName> names, boolean byOperator) {
    shapes.forEach(Refusals::ofCascades);
    return session.transact(
        open -> {
          PostgresOwnTables.lockAndCreate(open);
          List<String> notes = new ArrayList<>();
          List<TableName> created = new ArrayList<>();
          for (Table shape : shapes) {
            TableName name = requireNonNull(names.get(shape.name()));
            if (!names().exists(name)) {
              NewTable table = PostgresTables.plan(shape, name);
              PostgresTables.create(open, table);
              PostgresOwnTables.defer(open, name, PostgresTables.indexes(table));
              notes.addAll(table.notes());
              created.add(name);
            }
          }
          if (!created.isEmpty()) {
            notes.add(0, "Created " + Words.some(created, "table") + " on the target.");
          }
          return notes;
        });
  }

  @Override
  public List<String> createWithout(
      SourceDatabase source, Map<TableName, TableName> tables, Map<TableName, Set<String>> hidden) {
    return source.engine().equals(PostgresTypes.ENGINE)
        ? copy(source, tables, true, hidden)
        : super.createWithout(source, tables, hidden);
  }

  private List<String> copy(
      SourceDatabase source,
      Map<TableName, TableName> tables,
      boolean byOperator,
      Map<TableName, Set<String>> hidden) {
    Connection from = ((PostgresSourceDatabase) source).connection();
    try {
      return session.transact(
          open -> {
            // Two pipelines could otherwise both find a shared type missing.
            PostgresOwnTables.lockAndCreate(open);
            SchemaCopy.Result made = SchemaCopy.create(from, open, tables, byOperator);
            for (TableName table : made.created()) {
              PostgresOwnTables.defer(open, table, made.afterLoad().getOrDefault(table, List.of()));
            }
            Map<TableName, Set<String>> unwanted = new HashMap<>();
            hidden.forEach((table, columns) -> unwanted.put(tables.get(table), columns));
            dropColumns(
                open, made.created().stream().filter(unwanted::containsKey).toList(), unwanted);
            List<String> notes = new ArrayList<>(made.notes());
            if (!made.created().isEmpty()) {
              notes.add(0, "Created " + Words.some(made.created(), "table") + " on the target.");
            }
            return notes;
          });
    } catch (SchemaException e) {
      throw new Fault(Code.TARGET_TABLE_REFUSED, String.valueOf(e.getMessage()), "");
    }
  }

  /**
   * Of tables that were made just now, parents first. The server knows best what needs a column, so
   * their indexes are built at once, and go with it.
   */
  private static void dropColumns(
      Connection open, List<TableName> tables, Map<TableName, Set<String>> columns)
      throws SQLException {
    for (int i = tables.size() - 1; i >= 0; i--) {
      for (String statement : PostgresOwnTables.takeDeferred(open, tables.get(i))) {
        Sql.execute(open, statement);
      }
    }
    String isOwn =
        "select attinhcount = 0 from pg_attribute where attrelid = ?::regclass and attname = ?::name";
    for (TableName table : tables) {
      for (String column : requireNonNull(columns.get(table))) {
        if (Sql.holds(open, isOwn, Quote.table(table), column)) {
          Sql.execute(
              open,
              "alter table "
                  + Quote.table(table)
                  + " drop column "
                  + Quote.name(column)
                  + " cascade");
        }
      }
    }
  }

  @Override
  public void empty(List<TableName> tables) {
    try (PostgresWriteSession writing = new PostgresWriteSession(access, ApplySettings.DEFAULT)) {
      new Emptying(writing).empty(tables);
      writing.commit();
    } catch (Rejection rejection) {
      throw rejection.asFaultOfEmptying();
    }
  }
}

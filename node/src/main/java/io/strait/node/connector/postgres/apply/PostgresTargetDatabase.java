package io.strait.node.connector.postgres.apply;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.jdbc.apply.SqlTargetDatabase;
import io.strait.node.connector.jdbc.apply.WriteSession;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.postgres.preflight.TargetChecks;
import io.strait.node.connector.postgres.schemacopy.SchemaException;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.apply.NewTables;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import java.util.List;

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
    return session.call(
        open ->
            TargetChecks.run(
                open, tables, table -> TargetTable.read(open, table).reactions().changesRows()));
  }

  @Override
  public boolean isEmpty(TableName table) {
    return session.call(open -> Emptying.isEmpty(open, table));
  }

  @Override
  public List<String> create(SourceView source, NewTables tables) {
    if (!source.engine().equals(engine())) {
      return super.create(source, tables);
    }
    try {
      return session.transact(open -> new TableCreation(open, tables).like(source));
    } catch (SchemaException e) {
      throw new Fault(Code.TARGET_TABLE_REFUSED, String.valueOf(e.getMessage()), "");
    }
  }

  @Override
  public List<String> create(List<Table> shapes, NewTables tables) {
    return session.transact(open -> new TableCreation(open, tables).from(shapes, names()));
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

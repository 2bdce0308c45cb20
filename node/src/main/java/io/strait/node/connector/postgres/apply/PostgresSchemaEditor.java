package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.node.spi.connection.Access;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.function.Consumer;

/**
 * Follows alterations on a PostgreSQL target. Every statement is spelt here, from quoted names,
 * quoted values and the target's own names for types. One whose work is done is not run.
 */
final class PostgresSchemaEditor implements SchemaEditor {
  private final Access access;
  private final PostgresWriteSession writing;

  PostgresSchemaEditor(Access access, PostgresWriteSession writing) {
    this.access = access;
    this.writing = writing;
  }

  @Override
  public Outcome follow(
      TableName table, Alteration alteration, Entry.Ddl change, Consumer<String> notes) {
    DdlStatements planned = spell(table, alteration, change);
    if (planned.refusal() != null) {
      throw new Rejection(Code.SCHEMA_CHANGED, planned.refusal());
    } else if (alteration instanceof Alteration.SetLabels
        && change.alterations().size() > 1
        && addedApart(planned.statements())) {
      return Outcome.DONE;
    }
    try {
      run(planned.statements());
    } catch (Rejection rejection) {
      if (planned.otherwise() == null) {
        throw rejection;
      }
      run(planned.otherwise());
    }
    planned.notes().forEach(notes);
    return planned.needsReload()
        ? Outcome.NEEDS_RELOAD
        : planned.statements().isEmpty() ? Outcome.PASSED : Outcome.DONE;
  }

  @Override
  public List<String> statements(TableName table, Alteration alteration, Entry.Ddl change) {
    return spell(table, alteration, change).statements();
  }

  private void run(List<String> statements) {
    if (!statements.isEmpty()) {
      writing.alter(statements);
    }
  }

  /**
   * A label cannot be used in the transaction that adds it. The source's may be an old one, which
   * only now a captured column has.
   */
  private boolean addedApart(List<String> statements) {
    if (statements.isEmpty() || !statements.get(0).startsWith("ALTER TYPE")) {
      return false;
    }
    try (Session apart = Session.open(access)) {
      apart.execute("set lock_timeout = '200ms'; " + String.join("; ", statements));
      return true;
    } catch (Fault ownTransactionHasTheType) {
      return false;
    }
  }

  private DdlStatements spell(TableName table, Alteration alteration, Entry.Ddl change) {
    return writing
        .session()
        .call(
            open -> {
              if (alteration instanceof Alteration.OfColumn ofColumn) {
                return new ColumnDdl(open, change).spell(table, ofColumn);
              } else if (alteration instanceof Alteration.OfAttribute ofAttribute) {
                return new AttributeDdl(open, table, change).spell(ofAttribute);
              } else if (alteration instanceof Alteration.SetLabels labels) {
                return new EnumDdl(open, table, change).spell(labels);
              } else if (alteration instanceof Alteration.RenameLabel rename) {
                return new EnumDdl(open, table, change).spell(rename);
              }
              IndexDdl indexes = new IndexDdl(open, table);
              if (alteration instanceof Alteration.SetKey key) {
                return indexes.spell(key);
              } else if (alteration instanceof Alteration.AddIndex index) {
                return indexes.spell(index);
              } else if (alteration instanceof Alteration.DropIndex drop) {
                return indexes.spell(drop);
              } else if (alteration instanceof Alteration.RenameIndex rename) {
                return indexes.spell(rename);
              } else if (alteration instanceof Alteration.DropCheck check) {
                return indexes.spell(check);
              }
              return new TableDdl(open, table, change).spell(alteration);
            });
  }
}

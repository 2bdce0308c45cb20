package io.strait.node.connector.postgres.apply;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.postgres.session.PrintedValues;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.node.spi.connection.Access;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Follows alterations on a PostgreSQL target. Every statement is spelt here, from quoted names,
 * quoted values and the target's own names for types. One whose work is done is not run.
 */
final class PostgresSchemaEditor implements SchemaEditor {
  /** Also what the server answers if a view reads a column that is to get another type. */
  private static final String NOT_SUPPORTED = "0A000";

  private final Access access;
  private final PostgresWriteSession writing;
  private final boolean foldsNames;

  PostgresSchemaEditor(Access access, PostgresWriteSession writing, boolean foldsNames) {
    this.foldsNames = foldsNames;
    this.access = access;
    this.writing = writing;
  }

  @Override
  public Outcome follow(
      TableName table, Alteration alteration, Entry.Ddl change, Consumer<String> notes) {
    DdlStatements planned = spell(table, alteration, change);
    if (planned.refusal() != null) {
      throw new Rejection(Code.SCHEMA_CHANGED, 0, NOT_SUPPORTED, planned.refusal());
    } else if (alteration instanceof Alteration.SetLabels
        && change.alterations().size() > 1
        && addedApart(planned.statements())) {
      return Outcome.DONE;
    }
    try {
      run(planned, statements -> statements);
    } catch (Rejection rejection) {
      if (!(alteration instanceof Alteration.RetypeColumn
          && rejection.sqlState().equals(NOT_SUPPORTED))) {
        throw rejection;
      }
      DependentViews views =
          writing
              .session()
              .call(open -> DependentViews.of(open, table, alteration.columns().get(0)));
      try {
        run(planned, views::around);
      } catch (Rejection viewsDoNotFit) {
        throw rejection;
      }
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

  @Override
  public boolean hasDependents(TableName table, @Nullable TableName successor) {
    String query =
        """
      select t.relacl is distinct from s.relacl or t.relowner <> s.relowner
        or exists (select from pg_attribute where attrelid = t.oid and attacl is not null)
        or exists (select from pg_constraint where contype = 'f' and t.oid in (conrelid, confrelid))
        or exists (select from pg_depend where refclassid = 'pg_class'::regclass and refobjid = t.oid
          and classid = any ('{pg_rewrite,pg_trigger,pg_policy,pg_publication_rel,pg_proc}'::regclass[]))
      from pg_class t left join pg_class s on s.oid = to_regclass(?) and s.oid <> t.oid
        where t.oid = to_regclass(?) and t.relkind = 'r' and not t.relispartition
          and coalesce(s.relkind = 'r' and not s.relispartition, true)""";
    return writing
        .session()
        .call(
            open ->
                Sql.holds(
                    open,
                    query,
                    Quote.table(requireNonNullElse(successor, table)),
                    Quote.table(table)));
  }

  @Override
  public Optional<Alteration.Attach> attachmentOf(TableName table) {
    String query =
        """
      select nspname, p.relname, pg_get_expr(c.relpartbound, 0)
      from pg_class c join pg_inherits on inhrelid = c.oid join pg_class p on p.oid = inhparent
      join pg_namespace n on n.oid = p.relnamespace where c.oid = to_regclass(?) and c.relispartition""";
    return writing
        .session()
        .call(
            open ->
                Sql.first(
                    open,
                    query,
                    row ->
                        new Alteration.Attach(
                            new TableName(row.getString(1), row.getString(2)),
                            PrintedValues.asBound(row.getString(3))),
                    Quote.table(table)));
  }

  private void run(DdlStatements planned, UnaryOperator<List<String>> completion) {
    try {
      run(completion.apply(planned.statements()));
    } catch (Rejection rejection) {
      if (planned.otherwise() == null) {
        throw rejection;
      }
      run(completion.apply(planned.otherwise()));
    }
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
    NewNames newNames = NewNames.of(change.table().engine(), foldsNames);
    return writing
        .session()
        .call(
            open -> {
              if (alteration instanceof Alteration.OfColumn ofColumn) {
                return new ColumnDdl(open, change, newNames).spell(table, ofColumn);
              } else if (alteration instanceof Alteration.OfAttribute ofAttribute) {
                return new TypeDdl(open, table, change).spell(ofAttribute);
              } else if (alteration instanceof Alteration.CreateType type) {
                return new TypeDdl(open, table, change).spell(type);
              } else if (alteration instanceof Alteration.RenameType rename) {
                return new TypeDdl(open, table, change).spell(rename);
              } else if (alteration instanceof Alteration.SetLabels labels) {
                return new EnumDdl(open, table, change).spell(labels);
              } else if (alteration instanceof Alteration.RenameLabel rename) {
                return new EnumDdl(open, table, change).spell(rename);
              }
              IndexDdl indexes = new IndexDdl(open, table, newNames);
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
              } else if (alteration instanceof Alteration.SetForeignKey key) {
                return indexes.spell(key);
              }
              return new TableDdl(open, table, change, newNames).spell(alteration);
            });
  }
}

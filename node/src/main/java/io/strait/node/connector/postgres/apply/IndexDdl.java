package io.strait.node.connector.postgres.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.PostgresCatalog.Index;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * Spells the alterations of a table's key, indexes and checks. What it inherits is its parent's.
 */
record IndexDdl(Connection open, TableName table, NewNames newNames) {
  DdlStatements spell(Alteration.SetKey told) throws SQLException {
    Alteration.SetKey key = new Alteration.SetKey(onTarget(told.columns()), told.deferrable());
    Index now = indexes().stream().filter(Index::primary).findFirst().orElse(null);
    if (now == null
        ? key.columns().isEmpty()
        : now.inherited()
            || (now.shape().columns().equals(key.columns())
                && now.deferrable() == key.deferrable())) {
      return DdlStatements.NOTHING;
    }
    List<String> statements = new ArrayList<>();
    if (now != null) {
      statements.add(drop(now));
    }
    if (!key.columns().isEmpty() && hasColumns(key.columns())) {
      statements.add(
          alter()
              + " ADD PRIMARY KEY ("
              + TableDdl.list(key.columns())
              + ")"
              + (key.deferrable() ? " DEFERRABLE INITIALLY DEFERRED" : ""));
    }
    return DdlStatements.of(statements);
  }

  DdlStatements spell(Alteration.AddIndex told) throws SQLException {
    Alteration.AddIndex index = onTarget(told);
    if (indexes().stream()
            .anyMatch(
                there ->
                    there.name().equals(index.name()) || (there.inherited() && there.isLike(index)))
        || !hasColumns(index.columns())) {
      return DdlStatements.NOTHING;
    } else if (!index.plain()
        || !Sql.holds(open, "select true from pg_am where amname = ?::name", index.method())) {
      return DdlStatements.NOTHING.noting(
          List.of(
              "Index "
                  + TableName.readable(index.name())
                  + " of "
                  + table
                  + " was left out, since it is more than a list of columns. Make it yourself if you need it."));
    }
    boolean ordered = index.method().equals("btree");
    String parts =
        index.parts().stream()
            .map(
                part ->
                    Quote.name(part.column())
                        + (ordered
                            ? (part.descending() ? " DESC" : "")
                                + (part.nullsFirst() ? " NULLS FIRST" : " NULLS LAST")
                            : ""))
            .collect(joining(", "));
    return DdlStatements.of(
        "CREATE "
            + (index.unique() ? "UNIQUE " : "")
            + "INDEX "
            + (isFree(index.name()) ? DdlStatements.name(open, index.name()) + " " : "")
            + "ON "
            + DdlStatements.name(open, table)
            + " USING "
            + DdlStatements.name(open, index.method())
            + " ("
            + parts
            + ")");
  }

  /** One that could not have its name, as that was taken, is known by its columns. */
  DdlStatements spell(Alteration.DropIndex drop) throws SQLException {
    Alteration.AddIndex dropped = onTarget(drop.index());
    List<Index> own =
        indexes().stream().filter(index -> !index.inherited() && !index.primary()).toList();
    Index found =
        own.stream()
            .filter(index -> index.name().equals(dropped.name()))
            .findFirst()
            .or(() -> own.stream().filter(index -> index.isLike(dropped)).findFirst())
            .orElse(null);
    return found == null ? DdlStatements.NOTHING : DdlStatements.of(drop(found));
  }

  DdlStatements spell(Alteration.RenameIndex told) throws SQLException {
    Alteration.RenameIndex rename =
        new Alteration.RenameIndex(newNames.of(told.name()), newNames.of(told.to()));
    return indexes().stream().anyMatch(index -> index.name().equals(rename.name()))
            && isFree(rename.to())
        ? DdlStatements.of(
            "ALTER INDEX "
                + DdlStatements.name(open, new TableName(table.schema(), rename.name()))
                + " RENAME TO "
                + DdlStatements.name(open, rename.to()))
        : DdlStatements.NOTHING;
  }

  DdlStatements spell(Alteration.DropCheck check) throws SQLException {
    return Sql.first(
            open,
            """
            select case contypid when 0 then 'ALTER TABLE ' || conrelid::regclass
                     else 'ALTER DOMAIN ' || contypid::regtype end || format(' DROP CONSTRAINT %I', conname)
            from pg_constraint where contype = 'c' and conname = ?::name and coninhcount = 0
              and (conrelid = ?::regclass or contypid = any (array(
                select atttypid from pg_attribute where attrelid = ?::regclass and not attisdropped)))
            order by contypid""",
            row -> DdlStatements.of(row.getString(1)),
            check.name(),
            Quote.table(table),
            Quote.table(table))
        .orElse(DdlStatements.NOTHING);
  }

  /** The key itself waits for the cutover. Its cascades need an index to find their rows by. */
  DdlStatements spell(Alteration.SetForeignKey key) throws SQLException {
    List<String> columns = onTarget(key.columns());
    boolean indexed =
        indexes().stream()
            .anyMatch(index -> Collections.indexOfSubList(index.shape().columns(), columns) == 0);
    return !key.exists() || indexed || !hasColumns(columns)
        ? DdlStatements.NOTHING
        : DdlStatements.of(
            "CREATE INDEX ON "
                + DdlStatements.name(open, table)
                + " ("
                + TableDdl.list(columns)
                + ")");
  }

  private Alteration.AddIndex onTarget(Alteration.AddIndex index) throws SQLException {
    Iterator<String> columns = onTarget(index.columns()).iterator();
    return new Alteration.AddIndex(
        newNames.of(index.name()),
        index.unique(),
        index.method(),
        index.parts().stream()
            .map(
                part ->
                    new Alteration.AddIndex.Part(
                        columns.next(), part.descending(), part.nullsFirst()))
            .toList(),
        index.plain());
  }

  private List<String> onTarget(List<String> columns) throws SQLException {
    List<String> present = newNames == NewNames.SAME ? List.of() : columns();
    return columns.stream()
        .map(column -> SubstituteNames.find(column, present).orElse(column))
        .toList();
  }

  private List<String> columns() throws SQLException {
    return PostgresCatalog.attributes(open, table).stream()
        .map(PostgresCatalog.Attribute::name)
        .toList();
  }

  private String drop(Index index) throws SQLException {
    return index.constraint() == null
        ? "DROP INDEX " + DdlStatements.name(open, new TableName(table.schema(), index.name()))
        : alter() + " DROP CONSTRAINT " + DdlStatements.name(open, index.constraint());
  }

  private String alter() throws SQLException {
    return "ALTER TABLE " + DdlStatements.name(open, table);
  }

  private boolean isFree(String name) throws SQLException {
    return Sql.holds(
        open, "select to_regclass(?) is null", Quote.table(new TableName(table.schema(), name)));
  }

  private boolean hasColumns(List<String> columns) throws SQLException {
    return columns().containsAll(columns);
  }

  private List<Index> indexes() throws SQLException {
    return PostgresCatalog.indexes(open, table);
  }
}

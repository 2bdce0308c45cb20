package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Spells the making and renaming of a type, and a change to a composite one's attributes. */
record TypeDdl(Connection open, TableName table, Entry.Ddl change) {
  DdlStatements spell(Alteration.OfAttribute alteration) throws SQLException {
    Alteration.OfColumn attribute = alteration.attribute();
    Optional<Boolean> has =
        Sql.first(
            open,
            """
            select exists (select from pg_attribute where attrelid = c.oid and attname = ?::name)
            from pg_class c where oid = to_regclass(?) and relkind = 'c'""",
            row -> row.getBoolean(1),
            attribute.name(),
            Quote.table(alteration.type()));
    if (has.isEmpty() || has.get() == attribute instanceof Alteration.AddColumn) {
      return DdlStatements.NOTHING;
    }
    String alter = "ALTER TYPE " + DdlStatements.name(open, alteration.type());
    String name = DdlStatements.name(open, attribute.name());
    if (attribute instanceof Alteration.AddColumn add) {
      return DdlStatements.of(
          alter
              + " ADD ATTRIBUTE "
              + name
              + " "
              + new ColumnDdl(open, change, NewNames.SAME).type(add.column(), table));
    } else if (attribute instanceof Alteration.RenameColumn rename) {
      return DdlStatements.of(
          alter + " RENAME ATTRIBUTE " + name + " TO " + DdlStatements.name(open, rename.to()));
    }
    return DdlStatements.of(alter + " DROP ATTRIBUTE " + name);
  }

  /** A column whose type the target refuses holds its values as text. */
  DdlStatements spell(Alteration.CreateType type) throws SQLException {
    if (exists(type.type())) {
      return DdlStatements.NOTHING;
    }
    String schema = type.type().schema();
    List<String> attributes = new ArrayList<>();
    for (Column attribute : type.attributes()) {
      attributes.add(
          Quote.name(attribute.name())
              + " "
              + new ColumnDdl(open, change, NewNames.SAME).type(attribute, table));
    }
    String statement =
        type.extension().isEmpty()
            ? "CREATE TYPE "
                + DdlStatements.name(open, type.type())
                + " AS ("
                + String.join(", ", attributes)
                + ")"
            : "CREATE EXTENSION "
                + DdlStatements.name(open, type.extension())
                + " SCHEMA "
                + DdlStatements.name(open, schema);
    return DdlStatements.of(DdlStatements.inSchema(open, schema, statement)).orElse();
  }

  /** The source has told of no type that it dropped, so one that has the new name is set aside. */
  DdlStatements spell(Alteration.RenameType rename) throws SQLException {
    String isOthers =
        """
      select count(*) > 0 and not bool_or(attrelid = to_regclass(?))
      from pg_type t join pg_attribute on atttypid in (t.oid, t.typarray) and not attisdropped
      where t.oid = to_regtype(?)""";
    if (!exists(rename.from())
        || Sql.holds(open, isOthers, Quote.table(table), Quote.table(rename.from()))) {
      return DdlStatements.NOTHING;
    }
    List<String> statements = new ArrayList<>();
    if (exists(rename.to())) {
      String aside =
          Sql.text(
              open,
              "select left(?, 10) || '_dropped_' || to_regtype(?)::oid",
              rename.to().name(),
              Quote.table(rename.to()));
      statements.add(alter(rename.to()) + " RENAME TO " + DdlStatements.name(open, aside));
    }
    TableName moved = new TableName(rename.to().schema(), rename.from().name());
    if (!moved.equals(rename.from())) {
      statements.addAll(
          DdlStatements.inSchema(
              open,
              moved.schema(),
              alter(rename.from()) + " SET SCHEMA " + DdlStatements.name(open, moved.schema())));
    }
    if (!moved.equals(rename.to())) {
      statements.add(alter(moved) + " RENAME TO " + DdlStatements.name(open, rename.to().name()));
    }
    return DdlStatements.of(statements).orElse();
  }

  private String alter(TableName type) throws SQLException {
    return "ALTER TYPE " + DdlStatements.name(open, type);
  }

  private boolean exists(TableName type) throws SQLException {
    return Sql.holds(
        open,
        "select true from pg_type t join pg_namespace n on n.oid = typnamespace where nspname = ?::name and typname = ?::name",
        type.schema(),
        type.name());
  }
}

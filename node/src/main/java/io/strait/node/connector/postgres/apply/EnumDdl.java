package io.strait.node.connector.postgres.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Spells changes to labels, for the enum of the source's name and those that the columns have. */
record EnumDdl(Connection open, TableName table, Entry.Ddl change) {
  private record Type(String name, List<String> labels) {}

  DdlStatements spell(Alteration.SetLabels set) throws SQLException {
    boolean needsType =
        change.alterations().stream()
            .anyMatch(
                each ->
                    each instanceof Alteration.CreateTable
                        || each instanceof Alteration.AddColumn
                        || each instanceof Alteration.RetypeColumn);
    List<Type> types = types(set.type(), needsType ? List.of() : set.columns());
    if (types.isEmpty()
        && needsType
        && Sql.holds(open, "select to_regtype(?) is null", Quote.table(set.type()))) {
      String labels = set.labels().stream().map(Quote::literal).collect(joining(", "));
      return DdlStatements.of(
          DdlStatements.inSchema(
              open,
              set.type().schema(),
              "CREATE TYPE " + DdlStatements.name(open, set.type()) + " AS ENUM (" + labels + ")"));
    }
    List<String> statements = new ArrayList<>();
    for (Type type : types) {
      for (int i = 0; i < set.labels().size(); i++) {
        String label = set.labels().get(i);
        if (!type.labels().contains(label)) {
          String place =
              set.labels().stream()
                  .skip(i)
                  .filter(type.labels()::contains)
                  .findFirst()
                  .map(next -> " BEFORE " + Quote.literal(next))
                  .orElse("");
          statements.add(
              "ALTER TYPE " + type.name() + " ADD VALUE " + Quote.literal(label) + place);
        }
      }
    }
    return DdlStatements.of(statements);
  }

  /** Where the columns hold text, or the type has both labels, only the rows can be changed. */
  DdlStatements spell(Alteration.RenameLabel rename) throws SQLException {
    List<Type> types =
        types(rename.type(), rename.columns()).stream()
            .filter(type -> type.labels().contains(rename.label()))
            .toList();
    boolean asText =
        Sql.holds(
            open,
            "select true from pg_attribute where attrelid = ?::regclass and attname::text = any (?::text[]) and atttypid < 10000",
            Quote.table(table),
            rename.columns().toArray(String[]::new));
    if (types.stream().anyMatch(type -> type.labels().contains(rename.to()))) {
      return DdlStatements.RELOAD;
    }
    List<String> statements =
        types.stream()
            .map(
                type ->
                    "ALTER TYPE "
                        + type.name()
                        + " RENAME VALUE "
                        + Quote.literal(rename.label())
                        + " TO "
                        + Quote.literal(rename.to()))
            .toList();
    return new DdlStatements(statements, null, List.of(), null, asText);
  }

  private List<Type> types(TableName named, List<String> columns) throws SQLException {
    return Sql.list(
        open,
        """
        with recursive used (id) as (
          select atttypid from pg_attribute where attrelid = to_regclass(?) and attname::text = any (?::text[])
          union select unnest(array[typbasetype, typelem]) from used join pg_type on oid = id)
        select format_type(t.oid, -1), array(select enumlabel::text from pg_enum where enumtypid = t.oid)
        from pg_type t where typtype = 'e' and t.oid = any (array(table used) || to_regtype(?)::oid)""",
        row -> new Type(row.getString(1), List.of((String[]) row.getArray(2).getArray())),
        Quote.table(table),
        columns.toArray(String[]::new),
        Quote.table(named));
  }
}

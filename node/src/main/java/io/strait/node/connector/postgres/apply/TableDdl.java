package io.strait.node.connector.postgres.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.PartitionBound;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Spells the making, dropping, renaming, attaching and detaching of a table. */
record TableDdl(Connection open, TableName table, Entry.Ddl change, NewNames newNames) {

  private static final String SPARE_NAME = "strait_moving";

  DdlStatements spell(Alteration alteration) throws SQLException {
    String name = DdlStatements.name(open, table);
    if (alteration instanceof Alteration.CreateTable) {
      return exists(table) ? DdlStatements.NOTHING : create(name);
    } else if (alteration instanceof Alteration.DropTable) {
      return exists(table) ? DdlStatements.of("DROP TABLE " + name) : DdlStatements.NOTHING;
    } else if (alteration instanceof Alteration.RenameTable rename) {
      return exists(table) ? rename(name, rename.to()) : DdlStatements.NOTHING;
    } else if (alteration instanceof Alteration.Attach attach) {
      return isPartitioned(attach.parent()) && parent().isEmpty()
          ? attach(name, attach)
          : DdlStatements.NOTHING;
    } else if (alteration instanceof Alteration.Inherit inherit) {
      return inherit(name, inherit);
    } else if (alteration instanceof Alteration.SetRowSecurity security) {
      return Sql.holds(
              open,
              "select relrowsecurity <> ? from pg_class where oid = to_regclass(?)",
              security.enabled(),
              Quote.table(table))
          ? DdlStatements.of(
              "ALTER TABLE "
                  + name
                  + (security.enabled() ? " ENABLE" : " DISABLE")
                  + " ROW LEVEL SECURITY")
          : DdlStatements.NOTHING;
    } else if (alteration instanceof Alteration.Detach) {
      return parent()
          .map(parent -> DdlStatements.of("ALTER TABLE " + parent + " DETACH PARTITION " + name))
          .orElse(DdlStatements.NOTHING);
    }
    return DdlStatements.NOTHING;
  }

  private DdlStatements create(String name) throws SQLException {

    DdlStatements alone = createAlone(name);
    Alteration.Attach attach = first(Alteration.Attach.class).orElse(null);
    if (attach == null || !isPartitioned(attach.parent())) {
      return alone;
    }
    String statement =
        "CREATE TABLE "
            + name
            + " PARTITION OF "
            + DdlStatements.name(open, attach.parent())
            + " "
            + bound(attach.bound())
            + partitioning();
    DdlStatements partition =
        DdlStatements.of(DdlStatements.inSchema(open, table.schema(), statement));
    // A default partition that waits for its reload can hold rows of these bounds. It is attached
    // then.
    return alone.refusal() == null
        ? partition.orElse(alone.statements().toArray(String[]::new))
        : partition;
  }

  private DdlStatements createAlone(String name) throws SQLException {

    ColumnDdl columns = new ColumnDdl(open, change, newNames);
    List<String> parts = new ArrayList<>();
    for (Column column : change.table().columns()) {
      Optional<String> definition = columns.definition(column, table);
      if (definition.isEmpty()) {
        return ColumnDdl.generated(column.name());
      }
      parts.add(Quote.name(newNames.of(column.name())) + " " + definition.get());
    }
    if (!change.table().key().isEmpty() && !change.has(Alteration.SetKey.class)) {
      parts.add("PRIMARY KEY (" + list(newNames.of(change.table().key())) + ")");
    }
    return DdlStatements.of(
            DdlStatements.inSchema(
                open,
                table.schema(),
                "CREATE TABLE " + name + " (" + String.join(", ", parts) + ")" + partitioning()))
        .noting(columns.notes());
  }

  /** A table that is partitioned by an expression becomes a plain one, which takes all its rows. */
  private String partitioning() {
    return first(Alteration.PartitionBy.class)
        .filter(by -> !by.columns().isEmpty())
        .map(by -> " PARTITION BY " + by.strategy() + " (" + list(by.columns()) + ")")
        .orElse("");
  }

  /** Its indexes and sequences move to another schema with it, where their names may be taken. */
  private DdlStatements rename(String name, TableName to) throws SQLException {
    if (to.schema().equals(table.schema())) {
      return to.equals(table)
          ? DdlStatements.NOTHING
          : DdlStatements.of(
              "ALTER TABLE " + name + " RENAME TO " + DdlStatements.name(open, to.name()));
    }
    List<String> statements =
        new ArrayList<>(
            Sql.list(
                open,
                """
      select format('ALTER TABLE %s RENAME TO %I', c.oid::regclass, left(relname, 12) || '_' || c.oid)
      from pg_class c where to_regclass(format('%I.%I', ?::text, relname)) is not null and c.oid in (
        select indexrelid from pg_index where indrelid = ?::regclass
        union select objid from pg_depend
        where classid = 'pg_class'::regclass and refobjid = ?::regclass and deptype in ('a', 'i') and refobjsubid > 0)""",
                row -> row.getString(1),
                to.schema(),
                name,
                name));
    TableName moving = table;
    if (!to.name().equals(table.name())
        && PostgresCatalog.exists(open, new TableName(to.schema(), table.name()))) {
      moving = new TableName(table.schema(), SPARE_NAME);
      statements.add("ALTER TABLE " + name + " RENAME TO " + SPARE_NAME);
    }
    statements.addAll(
        DdlStatements.inSchema(
            open,
            to.schema(),
            "ALTER TABLE "
                + DdlStatements.name(open, moving)
                + " SET SCHEMA "
                + DdlStatements.name(open, to.schema())));
    if (!to.name().equals(moving.name())) {
      statements.add(
          "ALTER TABLE "
              + DdlStatements.name(open, new TableName(to.schema(), moving.name()))
              + " RENAME TO "
              + DdlStatements.name(open, to.name()));
    }
    return DdlStatements.of(statements);
  }

  private DdlStatements inherit(String name, Alteration.Inherit inherit) throws SQLException {
    boolean does =
        Sql.holds(
            open,
            "select true from pg_inherits where inhrelid = to_regclass(?) and inhparent = to_regclass(?)",
            Quote.table(table),
            Quote.table(inherit.parent()));
    if (does == inherit.inherits() || !exists(inherit.parent())) {
      return DdlStatements.NOTHING;
    }
    List<String> statements = does ? new ArrayList<>() : checksOf(inherit.parent(), name);
    statements.add(
        "ALTER TABLE "
            + name
            + (does ? " NO" : "")
            + " INHERIT "
            + DdlStatements.name(open, inherit.parent()));
    return DdlStatements.of(statements);
  }

  /** A table must have its parent's NOT NULL and checks, whose text is the target's own. */
  private List<String> checksOf(TableName parent, String name) throws SQLException {
    return new ArrayList<>(
        Sql.list(
            open,
            """
                select format('ALTER TABLE %s ADD CONSTRAINT %I %s', ?::text, conname, pg_get_constraintdef(oid))
                from pg_constraint k where conrelid = ?::regclass and contype = 'c' and not connoinherit and not exists (
                  select from pg_constraint where conrelid = to_regclass(?) and conname = k.conname)
            union all
            select format('ALTER TABLE %s ALTER COLUMN %I SET NOT NULL', own.attrelid::regclass, attname)
            from pg_attribute own join pg_attribute inherited using (attname)
            where own.attrelid = to_regclass(?) and inherited.attrelid = ?::regclass
              and inherited.attnotnull and not own.attnotnull""",
            row -> row.getString(1),
            name,
            Quote.table(parent),
            name,
            name,
            Quote.table(parent)));
  }

  private DdlStatements attach(String name, Alteration.Attach attach) throws SQLException {
    List<String> statements = checksOf(attach.parent(), name);
    statements.add(
        "ALTER TABLE "
            + DdlStatements.name(open, attach.parent())
            + " ATTACH PARTITION "
            + name
            + " "
            + bound(attach.bound()));
    return DdlStatements.of(statements);
  }

  private static String bound(PartitionBound bound) {
    return switch (bound.kind()) {
      case DEFAULT -> "DEFAULT";
      case LIST -> "FOR VALUES IN (" + values(bound.from()) + ")";
      case RANGE ->
          "FOR VALUES FROM (" + values(bound.from()) + ") TO (" + values(bound.to()) + ")";
      case HASH ->
          "FOR VALUES WITH (MODULUS "
              + Integer.parseInt(bound.from().get(0).text())
              + ", REMAINDER "
              + Integer.parseInt(bound.from().get(1).text())
              + ")";
    };
  }

  private static String values(List<PartitionBound.Datum> values) {
    return values.stream()
        .map(
            each ->
                each.mark() == PartitionBound.Mark.VALUE
                    ? Quote.literal(each.text())
                    : each.mark().name())
        .collect(joining(", "));
  }

  static String list(List<String> columns) {
    return columns.stream().map(Quote::name).collect(joining(", "));
  }

  private <T> Optional<T> first(Class<T> kind) {
    return change.alterations().stream().filter(kind::isInstance).map(kind::cast).findFirst();
  }

  private boolean exists(TableName name) throws SQLException {
    return Sql.holds(
        open,
        "select relkind in ('r', 'p') from pg_class where oid = to_regclass(?)",
        Quote.table(name));
  }

  private boolean isPartitioned(TableName name) throws SQLException {
    return Sql.holds(
        open, "select relkind = 'p' from pg_class where oid = to_regclass(?)", Quote.table(name));
  }

  private Optional<String> parent() throws SQLException {
    return Sql.first(
        open,
        "select inhparent::regclass::text from pg_inherits join pg_class c on c.oid = inhrelid where inhrelid = to_regclass(?) and relispartition",
        row -> row.getString(1),
        Quote.table(table));
  }
}

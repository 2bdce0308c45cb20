package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.PostgresCatalog.Attribute;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.TypeCatalog;
import io.strait.node.spi.value.BinaryType;
import io.strait.node.spi.value.ByteText;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells the alterations of a column. Those of a partition's are its partitioned table's. */
final class ColumnDdl {
  private static final int TEXT = BinaryType.TEXT.id();

  private static final String REQUIRED_DOMAINS =
      """
  with recursive typed (id) as (
    select atttypid from pg_attribute where attrelid = ?::regclass and attname = ?::name
    union select typbasetype from typed join pg_type on oid = id)
  select format('ALTER DOMAIN %s DROP NOT NULL', id::regtype) from typed join pg_type on oid = id where typnotnull""";

  private final Connection open;
  private final Entry.Ddl change;
  private final NewNames newNames;
  private final List<String> notes = new ArrayList<>();

  ColumnDdl(Connection open, Entry.Ddl change, NewNames newNames) {
    this.newNames = newNames;
    this.open = open;
    this.change = change;
  }

  DdlStatements spell(TableName name, Alteration.OfColumn alteration) throws SQLException {
    TargetTable table = TargetTable.read(open, name);
    Attribute there = find(table, alteration.name());
    String root =
        "ALTER TABLE "
            + Sql.text(
                open,
                "select coalesce(pg_partition_root(?::regclass), ?::regclass)::text",
                Quote.table(name),
                Quote.table(name));
    if (alteration instanceof Alteration.AddColumn add) {
      return there == null ? add(root, name, add) : DdlStatements.NOTHING;
    } else if (there == null) {
      return DdlStatements.NOTHING;
    }
    String column = DdlStatements.name(open, there.name());
    if (alteration instanceof Alteration.DropColumn) {
      // A table that inherits the column may keep it. If it does not, that is told of it in turn.
      boolean hasHeirs =
          Sql.holds(
              open,
              "select true from pg_inherits join pg_class c on c.oid = inhrelid where inhparent = ?::regclass and not relispartition",
              Quote.table(name));
      return DdlStatements.of(
          (hasHeirs ? "ALTER TABLE ONLY " + DdlStatements.name(open, name) : root)
              + " DROP COLUMN "
              + column);
    } else if (alteration instanceof Alteration.RenameColumn rename) {
      return there.name().equals(newNames.of(rename.to()))
          ? DdlStatements.NOTHING
          : DdlStatements.of(
              root
                  + " RENAME COLUMN "
                  + column
                  + " TO "
                  + DdlStatements.name(open, newNames.of(rename.to())));
    } else if (alteration instanceof Alteration.RetypeColumn retype) {
      return retype(root + " ALTER COLUMN " + column, name, there, retype);
    }
    if (alteration instanceof Alteration.SetCollation set) {
      return isLocal()
          ? collate(root + " ALTER COLUMN " + column, name, there, set)
          : DdlStatements.NOTHING;
    }
    String alter =
        "ALTER TABLE "
            + (alteration instanceof Alteration.SetDefault ? "ONLY " : "")
            + DdlStatements.name(open, name)
            + " ALTER COLUMN "
            + column;
    if (alteration instanceof Alteration.Generate generate && !isLocal()) {
      // Another engine's formula is not run here. Its log has the values.
      return generate.replaces() && there.generated()
          ? DdlStatements.of(alter + " DROP EXPRESSION")
          : DdlStatements.NOTHING;
    } else if (alteration instanceof Alteration.Generate generate) {
      return !generate.replaces() || !there.generated()
          ? DdlStatements.NOTHING
          : formula(generate.name())
              .map(formula -> DdlStatements.of(alter + " SET EXPRESSION AS " + formula))
              .orElseGet(() -> generated(generate.name()));
    }
    // That a column is no identity any more is not told, but shows in what is done to it.
    String plain = alter + " DROP IDENTITY IF EXISTS";
    if (alteration instanceof Alteration.SetNotNull set) {
      String statement = alter + (set.notNull() ? " SET" : " DROP") + " NOT NULL";
      if (!set.notNull() && there.refusesNull()) {
        List<String> ofDomains =
            Sql.list(
                open, REQUIRED_DOMAINS, row -> row.getString(1), Quote.table(name), there.name());
        if (!ofDomains.isEmpty()) {
          return DdlStatements.of(Stream.concat(ofDomains.stream(), Stream.of(statement)).toList());
        }
      }
      return set.notNull() == there.notNull()
          ? DdlStatements.NOTHING
          : set.notNull()
              ? DdlStatements.of(statement)
              : DdlStatements.of(statement).orElse(plain, statement);
    }
    return there.generated()
        ? DdlStatements.NOTHING
        : setDefault(alter, name, there, (Alteration.SetDefault) alteration);
  }

  private @Nullable Attribute find(TargetTable table, String column) {
    return table
        .attribute(
            column,
            other ->
                Stream.of(change.before(), change.table())
                    .anyMatch(
                        source ->
                            source.columns().stream().anyMatch(each -> each.name().equals(other))))
        .orElse(null);
  }

  private DdlStatements add(String alter, TableName table, Alteration.AddColumn add)
      throws SQLException {
    String definition = definition(add.column(), table).orElse(null);
    if (definition == null) {
      return generated(add.name());
    }
    String column = DdlStatements.name(open, newNames.of(add.name()));
    String statement = alter + " ADD COLUMN " + column + " " + definition;
    return (add.oldRows() == null || (add.column().generated() && isLocal())
            ? DdlStatements.of(statement)
            : DdlStatements.of(
                statement + " DEFAULT " + Quote.literal(add.oldRows()),
                alter + " ALTER COLUMN " + column + " DROP DEFAULT"))
        .noting(notes);
  }

  /** A type that the operator has chosen for the target stays. */
  private DdlStatements retype(
      String alter, TableName table, Attribute there, Alteration.RetypeColumn retype)
      throws SQLException {
    if (there.generated() && retype.was().generated() && !retype.column().generated()) {
      return DdlStatements.of(alter + " DROP EXPRESSION");
    }
    String type = type(retype.column(), table);
    boolean builtIn = !isLocal() || TypeCatalog.isBuiltIn(retype.was().typeId());
    boolean hasOld =
        builtIn
            ? there.sizedType().equals(type(retype.was(), table))
                || there.declaredType().equals(type(retype.was(), table))
            : !TypeCatalog.isBuiltIn(there.type().id()) || there.type().id() == TEXT;
    if (!hasOld || there.declaredType().equals(type)) {
      return DdlStatements.NOTHING;
    }
    // With no length in the cast, so that a value that is too long is refused and not cut.
    String unsized = Sql.text(open, "select format_type(?::regtype, -1)", type);
    return DdlStatements.of(alter + " TYPE " + type)
        .orElse(
            alter + " DROP DEFAULT",
            alter + " TYPE " + type + " USING " + Quote.name(there.name()) + "::text::" + unsized)
        .noting(notes);
  }

  /** The type's own collation takes any rows that another would. */
  private DdlStatements collate(
      String alter, TableName table, Attribute there, Alteration.SetCollation set)
      throws SQLException {
    TableName wanted = set.collation();
    String clause =
        wanted == null
            ? ""
            : Sql.text(
                open,
                "select coalesce(' collate ' || to_regcollation(?), '')",
                Quote.table(wanted));
    List<String> lacking =
        wanted != null && clause.isEmpty()
            ? List.of(
                "The target has no collation "
                    + wanted
                    + ", so "
                    + table
                    + "."
                    + TableName.readable(set.name())
                    + " has its type's own.")
            : List.of();
    return (clause.equals(there.collation())
            ? DdlStatements.NOTHING
            : DdlStatements.of(alter + " TYPE " + there.declaredType() + clause).orElse())
        .noting(lacking);
  }

  private DdlStatements setDefault(
      String alter, TableName table, Attribute there, Alteration.SetDefault set) {
    String none = alter + " DROP DEFAULT";
    return switch (set.kind()) {
      case NONE -> DdlStatements.of(none).orElse();
      case CONSTANT ->
          DdlStatements.of(alter + " SET DEFAULT " + Quote.literal(constantFor(there, set)))
              .orElse();
      case NOW -> DdlStatements.of(alter + " SET DEFAULT now()").orElse();
      case EXPRESSION ->
          DdlStatements.of(none)
              .orElse()
              .noting(
                  List.of(
                      "The default of "
                          + table
                          + "."
                          + TableName.readable(set.name())
                          + " is an expression, and was left out. Add it before an application writes there."));
    };
  }

  private String constantFor(Attribute there, Alteration.SetDefault set) {
    DataType.Kind kind = PostgresTypes.shared(there.type()).kind();
    return change.table().columns().stream()
        .filter(column -> column.name().equals(set.name()))
        .map(column -> ByteText.carriedIfPossible(set.constant(), column.type().kind(), kind))
        .findFirst()
        .orElse(set.constant());
  }

  /**
   * What follows a new column's name. PostgreSQL's log lacks a generated column, so there is
   * nothing for one whose formula was not told.
   */
  Optional<String> definition(Column column, TableName table) throws SQLException {
    PostgresTables.substitution(column.name(), table, newNames).ifPresent(notes::add);
    String type = type(column, table);
    return column.generated() && isLocal()
        ? formula(column.name())
            .map(formula -> type + " GENERATED ALWAYS AS " + formula + " STORED")
        : Optional.of(type);
  }

  private Optional<String> formula(String column) {
    return change.alterations().stream()
        .flatMap(
            each ->
                each instanceof Alteration.Generate generate && generate.name().equals(column)
                    ? Formula.spelt(generate.formula()).stream()
                    : Stream.empty())
        .findFirst();
  }

  static DdlStatements generated(String column) {
    return DdlStatements.refused(
        "Column "
            + TableName.readable(column)
            + " is generated with a function, type or collation that is not built in, and no code from the source is run on the target");
  }

  private boolean isLocal() {
    return change.table().engine().equals(PostgresTypes.ENGINE);
  }

  /** As the target spells it. Text holds the values of a type that the target lacks. */
  String type(Column column, TableName table) throws SQLException {
    if (!isLocal() || column.isComputed()) {
      return PostgresColumnTypes.of(column);
    } else if (TypeCatalog.isBuiltIn(column.typeId())) {
      return TypeCatalog.sizedName(open, column.typeId(), column.typeModifier());
    }
    Optional<String> found =
        Sql.first(
            open,
            "select format_type(t.oid, ?) from pg_type t where format_type(t.oid, -1) = ? and typtype <> 'p'",
            row -> row.getString(1),
            column.typeModifier(),
            column.typeName());
    if (found.isEmpty()) {
      notes.add(
          "The target has no type "
              + column.typeName()
              + ", so "
              + table
              + "."
              + TableName.readable(column.name())
              + " holds its values as text.");
    }
    return found.orElse("text");
  }

  List<String> notes() {
    return notes;
  }
}

package io.strait.node.connector.jdbc.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.apply.NewTable.NewColumn;
import io.strait.node.connector.jdbc.apply.NewTable.NewIndex;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.NewType;
import io.strait.node.connector.jdbc.types.TypeTable;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one engine writes DDL; standard SQL unless it says otherwise. New tables and columns bear the
 * source's names, and those of the catalog their own.
 */
public abstract class DdlDialect {
  /** {@code afterLoad} builds the indexes that the table's one statement does not. */
  public record Creation(String statement, List<String> afterLoad, List<String> notes) {}

  protected final Vendor vendor;
  private final TypeTable types;

  protected DdlDialect(Vendor vendor, TypeTable types) {
    this.vendor = vendor;
    this.types = types;
  }

  public final Vendor vendor() {
    return vendor;
  }

  public TypeTable types() {
    return types;
  }

  /** As the column would be created in that table, where a key or a wide row may limit it. */
  NewType typeOf(Column column, TableDefinition table) {
    return Optional.of(table)
        .filter(
            any ->
                table.columns().stream()
                    .anyMatch(
                        c ->
                            c.name().equals(column.name())
                                && c.type().equals(column.type())
                                && c.typeName().equals(column.typeName())))
        .map(any -> NewTable.of(Table.of(table), table.name(), vendor.engine(), types))
        .flatMap(planned -> planned.column(column.name()))
        .map(NewColumn::type)
        .orElseGet(() -> types.create(column, table.engine(), TypeTable.Room.AMPLE));
  }

  /** The name that a new table or column gets. */
  public String stored(String name) {
    return name;
  }

  public TableName stored(TableName table) {
    return new TableName(stored(table.schema()), stored(table.name()));
  }

  /** The same for two names if the server may take them for one. */
  public TableName compared(TableName table) {
    return stored(table);
  }

  public boolean commitsByItself() {
    return true;
  }

  /** Does nothing if it exists. */
  public abstract void createSchema(TargetSession writing, String schema);

  /**
   * The primary key is made with the table, and the other indexes after its load.
   *
   * @param keys empty unless the dialect switches foreign keys
   * @param referenced whether a foreign key will need its indexes from the start
   */
  public Creation create(NewTable table, List<ForeignKey> keys, boolean referenced) {
    List<String> parts = new ArrayList<>(table.columns().stream().map(this::define).toList());
    List<String> later = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (NewIndex index : table.indexes()) {
      if (index.tooLong()) {
        notes.add(table.leftOut(index));
      } else if (index.role() == Table.Index.Role.PRIMARY) {
        parts.addAll(define(index));
      } else {
        later.addAll(addIndex(table.name(), index));
      }
    }
    return new Creation(
        "create table " + vendor.quote(table.name()) + " (" + String.join(", ", parts) + ")",
        later,
        notes);
  }

  /** What a primary key adds to the list of a new table's columns. */
  protected abstract List<String> define(NewIndex primaryKey);

  /** Empty if the target cannot have it. */
  protected abstract List<String> addIndex(TableName table, NewIndex index);

  public DdlStatements replaceKey(
      TargetTable table, TargetTable.@Nullable Index old, @Nullable NewIndex key) {
    return new DdlStatements(
        old == null ? List.of() : dropIndex(table, old),
        key == null ? List.of() : addIndex(table.name(), key));
  }

  public abstract List<String> dropIndex(TargetTable table, TargetTable.Index index);

  /** Only for an engine whose own keys run the cascades that its log lacks. */
  public List<String> addForeignKey(TargetTable table, ForeignKey key) {
    return List.of();
  }

  public List<String> dropForeignKey(TargetTable table, ForeignKey key) {
    return alter(table, "drop constraint " + vendor.quote(key.name()));
  }

  public abstract boolean saysIndexExists(int errorNumber);

  /**
   * Adds a column that takes NULL.
   *
   * @param oldRows a literal for the rows that are there
   * @param after the column that it follows, or the empty string for none; null for the last place
   */
  public abstract List<String> addColumn(
      TargetTable table, NewColumn column, @Nullable String oldRows, @Nullable String after);

  public abstract List<String> retype(TargetTable table, NativeColumn column, NewType type);

  public abstract List<String> setNotNull(TargetTable table, NativeColumn column, boolean notNull);

  /**
   * For a formula of this engine's own.
   *
   * @param refilled whether the rows are loaded afresh, if the table has any
   */
  public DdlStatements generate(
      TargetTable table, NativeColumn column, Alteration.Generate generate, boolean refilled) {
    return untranslated(column, generate);
  }

  /** The target must not go on with a formula that the source no longer has. */
  static DdlStatements untranslated(NativeColumn column, Alteration.Generate generate) {
    return column.generated() && generate.replaces()
        ? DdlStatements.refused(
            "Column "
                + TableName.readable(column.name())
                + " no longer has the formula that it has on the target, and formulas are not translated between engines. Rename it there, and add it again once the replicat has passed this change")
        : DdlStatements.NONE;
  }

  /**
   * What lets an identity column that refuses all values take the source's; empty for any other.
   */
  public List<String> acceptValues(TargetTable table, NativeColumn column) {
    return List.of();
  }

  /** Null for no default. */
  public abstract List<String> setDefault(
      TargetTable table, NativeColumn column, @Nullable String expression);

  public abstract List<String> renameTable(TableName from, TableName to);

  /** The time of the insert, in UTC, as this column takes it. */
  public abstract String now(NativeColumn column);

  /** A source's value, in the text form of its kind, for a column of this type. */
  public String literal(DataType.Kind kind, String text, String type) {
    if (kind == DataType.Kind.BYTES) {
      return bytesLiteral(HexFormat.of().formatHex(HexFormat.of().parseHex(text.substring(2))));
    } else if (type.toLowerCase(Locale.ROOT).matches("(?s)\\w*(char|text|clob).*")) {
      return textLiteral(text);
    } else if (kind == DataType.Kind.BOOLEAN) {
      return text.equals("t") ? "1" : "0";
    } else if (kind.isNumber() && text.matches("-?[0-9.]{1,38}")) {
      return text;
    }
    return textLiteral(kind == DataType.Kind.INSTANT ? text.replaceFirst("\\+00$", "") : text);
  }

  protected abstract String bytesLiteral(String hex);

  protected String textLiteral(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** Whether the column is of this type, whatever its collation. */
  public boolean hasType(NativeColumn column, NewType type) {
    return plain(column.declared()).equals(plain(type.sql()));
  }

  /** Whether nothing would change if it were given this type. */
  public boolean hasExactly(NativeColumn column, NewType type) {
    return hasType(column, type);
  }

  /** One spelling for each type. */
  protected String plain(String type) {
    return type.toLowerCase(Locale.ROOT)
        .replaceFirst("( character set \\w+)?( collate \\w+)?$", "");
  }

  public List<String> dropTable(TargetTable table) {
    return List.of("drop table " + vendor.quote(table.name()));
  }

  /**
   * On most sources the column's indexes go with it. A source of the same engine does as this does.
   */
  public List<String> dropColumn(TargetTable table, NativeColumn column, boolean sameEngine) {
    return Stream.concat(
            table.indexes().stream()
                .filter(index -> !sameEngine && index.columns().contains(column.name()))
                .flatMap(index -> dropIndex(table, index).stream()),
            alter(table, "drop column " + vendor.quote(column.name())).stream())
        .toList();
  }

  public List<String> renameColumn(TargetTable table, NativeColumn column, String to) {
    return alter(table, "rename column " + vendor.quote(column.name()) + " to " + quoteNew(to));
  }

  /** A query for at most one row of a table, which is given by its quoted name. */
  public abstract String anyRow(String table);

  protected List<String> alter(TargetTable table, String... actions) {
    return Stream.of(actions)
        .map(action -> "alter table " + vendor.quote(table.name()) + " " + action)
        .toList();
  }

  protected String quoteNew(String name) {
    return vendor.quote(stored(name));
  }

  protected String listNew(List<String> names) {
    return names.stream().map(this::quoteNew).collect(joining(", ", "(", ")"));
  }

  /** The attributes come first, as Oracle wants its default before NOT NULL. */
  protected String define(NewColumn column) {
    return (quoteNew(column.name()) + " " + column.type().sql() + " " + column.attributes()).strip()
        + (column.notNull() ? " not null" : " null");
  }
}

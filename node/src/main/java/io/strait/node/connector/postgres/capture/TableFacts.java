package io.strait.node.connector.postgres.capture;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.PrintedValues;
import io.strait.node.connector.postgres.session.TypeCatalog.BaseType;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.value.BinaryType;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableDefinition.Encoding;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Term;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as the catalog showed it inside a transaction; {@code watch.sql} writes these as JSON.
 * Columns, indexes and labels have numbers that stay through a rename and are never used again.
 *
 * @param wanted whether the capture's patterns match it
 * @param bound of a partition, as the server prints it
 * @param inherited the tables that it inherits from, if it is no partition
 */
record TableFacts(
    long id,
    List<TableName> lineage,
    boolean wanted,
    @Nullable Long parent,
    @Nullable String bound,
    @Nullable Partitioning partitioning,
    List<Inherited> inherited,
    List<Attribute> columns,
    List<Index> indexes,
    List<Check> checks,
    boolean rowSecurity) {

  /**
   * One row of the ledger.
   *
   * @param was null for a table that joins
   * @param now null for one that was dropped
   * @param rewrites the server's reasons for rewriting it, as bits; all are set after a USING
   * @param hasRows known only if it joins or was rewritten
   */
  record Told(
      @Nullable TableFacts was,
      @Nullable TableFacts now,
      int rewrites,
      boolean hasRows,
      boolean parentStays) {}

  record Inherited(long id, TableName name) {}

  /** A column's number is 0 for an expression. */
  record Partitioning(String strategy, List<Integer> columns) {}

  /**
   * A column.
   *
   * @param declared its type, which may be a domain over {@code typeId}
   * @param expression its default
   * @param formula what generates it
   * @param collated whether it has another collation than its type's
   * @param checks those of its domain
   * @param missing its value in the rows that are older than it
   * @param required whether its domain refuses NULL
   */
  record Attribute(
      int number,
      String name,
      long declared,
      int typeId,
      int modifier,
      String typeName,
      boolean isEnum,
      boolean generated,
      boolean virtual,
      boolean notNull,
      boolean identifying,
      @Nullable String expression,
      @Nullable String formula,
      boolean collated,
      @Nullable String missing,
      @Nullable Labelled labelled,
      @Nullable Composed composed,
      List<Check> checks,
      boolean required,
      @Nullable TableName collation,
      @Nullable Supplied supplied) {
    /** Of which only its name and its type are known. */
    static Attribute listed(Column column, long declared) {
      boolean isEnum = column.typeId() == BinaryType.ANYENUM.id();
      return new Attribute(
          0,
          column.name(),
          declared,
          isEnum ? (int) declared : column.typeId(),
          column.typeModifier(),
          column.typeName(),
          isEnum,
          false,
          false,
          false,
          column.identifying(),
          null,
          null,
          false,
          null,
          null,
          null,
          List.of(),
          false,
          null,
          null);
    }

    Attribute named(String other) {
      return new Attribute(
          number,
          other,
          declared,
          typeId,
          modifier,
          typeName,
          isEnum,
          generated,
          virtual,
          notNull,
          identifying,
          expression,
          formula,
          collated,
          missing,
          labelled,
          composed,
          checks,
          required,
          collation,
          supplied);
    }

    boolean hasTypeOf(Attribute other) {
      return declared == other.declared
          && modifier == other.modifier
          && generated == other.generated;
    }

    Column column() {
      BaseType type = new BaseType(isEnum ? BinaryType.ANYENUM.id() : typeId, modifier, typeName);
      return SourceCatalog.column(name, type, identifying, generated);
    }
  }

  record Labelled(long id, TableName type, List<Label> labels) {}

  /** Of its attributes only the numbers, names and types are told. */
  record Composed(long id, TableName type, List<Attribute> attributes) {}

  /** A type that an extension brings. */
  record Supplied(String extension, TableName type) {}

  record Label(long id, String text) {}

  /**
   * {@code calls} changes with the functions that it calls; null if unknown, or all are built in.
   */
  record Check(long id, String text, @Nullable Long calls) {
    /** Whether it still refuses the same rows. */
    boolean isAmong(List<Check> later) {
      return later.stream()
          .anyMatch(
              other ->
                  other.id == id
                      && other.text.equals(text)
                      && (calls == null || calls.equals(other.calls)));
    }
  }

  /** An option has one bit for descending, and the next for nulls first. */
  record Index(
      long id,
      String name,
      boolean primary,
      boolean unique,
      boolean deferrable,
      boolean inherited,
      String method,
      List<Integer> columns,
      List<Integer> options,
      boolean plain) {
    /** The same but for its number, as after a rebuild. */
    boolean isLike(Index other) {
      return equals(
          new Index(
              id,
              other.name,
              other.primary,
              other.unique,
              other.deferrable,
              other.inherited,
              other.method,
              other.columns,
              other.options,
              other.plain));
    }
  }

  TableName name() {
    return lineage.get(0);
  }

  /** With other names or parents. */
  TableFacts placed(List<TableName> names, @Nullable Long above, @Nullable String within) {
    return new TableFacts(
        id,
        names,
        wanted,
        above,
        within,
        partitioning,
        inherited,
        columns,
        indexes,
        checks,
        rowSecurity);
  }

  /** Without the parents that it no longer inherits from. */
  TableFacts keepingParentsOf(TableFacts later) {
    List<Inherited> kept =
        inherited.stream()
            .filter(one -> later.inherited.stream().anyMatch(other -> other.id() == one.id()))
            .toList();
    return new TableFacts(
        id,
        lineage,
        wanted,
        parent,
        bound,
        partitioning,
        kept,
        columns,
        indexes,
        checks,
        rowSecurity);
  }

  TableFacts within(Selection selection) {
    return new TableFacts(
        id,
        lineage,
        selection.selects(lineage),
        parent,
        bound,
        partitioning,
        inherited,
        columns,
        indexes,
        checks,
        rowSecurity);
  }

  /** As the change that would create it, with no rows. */
  Entry.Ddl description(String instance) {
    TableDefinition table = definition(instance, Encoding.BINARY);
    return new Entry.Ddl(table, table, Differences.of(new Told(null, this, 0, false, false)));
  }

  Optional<Attribute> column(int number) {
    return columns.stream().filter(column -> column.number() == number).findFirst();
  }

  Attribute column(String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findFirst().orElseThrow();
  }

  Table table() {
    return Table.of(definition("", Encoding.TEXT));
  }

  List<String> names(List<Integer> numbers) {
    return numbers.stream()
        .flatMap(number -> column(number).stream())
        .map(Attribute::name)
        .toList();
  }

  /** A target's columns may lack their collations, so no formula is told that reads such a one. */
  Alteration.Generate generation(Attribute column, boolean replaces) {
    List<Term> formula = PrintedValues.asFormula(requireNonNull(column.formula()));
    List<Attribute> inputs =
        columns.stream()
            .filter(
                other ->
                    formula.stream()
                        .anyMatch(
                            term ->
                                term.kind() != Term.Kind.TEXT && term.text().equals(other.name())))
            .toList();
    return new Alteration.Generate(
        column.name(),
        inputs.stream().anyMatch(Attribute::collated) ? List.of() : formula,
        inputs.stream().map(Attribute::name).toList(),
        replaces);
  }

  Optional<Index> key() {
    return indexes.stream().filter(Index::primary).findFirst();
  }

  TableDefinition definition(String instance, Encoding encoding) {
    List<Column> all = columns.stream().map(Attribute::column).toList();
    List<String> key = key().map(index -> names(index.columns())).orElse(List.of());
    return new TableDefinition(
        name(),
        PostgresTypes.ENGINE,
        instance,
        id,
        BinaryType.coversAll(all) ? encoding : Encoding.TEXT,
        all,
        lineage.subList(1, lineage.size()),
        List.of(),
        all.stream().map(Column::name).filter(key::contains).toList());
  }
}

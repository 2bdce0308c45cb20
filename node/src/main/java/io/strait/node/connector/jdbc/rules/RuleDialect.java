package io.strait.node.connector.jdbc.rules;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.table.Rule;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * How a target spells the rules of an application; standard SQL unless it says otherwise. What it
 * cannot have is empty.
 */
public abstract class RuleDialect {
  /**
   * The statements that make a rule, and those that remove it.
   *
   * @param trigger what sets it going, where the rule is a trigger
   */
  public record Spelling(List<String> creation, List<String> removal, @Nullable Trigger trigger) {
    public Spelling(List<String> creation, List<String> removal) {
      this(creation, removal, null);
    }

    public Spelling(String creation, String removal) {
      this(List.of(creation), List.of(removal));
    }
  }

  public record Trigger(String name, String creation, String removal) {}

  protected final Vendor vendor;

  protected RuleDialect(Vendor vendor) {
    this.vendor = vendor;
  }

  public abstract SQLDialect rendering();

  /** The name that a new object gets. */
  public abstract String newName(String name, boolean folds);

  /** {@code text} is in the text form of the kind. */
  public abstract String literal(TableName table, Column column, DataType.Kind kind, String text);

  public abstract String now(TableName table, Column column);

  public abstract Spelling setDefault(TableName table, Column column, String expression);

  /** Whether the target's column has the type that Strait gives to the source's. */
  public abstract boolean hasUsualType(Column column, Column source, String sourceEngine);

  /**
   * {@code column} is null if the target has none for the source's. {@code turn} counts the table's
   * earlier formulas, which this one may read.
   */
  public abstract Optional<Spelling> formula(
      TableName table,
      @Nullable Column column,
      Rule.Formula source,
      int turn,
      String sourceEngine,
      String expression);

  public Spelling check(TableName table, String name, String condition) {
    String alter = "alter table " + vendor.quote(table);
    return new Spelling(
        alter + " add constraint " + vendor.quote(name) + " check (" + condition + ")",
        alter + " drop constraint " + vendor.quote(name));
  }

  /** A part of a key, with the target's column. */
  public record KeyPart(Column column, int prefix, boolean caseBlind) {}

  public Optional<Spelling> unique(TableName table, String name, List<KeyPart> parts) {
    String alter = "alter table " + vendor.quote(table);
    String columns =
        parts.stream()
            .map(part -> vendor.quote(part.column().name()))
            .collect(joining(", ", " unique (", ")"));
    return Optional.of(
            new Spelling(
                alter + " add constraint " + vendor.quote(name) + columns,
                alter + " drop constraint " + vendor.quote(name)))
        .filter(any -> parts.stream().allMatch(part -> part.prefix() == 0));
  }

  public Spelling view(TableName name, String query) {
    return new Spelling(
        "create view " + vendor.quote(name) + " as " + query, "drop view " + vendor.quote(name));
  }

  /** Of the table, if there is no column. */
  public Optional<Spelling> comment(TableName table, @Nullable Column column, String text) {
    String start =
        "comment on "
            + (column == null
                ? "table " + vendor.quote(table)
                : "column " + vendor.quote(table) + "." + vendor.quote(column.name()))
            + " is ";
    return Optional.of(new Spelling(start + "'" + text.replace("'", "''") + "'", start + "''"));
  }

  public Optional<Spelling> onUpdate(TableName table, Column column) {
    return Optional.empty();
  }

  public Optional<Spelling> caseBlind(TableName table, Column column, Column source) {
    return Optional.empty();
  }

  /** With a column's definition from another database of this engine. */
  public Optional<Spelling> redefine(TableName table, String definition) {
    return Optional.empty();
  }

  /** What lets the statements of another database of this engine find their names in a schema. */
  public List<String> entering(String schema) {
    return List.of();
  }
}

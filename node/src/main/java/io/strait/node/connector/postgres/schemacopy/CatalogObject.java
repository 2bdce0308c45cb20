package io.strait.node.connector.postgres.schemacopy;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.cutover.SchemaObject;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One object of a database, as its catalog prints it.
 *
 * @param kind and {@code name} are as in ALTER, DROP and COMMENT, but for the exceptions that this
 *     record makes
 * @param holder the relation that it is, or is a part of
 * @param creation null for a kind that is not copied
 * @param shape the same for two objects that differ only in name
 * @param privileges for each grantee, a list for GRANT without the grant option and one with it
 */
record CatalogObject(
    ObjectId id,
    String kind,
    String name,
    @Nullable String schema,
    @Nullable Holder holder,
    @Nullable String creation,
    @Nullable String shape,
    boolean acts,
    @Nullable String owner,
    Map<String, List<String>> privileges,
    List<Setting> settings) {
  private static final String NAME = "(?:\"(?:[^\"]|\"\")*+\"|[^\". ]++)";
  private static final Pattern ON_HOLDER = Pattern.compile("(?s)(" + NAME + ") on (.*)");
  private static final Pattern OF_COLUMN = Pattern.compile("(?s)(.*?)\\.(" + NAME + ")");

  record Holder(ObjectId id, TableName name) {}

  /** A row of settings.sql. */
  record Setting(
      @Nullable String column, String name, String statement, @Nullable String removal) {}

  boolean is(String... kinds) {
    return List.of(kinds).contains(kind);
  }

  boolean isTable() {
    return is("table");
  }

  boolean isConstraint() {
    return is("constraint", "foreign key", "domain constraint");
  }

  boolean isRestrictive() {
    return is("policy") && requireNonNull(creation).contains(" AS RESTRICTIVE FOR ");
  }

  String subject() {
    return SchemaObject.subject(kind, name);
  }

  /** Of a default, or of a sequence that belongs to a column. */
  String column() {
    String printed = part(is("sequence") ? requireNonNull(shape) : name, OF_COLUMN, 2);
    return printed.startsWith("\"")
        ? printed.substring(1, printed.length() - 1).replace("\"\"", "\"")
        : printed;
  }

  /** Of a constraint, an index or a sequence, without its table or its schema. */
  String bareName() {
    return isConstraint() ? part(ON_HOLDER, 1) : part(OF_COLUMN, 2);
  }

  /** What follows COMMENT ON, or ALTER. */
  String inStatement() {
    return switch (kind) {
      case "constraint", "foreign key" -> "CONSTRAINT " + name;
      case "domain constraint" -> "CONSTRAINT " + bareName() + " ON DOMAIN " + part(ON_HOLDER, 2);
      case "statistics object" -> "STATISTICS " + name;
      case "aggregate" -> "AGGREGATE " + name.replaceFirst("\\(\\)$", "(*)");
      default -> kind.toUpperCase(Locale.ROOT) + " " + name;
    };
  }

  /** What follows ON in a GRANT. */
  String inGrant() {
    return is("view", "materialized view")
        ? "TABLE " + name
        : is("aggregate") ? "FUNCTION " + name : inStatement();
  }

  String removal() {
    if (is("default")) {
      return "ALTER TABLE ONLY "
          + part(OF_COLUMN, 1)
          + " ALTER COLUMN "
          + part(OF_COLUMN, 2)
          + " DROP DEFAULT";
    }
    return isConstraint()
        ? alterHolder() + " DROP CONSTRAINT " + bareName()
        : "DROP " + inStatement();
  }

  String renamingTo(CatalogObject other) {
    return (isConstraint()
            ? alterHolder() + " RENAME CONSTRAINT " + bareName()
            : "ALTER " + inStatement() + " RENAME")
        + " TO "
        + other.bareName();
  }

  private String alterHolder() {
    return (is("domain constraint") ? "ALTER DOMAIN " : "ALTER TABLE ") + part(ON_HOLDER, 2);
  }

  private String part(Pattern form, int group) {
    return part(name, form, group);
  }

  private String part(String printed, Pattern form, int group) {
    Matcher parts = form.matcher(printed);
    if (!parts.matches()) {
      throw new IllegalStateException(subject() + " has a name of an unknown form");
    }
    return parts.group(group);
  }

  /** A routine's body is the user's own text, and stays. */
  CatalogObject renamed(Map<String, String> names) {
    UnaryOperator<String> rename = sql -> PrintedSql.renamed(sql, names);
    return new CatalogObject(
        id,
        kind,
        is("function", "procedure") ? name : rename.apply(name),
        schema,
        holder,
        creation == null || is("function", "procedure") ? creation : rename.apply(creation),
        shape == null ? null : rename.apply(shape),
        acts,
        owner,
        privileges,
        settings.stream()
            .map(
                each ->
                    new Setting(
                        each.column(),
                        each.name(),
                        rename.apply(each.statement()),
                        each.removal() == null ? null : rename.apply(each.removal())))
            .toList());
  }

  /** As another site may have it. */
  CatalogObject told(boolean withDefinition, Predicate<Setting> isTold) {
    return new CatalogObject(
        id,
        kind,
        name,
        schema,
        holder,
        withDefinition ? creation : null,
        withDefinition ? shape : null,
        acts,
        owner,
        privileges,
        settings.stream().filter(isTold).toList());
  }
}

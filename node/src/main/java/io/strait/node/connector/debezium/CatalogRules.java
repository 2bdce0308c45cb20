package io.strait.node.connector.debezium;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Alteration.SetDefault.Kind;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the rules of tables with a dialect's {@link SourceDialect#ruleQueries}. */
record CatalogRules(SourceDialect dialect, List<Table> shapes) {
  private static final Pattern CONSTANT =
      Pattern.compile("(?s)\\(*(?:N?'((?:[^']++|'')*+)'|(-?\\d+(?:\\.\\d+)?))\\)*");
  private static final Pattern NOW =
      Pattern.compile(
          "(?i)\\(?(?:sysdate|systimestamp|current_timestamp|(?:getdate|sysdatetime)\\(\\))\\)?");

  /** A counter, no default at all, and what a NOT NULL is stored as. */
  private static final Pattern NO_RULE =
      Pattern.compile("(?is).*(nextval|next value for).*|\\(?null\\)?|\"[^\"]*\" IS NOT NULL");

  private record Found(String kind, TableName table, @Nullable String name, String text) {}

  List<Rule> read() {
    Map<TableName, Table> byName =
        shapes.stream().collect(Collectors.toMap(Table::name, shape -> shape));
    List<Rule> rules = new ArrayList<>();
    shapes.forEach(
        shape ->
            shape
                .uniqueIndexes()
                .forEach(
                    index ->
                        rules.add(new Rule.Unique(shape.name(), index.name(), index.parts()))));
    for (String schema : new TreeSet<>(CutoverDatabase.schemasOf(byName.keySet()))) {
      for (String query : dialect.ruleQueries()) {
        for (Found found :
            dialect
                .session()
                .call(
                    open ->
                        Sql.list(
                            open,
                            query,
                            row ->
                                new Found(
                                    row.getString(1),
                                    new TableName(schema, row.getString(2)),
                                    row.getString(3),
                                    Sql.orEmpty(row, 4).strip()),
                            schema))) {
          rule(found, byName.get(found.table()))
              .filter(any -> !dialect.isOwn(found.table()))
              .ifPresent(rules::add);
        }
      }
    }
    return rules;
  }

  private static Optional<Rule> rule(Found found, @Nullable Table shape) {
    TableName table = found.table();
    String name = requireNonNullElse(found.name(), table.name());
    String text = found.text();
    Optional<Table> ofTable =
        Optional.ofNullable(shape).filter(any -> !NO_RULE.matcher(text).matches());
    return switch (found.kind()) {
      case "default" -> ofTable.map(any -> defaultOf(table, name, text));
      case "formula" ->
          ofTable
              .flatMap(each -> each.field(name))
              .map(field -> new Rule.Formula(table, field.column(), text));
      case "check" -> ofTable.map(any -> new Rule.Check(table, name, text, null));
      case "comment" -> ofTable.map(any -> new Rule.Comment(table, found.name(), text, ""));
      // SQL Server keeps the whole statement.
      case "view" ->
          Optional.of(
              new Rule.View(
                  table,
                  text.replaceFirst("(?is)^create\\s+view\\s+\\S+\\s+as\\s", ""),
                  List.of()));
      case "trigger", "index" -> ofTable.map(any -> new Rule.Program(table, found.kind(), name));
      default -> Optional.of(new Rule.Program(table, found.kind(), name));
    };
  }

  private static Rule defaultOf(TableName table, String column, String sql) {
    Matcher constant = CONSTANT.matcher(sql);
    if (constant.matches()) {
      return new Rule.Default(
          table,
          column,
          Kind.CONSTANT,
          constant.group(1) == null ? constant.group(2) : constant.group(1).replace("''", "'"));
    }
    return new Rule.Default(
        table, column, NOW.matcher(sql).matches() ? Kind.NOW : Kind.EXPRESSION, sql);
  }
}

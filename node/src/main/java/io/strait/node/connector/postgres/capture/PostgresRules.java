package io.strait.node.connector.postgres.capture;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonParser;
import io.strait.config.syntax.SqlLexer;
import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.PrintedValues;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rules of PostgreSQL's tables, with their SQL as plain as it was probably typed. */
public final class PostgresRules {
  public static final SqlIdiom IDIOM =
      SqlIdiom.of(SqlLexer.Flavor.POSTGRESQL, Map.of("|", "|", "length", "char_length"), Set.of());

  private static final Set<String> OF_NO_TABLE =
      Set.of("view", "materialized view", "foreign table", "function", "procedure");
  private static final String QUOTED = "'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"";
  private static final String ELEMENTS = "(?:" + QUOTED + "|[^]'\"])*+";

  /**
   * How the server prints what other engines know in another way. A cast to text, an enum or a
   * domain is only for its own sake.
   */
  private static final List<Map.Entry<Pattern, String>> PLAINER =
      Stream.of(
              Map.entry("::(?:text|character varying|bpchar|\\w+\\.\\w+)(?:\\[])?(?![\\w(])", ""),
              Map.entry("(?<=ANY \\(|ALL \\()\\((ARRAY\\[" + ELEMENTS + "])\\)", "$2"),
              Map.entry("= ANY \\(ARRAY\\[(" + ELEMENTS + ")]\\)", "IN ($2)"),
              Map.entry("<> ALL \\(ARRAY\\[(" + ELEMENTS + ")]\\)", "NOT IN ($2)"),
              Map.entry("!~~(?!\\*)", "NOT LIKE"),
              Map.entry("~~(?!\\*)", "LIKE"),
              Map.entry(";\\s*$", ""))
          .map(
              each ->
                  Map.entry(Pattern.compile("(" + QUOTED + ")|" + each.getKey()), each.getValue()))
          .toList();

  private record Found(TableName table, String kind, @Nullable String name, String text) {}

  static List<Rule> of(Connection open, Set<TableName> tables) throws SQLException {
    List<Rule> rules = new ArrayList<>();
    Object schemas = tables.stream().map(TableName::schema).distinct().toArray(String[]::new);
    for (Found found :
        Sql.list(
            open,
            CaptureScripts.read("rules.sql"),
            row ->
                new Found(
                    new TableName(row.getString(1), row.getString(2)),
                    row.getString(3),
                    row.getString(4),
                    Sql.orEmpty(row, 5)),
            schemas)) {
      // A serial column's default is its counter's affair.
      if ((tables.contains(found.table()) || OF_NO_TABLE.contains(found.kind()))
          && !(found.kind().equals("default") && found.text().contains("nextval("))) {
        rules.add(rule(open, found));
      }
    }
    return rules.stream().distinct().toList();
  }

  private static Rule rule(Connection open, Found found) throws SQLException {
    TableName table = found.table();
    String name = requireNonNullElse(found.name(), "");
    return switch (found.kind()) {
      case "default" -> {
        Alteration.SetDefault value = PrintedValues.asDefault(name, found.text());
        yield new Rule.Default(
            table,
            name,
            value.kind(),
            value.kind() == Alteration.SetDefault.Kind.CONSTANT
                ? value.constant()
                : plain(found.text()));
      }
      case "formula" ->
          new Rule.Formula(
              table,
              PostgresCatalog.attributes(open, table).stream()
                  .filter(each -> each.name().equals(name))
                  .findFirst()
                  .orElseThrow()
                  .field(false)
                  .column(),
              plain(found.text()));
      case "check" -> new Rule.Check(table, name, plain(found.text()), null);
      case "values" ->
          new Rule.Check(
              table,
              name + "_values",
              replaced(
                  plain(found.text()),
                  Pattern.compile("(" + QUOTED + ")|\\bVALUE\\b"),
                  Matcher.quoteReplacement(Quote.name(name))),
              name);
      case "unique" ->
          new Rule.Unique(
              table,
              name,
              JsonParser.parseString(found.text()).getAsJsonArray().asList().stream()
                  .map(column -> new Table.Index.Part(column.getAsString(), 0))
                  .toList());
      case "case-blind" -> new Rule.CaseBlind(table, name);
      case "comment" -> new Rule.Comment(table, found.name(), found.text(), "");
      case "view" -> new Rule.View(table, plain(found.text()), List.of());
      case Rule.Program.DISABLED_TRIGGER -> {
        String alter = "alter table " + Quote.table(table);
        yield new Rule.Program(
            table,
            found.kind(),
            name,
            List.of(alter + " enable trigger " + Quote.name(name)),
            List.of(alter + " disable trigger " + Quote.name(name)),
            true);
      }
      default -> new Rule.Program(table, found.kind(), name);
    };
  }

  static String plain(String printed) {
    String sql = printed;
    for (Map.Entry<Pattern, String> rule : PLAINER) {
      sql = replaced(sql, rule.getKey(), rule.getValue());
    }
    return sql;
  }

  private static String replaced(String sql, Pattern unlessQuoted, String replacement) {
    return unlessQuoted
        .matcher(sql)
        .replaceAll(found -> found.group(1) == null ? replacement : "$1");
  }

  private PostgresRules() {}
}

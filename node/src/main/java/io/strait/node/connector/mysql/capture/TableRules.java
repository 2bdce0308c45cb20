package io.strait.node.connector.mysql.capture;

import io.strait.config.syntax.SqlLexer;
import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.config.syntax.SqlLexer.Token;
import io.strait.node.connector.jdbc.types.SourceTraits;
import io.strait.node.connector.mysql.capture.ddl.BaseType;
import io.strait.node.connector.mysql.capture.ddl.SourceColumn;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Alteration.SetDefault.Kind;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads the rules of one table from what SHOW CREATE TABLE gives, which needs no right but SELECT.
 */
final class TableRules {
  private static final SqlIdiom IDIOM = new MySqlIdiom();

  private final SourceTable table;
  private final String text;
  private final String quotedName;
  private final List<Rule> rules = new ArrayList<>();

  private TableRules(SourceTable table, String text) {
    this.table = table;
    this.text = text;
    quotedName = "`" + table.name().name().replace("`", "``") + "`";
  }

  static List<Rule> of(SourceTable table, String shown) {
    TableRules reader = new TableRules(table, shown);
    reader.read();
    return reader.rules;
  }

  /** A token, or all that a pair of brackets holds. */
  private record Piece(Token first, int end) {}

  private void read() {
    List<Token> tokens = SqlLexer.all(text, Flavor.MYSQL);
    List<Piece> outer = pieces(tokens, 0);
    List<Piece> clause = new ArrayList<>();
    for (Piece piece : pieces(tokens, tokens.indexOf(outer.get(3).first()) + 1)) {
      if (piece.first().is(",")) {
        clause(clause);
        clause.clear();
      } else {
        clause.add(piece);
      }
    }
    clause(clause);
    after(outer, "comment", "=")
        .ifPresent(
            comment ->
                rules.add(
                    new Rule.Comment(table.name(), null, IDIOM.valueOf(comment.first()), "")));
    keys();
    if (table.rowEnd() != null) {
      rules.add(new Rule.Program(table.name(), "system-versioned", "history"));
    }
  }

  /** Up to the bracket that closes them. */
  private static List<Piece> pieces(List<Token> tokens, int from) {
    List<Piece> pieces = new ArrayList<>();
    int depth = 0;
    for (Token token : tokens.subList(from, tokens.size())) {
      if (depth == 0 && token.is(")")) {
        break;
      }
      pieces.add(
          new Piece(depth == 0 ? token : pieces.remove(pieces.size() - 1).first(), token.end()));
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }
    return pieces;
  }

  private void clause(List<Piece> clause) {
    Token first = clause.get(0).first();
    String definition = text.substring(first.start(), clause.get(clause.size() - 1).end());
    if (first.kind() == SqlLexer.Kind.QUOTED_NAME) {
      column(table.columns().get(table.indexOf(first.bare())), clause, definition);
    } else if (first.is("constraint") && !definition.endsWith("NOT ENFORCED */")) {
      after(clause, "check")
          .ifPresent(
              condition ->
                  rules.add(
                      new Rule.Check(
                          table.name(), clause.get(1).first().bare(), textOf(condition), null)));
    } else if (first.is("fulltext")
        || first.is("spatial")
        || first.is("vector")
        || first.is("unique")) {
      String name = clause.get(2).first().bare();
      if (table.indexes().stream().noneMatch(index -> index.name().equals(name))) {
        String alter = "alter table " + quotedName;
        rules.add(
            new Rule.Program(
                table.name(),
                "index",
                name,
                List.of(alter + " add " + definition),
                List.of(alter + " drop index " + clause.get(2).first().text()),
                false));
      }
    }
  }

  private void column(SourceColumn column, List<Piece> clause, String definition) {
    TableName name = table.name();
    String quoted = clause.get(0).first().text();
    after(clause, "default")
        .flatMap(value -> defaultOf(column, value, clause))
        .ifPresent(rules::add);
    if (column.generated()) {
      rules.add(new Rule.Formula(name, column.column(), textOf(after(clause, "as").orElseThrow())));
    }
    after(clause, "on", "update")
        .ifPresent(any -> rules.add(new Rule.OnUpdate(name, column.name(), definition)));
    after(clause, "comment")
        .ifPresent(
            comment ->
                rules.add(
                    new Rule.Comment(
                        name, column.name(), IDIOM.valueOf(comment.first()), definition)));
    after(clause, "check")
        .filter(any -> column.type().base() != BaseType.JSON)
        .ifPresent(
            condition -> rules.add(new Rule.Check(name, column.name(), textOf(condition), null)));
    if (column.type().base() == BaseType.ENUM) {
      if (after(clause, "default").isEmpty() && !column.generated()) {
        // The server gives such a column its first value, even in strict mode.
        Token first = SqlLexer.all(textOf(clause.get(2)), Flavor.MYSQL).get(1);
        rules.add(new Rule.Default(name, column.name(), Kind.CONSTANT, IDIOM.valueOf(first)));
      }
      rules.add(
          new Rule.Check(
              name,
              column.name() + "_values",
              quoted + " in " + textOf(clause.get(2)),
              column.name()));
    } else if (column.type().unsigned()
        && !column.numbered()
        && !column.generated()
        && !isInKey(column.name())) {
      rules.add(new Rule.Check(name, column.name() + "_unsigned", quoted + " >= 0", column.name()));
    }
  }

  /**
   * A sequence's number is its counter's affair. The session's zone is UTC, as a constant's has to
   * be.
   */
  private Optional<Rule> defaultOf(SourceColumn column, Piece value, List<Piece> clause) {
    Piece last = value;
    for (Piece next : clause.subList(clause.indexOf(value) + 1, clause.size())) {
      last = next.first().start() == last.end() ? next : last;
    }
    String sql = text.substring(value.first().start(), last.end());
    BiFunction<Kind, String, Optional<Rule>> rule =
        (kind, told) -> Optional.of(new Rule.Default(table.name(), column.name(), kind, told));
    if (sql.equalsIgnoreCase("null") || sql.contains("nextval(")) {
      return Optional.empty();
    } else if (column.byDefault().kind() == Kind.CONSTANT) {
      return rule.apply(Kind.CONSTANT, column.byDefault().constant());
    } else if (value.first().kind() == SqlLexer.Kind.TEXT) {
      return rule.apply(Kind.CONSTANT, IDIOM.valueOf(value.first()));
    }
    return rule.apply(value.first().is("current_timestamp") ? Kind.NOW : Kind.EXPRESSION, sql);
  }

  private void keys() {
    table.indexes().stream()
        .filter(index -> index.role() != Table.Index.Role.PLAIN)
        .forEach(index -> rules.add(new Rule.Unique(table.name(), index.name(), index.parts())));
    table.columns().stream()
        .filter(
            column ->
                column.type().base().family() == BaseType.Family.TEXT
                    && SourceTraits.isCaseBlind(column.column())
                    && isInKey(column.name()))
        .forEach(column -> rules.add(new Rule.CaseBlind(table.name(), column.name())));
  }

  private boolean isInKey(String column) {
    return Stream.concat(
            table.indexes().stream()
                .filter(index -> index.role() != Table.Index.Role.PLAIN)
                .map(Table.Index::columns),
            table.foreignKeys().stream().map(Table.ForeignKey::columns))
        .anyMatch(columns -> columns.contains(column));
  }

  private static Optional<Piece> after(List<Piece> pieces, String... words) {
    return IntStream.range(words.length, pieces.size())
        .filter(
            place ->
                IntStream.range(0, words.length)
                    .allMatch(i -> pieces.get(place - words.length + i).first().is(words[i])))
        .mapToObj(pieces::get)
        .findFirst();
  }

  private String textOf(Piece piece) {
    return text.substring(piece.first().start(), piece.end());
  }
}

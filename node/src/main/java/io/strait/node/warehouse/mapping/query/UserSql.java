package io.strait.node.warehouse.mapping.query;

import io.strait.config.InputException;
import io.strait.config.syntax.SqlLexer;
import io.strait.config.syntax.SqlLexer.Token;
import io.strait.node.spi.warehouse.SqlDialect;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes a user's SQL fit to stand within a statement of Strait's. */
public final class UserSql {
  private static final int DEEPEST = 200;

  /** With each {@code :name} of the variables as a text literal; one that has no value is NULL. */
  public static String bind(
      String sql, SqlDialect sqlDialect, Map<String, ? extends @Nullable String> variables) {
    return replaceVariables(
        sql,
        tokens(sql, sqlDialect),
        variables.keySet(),
        name -> {
          String value = variables.get(name);
          return value == null ? "null" : sqlDialect.literal(value);
        });
  }

  /** {@code replacement} is asked for each {@code :name} in turn. */
  public static String replaceVariables(
      String sql, List<Token> tokens, Set<String> names, UnaryOperator<String> replacement) {
    var bound = new StringBuilder();
    int copied = 0;
    for (int i = 1; i < tokens.size(); i++) {
      Token colon = tokens.get(i - 1);
      Token word = tokens.get(i);
      String name = word.text().toLowerCase(Locale.ROOT);
      if (colon.is(":") && colon.end() == word.start() && names.contains(name)) {
        bound
            .append(sql, copied, colon.start())
            .append(' ')
            .append(replacement.apply(name))
            .append(' ');
        copied = word.end();
      }
    }
    return bound.append(sql, copied, sql.length()).toString();
  }

  /**
   * As {@link #bind}, for a query or a condition, which must not reach past parentheses around it.
   */
  public static String enclosed(
      String sql, SqlDialect sqlDialect, Map<String, ? extends @Nullable String> variables) {
    int depth = 0;
    for (Token token : tokens(sql, sqlDialect)) {
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (token.is(";")) {
        throw new InputException(
            "to this database the SQL has a semicolon within it; make it one statement");
      } else if (depth > DEEPEST) {
        throw new InputException(
            "the SQL nests more than " + DEEPEST + " parentheses; simplify it");
      } else if (depth < 0) {
        break;
      }
    }
    if (depth != 0) {
      throw new InputException("the parentheses of the SQL do not match; add or remove one");
    }
    return bind(sql, sqlDialect, variables);
  }

  static List<Token> tokens(String sql, SqlDialect sqlDialect) {
    return SqlLexer.all(sql, sqlDialect.flavor());
  }

  /** Every word and quoted name. */
  public static List<String> names(String sql, SqlDialect sqlDialect) {
    return tokens(sql, sqlDialect).stream().filter(Token::isName).map(Token::bare).toList();
  }

  private UserSql() {}
}

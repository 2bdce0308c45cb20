package io.strait.node.connector.jdbc.rules;

import io.strait.config.InputException;
import io.strait.config.syntax.SqlLexer;
import io.strait.config.syntax.SqlLexer.Token;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jooq.DSLContext;
import org.jooq.QueryPart;
import org.jooq.SQLDialect;
import org.jooq.conf.ParseUnknownFunctions;
import org.jooq.conf.Settings;
import org.jooq.exception.DataAccessException;
import org.jooq.impl.DSL;

/**
 * Puts one engine's expressions and queries into another's SQL, with jOOQ's parser.
 *
 * <p>Invariant: only words that mean the same on both engines get through. Much else would parse
 * and run, and give other results.
 */
final class SqlTranslator {
  /** What may stand before a bracket. */
  private static final Set<String> PORTABLE =
      Set.of(
          ("all and any as between by case distinct else exists from having in is join not on or select then union using when where "
                  + "abs avg cast ceil ceiling char_length character_length coalesce concat_ws count current_date current_timestamp curdate date day dayofmonth extract floor "
                  + "gen_random_uuid getdate group_concat if ifnull iif lcase left like lower ltrim max min mod month newid now nullif nvl octet_length replace right round rtrim "
                  + "string_agg substr substring sum trim ucase upper uuid year datetime decimal numeric timestamp varchar varying")
              .split(" ", -1));

  /** They pick rows by an order, and each engine has its own for NULL, texts and enums. */
  private static final Set<String> ORDERING = Set.of("collate", "fetch", "limit", "offset", "top");

  private static final String SIGNS = "(),.+-*=<>!%::";

  static {
    System.setProperty("org.jooq.no-logo", "true");
    System.setProperty("org.jooq.no-tips", "true");
  }

  /** Why a text has no translation. */
  static final class Untranslatable extends RuntimeException {
    Untranslatable(String reason) {
      super(reason, null, false, false);
    }
  }

  /** The target's names for the source's. */
  interface Names {
    /** Empty unless the two parts name a table or a view. */
    Optional<TableName> table(String schema, String name);

    String other(String name);
  }

  private final SqlIdiom from;
  private final DSLContext to;

  SqlTranslator(SqlIdiom from, SQLDialect to) {
    this.from = from;
    this.to = DSL.using(to, new Settings().withParseUnknownFunctions(ParseUnknownFunctions.IGNORE));
  }

  String expression(String sql, Names names) {
    return translated(sql, names, to.parser()::parseField);
  }

  String condition(String sql, Names names) {
    return translated(sql, names, to.parser()::parseCondition);
  }

  String query(String sql, Names names) {
    return translated(sql, names, to.parser()::parseSelect);
  }

  private String translated(String sql, Names names, Function<String, QueryPart> parser) {
    try {
      return to.renderInlined(parser.apply(standard(SqlLexer.all(sql, from.flavor()), names)));
    } catch (DataAccessException | InputException notUnderstood) {
      throw new Untranslatable("its SQL is beyond the translator");
    }
  }

  /** In standard quotes, with the target's names. */
  private String standard(List<Token> tokens, Names names) {
    StringBuilder sql = new StringBuilder();
    Token none = new Token(SqlLexer.Kind.SYMBOL, -1, -1, "");
    IntFunction<Token> at = place -> place >= 0 && place < tokens.size() ? tokens.get(place) : none;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      sql.append(at.apply(i - 1).end() == token.start() ? "" : " ");
      Optional<TableName> table =
          token.isName() && at.apply(i + 1).is(".") && !at.apply(i - 1).is(".")
              ? names.table(token.bare(), at.apply(i + 2).bare())
              : Optional.empty();
      if (table.isPresent()) {
        sql.append(quoted(table.get().schema())).append('.').append(quoted(table.get().name()));
        i += 2;

      } else {
        sql.append(standard(at.apply(i - 1), token, at.apply(i + 1), names));
      }
    }
    return sql.toString();
  }

  private String standard(Token last, Token token, Token next, Names names) {
    return switch (token.kind()) {
      case QUOTED_NAME -> quoted(names.other(token.bare()));
      case TEXT -> "'" + from.valueOf(token).replace("'", "''") + "'";
      case NUMBER -> token.text().matches("\\d+(e\\d*)?") ? token.text() : refuse(token);
      case WORD, SYMBOL ->
          from.standardFor(last, token, next)
              .orElseGet(() -> isPortable(token, next) ? token.text() : refuse(token));
    };
  }

  private boolean isPortable(Token token, Token next) {
    boolean shared =
        token.kind() == SqlLexer.Kind.SYMBOL
            ? SIGNS.contains(token.text())
            : !ORDERING.contains(token.text().toLowerCase(Locale.ROOT))
                && (!next.is("(") || PORTABLE.contains(token.text().toLowerCase(Locale.ROOT)));
    return shared && !from.takesOtherwise(token, next);
  }

  private static String refuse(Token token) {
    throw new Untranslatable(
        "it uses "
            + token.text().toUpperCase(Locale.ROOT)
            + ", which the target lacks or takes otherwise");
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}

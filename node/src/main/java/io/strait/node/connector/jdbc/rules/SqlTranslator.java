package io.strait.node.connector.jdbc.rules;

import io.strait.config.InputException;
import io.strait.config.syntax.SqlLexer;
import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.config.syntax.SqlLexer.Token;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
public final class SqlTranslator {
  /** What may stand before a bracket. */
  private static final Set<String> PORTABLE =
      Set.of(
          ("all and any as between by case distinct else exists from having in is join not on or over select then union using when where "
                  + "abs avg cast ceil ceiling char_length character_length coalesce concat_ws count current_date current_timestamp curdate date day dayofmonth dense_rank extract floor "
                  + "gen_random_uuid getdate group_concat if ifnull iif lcase left like lower ltrim max min mod month newid now nullif nvl octet_length rank replace right round row_number rtrim "
                  + "string_agg substr substring sum trim ucase upper uuid year datetime decimal numeric timestamp varchar varying")
              .split(" ", -1));

  private static final Set<String> NOT_PORTABLE =
      Set.of("binary", "collate", "div", "regexp", "rlike", "xor");
  private static final String SIGNS = "(),.+-*=<>!%::";
  private static final Map<String, String> ESCAPES =
      Map.of(
          "0", "\0", "b", "\b", "n", "\n", "r", "\r", "t", "\t", "Z", "\032", "%", "\\%", "_",
          "\\_");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)|''");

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

  private final Flavor from;
  private final DSLContext to;

  SqlTranslator(Flavor from, SQLDialect to) {
    this.from = from;
    this.to = DSL.using(to, new Settings().withParseUnknownFunctions(ParseUnknownFunctions.IGNORE));
  }

  /** What a text in quotes stands for. */
  public static String valueOf(Token text, Flavor flavor) {
    return flavor != Flavor.MYSQL
        ? text.text().replaceFirst("^[nN]?'", "").replaceFirst("'$", "").replace("''", "'")
        : ESCAPE
            .matcher(text.text().substring(1, text.text().length() - 1))
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        escape.group(1) == null
                            ? "'"
                            : ESCAPES.getOrDefault(escape.group(1), escape.group(1))));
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
      return to.renderInlined(parser.apply(standard(SqlLexer.all(sql, from), names)));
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
      } else if (token.is("charset")
          && token.kind() == SqlLexer.Kind.WORD
          && from == Flavor.MYSQL) {
        i++;
      } else {
        sql.append(standard(at.apply(i - 1), token, at.apply(i + 1), names));
      }
    }
    return sql.toString();
  }

  private String standard(Token last, Token token, Token next, Names names) {
    return switch (token.kind()) {
      case QUOTED_NAME -> quoted(names.other(token.bare()));
      case TEXT -> "'" + valueOf(token, from).replace("'", "''") + "'";
      case NUMBER -> token.text().matches("\\d+(e\\d*)?") ? token.text() : refuse(token);
      case WORD -> word(last, token, next);
      case SYMBOL -> sign(token);
    };
  }

  private String word(Token last, Token token, Token next) {
    String word = token.text().toLowerCase(Locale.ROOT);
    boolean mysql = from == Flavor.MYSQL;
    if (mysql && word.startsWith("_") && next.kind() == SqlLexer.Kind.TEXT) {
      return ""; // the text's character set
    } else if (mysql && word.equals("char") && last.is("as")) {
      return "varchar"; // elsewhere, CHAR is one character long
    } else if (word.equals("length") && next.is("(")) {
      return mysql ? "octet_length" : "char_length";
    }
    // MySQL's LIKE ignores letter case, and only its CONCAT gives NULL for NULL.
    boolean differs =
        NOT_PORTABLE.contains(word)
            || (mysql
                && word.equals("like")
                && (next.kind() != SqlLexer.Kind.TEXT
                    || next.text().codePoints().anyMatch(Character::isLetter)))
            || (next.is("(") && !PORTABLE.contains(word) && !(mysql && word.equals("concat")));
    return differs ? refuse(token) : token.text();
  }

  private String sign(Token token) {
    boolean dividesExactly = from == Flavor.MYSQL || from == Flavor.ORACLE;
    if (token.is("/") && dividesExactly) {
      return " * 1.0 / ";
    }
    // In SQL Server a plus also joins texts.
    boolean portable =
        token.is("|")
            ? from == Flavor.POSTGRESQL
            : SIGNS.contains(token.text()) && !(token.is("+") && from == Flavor.SQL_SERVER);
    return portable ? token.text() : refuse(token);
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

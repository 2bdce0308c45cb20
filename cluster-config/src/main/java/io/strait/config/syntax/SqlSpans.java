package io.strait.config.syntax;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.config.syntax.SqlLexer.Token;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds where bare SQL ends in a parameter file. The file does not say whose SQL it is, so each
 * engine's rules are tried, and the first reading after which the file goes on sensibly is taken.
 */
public final class SqlSpans {
  private static final Pattern HEADER =
      Pattern.compile("(?im)^[\\h\\uFEFF]*+(?:MAPPING|PLAN)\\h++[\\w\"']");
  private static final Pattern QUERY =
      Pattern.compile(
          "(?i)QUERY\\b|STEP\\h++[\\w-]++(?:[\\s,]++(?:USERIDALIAS|SET)\\h++[^\\s,]++){0,2}[\\s,]++SQL\\b");
  private static final Pattern CHECK = Pattern.compile("(?i)CHECK\\h++[^\\s(]++\\s*+(?=\\()");

  /** What can begin the next statement. A line of SQL never does. */
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?:MAPPING|USERID|SOURCE|TARGET|FOLLOW|STRATEGY|CHECK|QUERY|KEYCOLS|INSERTONLY|MAXREJECTS|VARIABLE|PASSWORD)\\w*|STEP|SCHEDULE|ONFAILURE|(?:END)?(?:SERIAL|PARALLEL)");

  private SqlSpans() {}

  public static boolean holdsSql(String file) {
    return HEADER.matcher(file).find();
  }

  /** The end of the QUERY, CHECK or SQL step that begins here; else the same offset. */
  public static int passStatement(String text, int start) {
    Matcher query = QUERY.matcher(text).region(start, text.length());
    Matcher check = CHECK.matcher(text).region(start, text.length());
    boolean isQuery = query.lookingAt();
    if (!isQuery && !check.lookingAt()) {
      return start;
    }
    int last = isQuery ? semicolon(text, query.end()) : closingParenthesis(text, check.end());
    return last < 0 ? text.length() : last + 1;
  }

  /** The offset of the semicolon that ends the statement; -1 if there is none. */
  public static int semicolon(String text, int from) {
    return end(text, from, ";");
  }

  /** The offset of the parenthesis that closes the one at {@code from}; -1 if there is none. */
  public static int closingParenthesis(String text, int from) {
    return end(text, from, ")");
  }

  private static int end(String text, int from, String closing) {
    int first = -1;
    for (Flavor flavor : Flavor.values()) {
      int end = end(new SqlLexer(text, from, flavor), closing);
      if (end >= 0 && goesOnSensibly(text, end + 1)) {
        return end;
      }
      first = first < 0 ? end : first;
    }
    return first;
  }

  private static int end(SqlLexer lexer, String closing) {
    try {
      int depth = 0;
      for (Token token = lexer.next(); token != null; token = lexer.next()) {
        depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        if (token.is(closing) && (depth == 0 || token.is(";"))) {
          return token.start();
        }
      }
      return -1;
    } catch (SqlLexer.Unclosed notThisEngine) {
      return -1;
    }
  }

  private static boolean goesOnSensibly(String text, int from) {
    var in = new Cursor(new Source("", 1, text));
    in.moveTo(from);
    return !in.nextStatement() || STATEMENT.matcher(in.peekKeyword()).matches();
  }
}

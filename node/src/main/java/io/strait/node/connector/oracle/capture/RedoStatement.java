package io.strait.node.connector.oracle.capture;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A statement of LogMiner's. A value is as it is written there, a literal with its quotes, and null
 * for NULL. A column that the statement does not name is not in the maps.
 *
 * @param assigned in the statement's order
 * @param guessed whether the end of a literal had to be guessed
 */
record RedoStatement(
    Map<String, @Nullable String> assigned, Map<String, @Nullable String> where, boolean guessed) {
  /** For a column whose value follows in pieces. */
  static final String IN_PIECES = ":pieces";

  private static final Pattern SELECT = Pattern.compile("select (?=\")");
  private static final String DYNAMIC = " Stmt := '";

  /** What can follow a value in an update or a delete, and in an insert. */
  private static final Pattern AFTER_VALUE =
      Pattern.compile("'(?:(?:,| +where| and) (?:a\\.)?\"|;?\\s*\\z)");

  private static final Pattern AFTER_LISTED =
      Pattern.compile("'(?:,(?:'|(?:NULL|Unsupported Type)[,)]|[A-Z_]+\\()|\\);?\\s*\\z)");

  /**
   * Throws {@link IllegalArgumentException}, which does not quote the statement.
   *
   * @param unescaped the columns in whose literals LogMiner may leave a quote single
   */
  static RedoStatement parse(String sql, Set<String> unescaped) {
    try {
      return new Parser(sql, Set.of()).statement();
    } catch (IllegalArgumentException e) {
      if (unescaped.isEmpty()) {
        throw e;
      }
      return new Parser(sql, unescaped).statement();
    }
  }

  private static final class Parser {
    private final Map<String, @Nullable String> assigned = new LinkedHashMap<>();
    private final Map<String, @Nullable String> where = new HashMap<>();
    private final Set<String> unescaped;
    private String sql;
    private int at;

    Parser(String sql, Set<String> unescaped) {
      this.sql = sql.strip();
      this.unescaped = unescaped;
    }

    RedoStatement statement() {
      int dynamic = sql.indexOf(DYNAMIC);
      Matcher select = SELECT.matcher(sql);
      boolean block = sql.startsWith("DECLARE") || sql.startsWith("XML DOC BEGIN");
      int query = block && select.find() ? select.end() : -1;
      if (block && dynamic >= 0 && (query < 0 || dynamic < query)) {
        at = dynamic + DYNAMIC.length() - 1;
        sql = RedoValues.unquoted(literal());
        at = 0;
      } else if (query >= 0) {
        at = query;
        assigned.put(name(), IN_PIECES);
        if (accept("into")) {
          word();
        }
        expect("from");
        table();
        conditions();
        return accept("for update") ? result() : end();
      }
      if (accept("insert into")) {
        insert();
      } else if (accept("update")) {
        table();
        expect("set");
        do {
          String column = column();
          expect("=");
          put(assigned, column, value(column, AFTER_VALUE));
        } while (accept(","));
        conditions();
      } else {
        expect("delete from");
        table();
        conditions();
      }
      return end();
    }

    private RedoStatement end() {
      accept(";");
      require(at == sql.length());
      return result();
    }

    private RedoStatement result() {
      return new RedoStatement(assigned, where, !unescaped.isEmpty());
    }

    private void insert() {
      table();
      expect("(");
      List<String> columns = new ArrayList<>();
      do {
        columns.add(name());
      } while (accept(","));
      expect(")");
      expect("values");
      for (String column : columns) {
        expect(assigned.isEmpty() ? "(" : ",");
        put(assigned, column, value(column, AFTER_LISTED));
      }
      expect(")");
    }

    private void conditions() {
      if (!accept("where")) {
        return;
      }
      do {
        accept("a.");
        if (accept("ROWID =")) {
          value("", AFTER_VALUE);
        } else {
          String column = name();
          boolean isNull = accept("IS NULL");
          require(isNull || accept("="));
          put(where, column, isNull ? null : value(column, AFTER_VALUE));
        }
      } while (accept("and"));
    }

    private void put(Map<String, @Nullable String> values, String column, @Nullable String value) {
      require(!values.containsKey(column) || Objects.equals(values.get(column), value));
      values.put(column, value);
    }

    private void table() {
      name();
      expect(".");
      name();
      boolean unused = accept("a ") || (sql.startsWith("a;", at) && accept("a"));
    }

    private String column() {
      accept("a.");
      return name();
    }

    private String name() {
      expect("\"");
      int end = sql.indexOf('"', at);
      require(end >= 0);
      String name = sql.substring(at, end);
      at = end + 1;
      return name;
    }

    private @Nullable String value(String column, Pattern following) {
      accept("/* JSON */");
      blanks();
      int start = at;
      if (!sql.startsWith("'", at)) {
        int end;
        do {
          term();
          end = at;
        } while (accept("||"));
        String text = sql.substring(start, end);
        return text.equals("NULL") ? null : text;
      } else if (!unescaped.contains(column)) {
        return literal();
      }
      Matcher end = following.matcher(sql);
      require(end.find(start + 1));
      at = end.start() + 1;
      return sql.substring(start, at);
    }

    private void term() {
      if (accept("Unsupported Type")) {
        return;
      } else if (sql.startsWith("'", at)) {
        literal();
        return;
      }
      word();
      for (int depth = 0; depth > 0 || sql.startsWith("(", at); ) {
        require(at < sql.length());
        if (sql.charAt(at) == '\'') {
          literal();
        } else {
          char c = sql.charAt(at++);
          depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        }
      }
    }

    private String literal() {
      int start = at;
      do {
        at = sql.indexOf('\'', at + 1) + 1;
        require(at > 0);
      } while (sql.startsWith("'", at));
      return sql.substring(start, at);
    }

    private void word() {
      blanks();
      int start = at;
      while (at < sql.length()
          && (Character.isLetterOrDigit(sql.charAt(at)) || "_:.+-".indexOf(sql.charAt(at)) >= 0)) {
        at++;
      }
      require(at > start);
    }

    private boolean accept(String text) {
      blanks();
      boolean found = sql.startsWith(text, at);
      at += found ? text.length() : 0;
      return found;
    }

    private void expect(String text) {
      require(accept(text));
    }

    private void blanks() {
      while (at < sql.length() && Character.isWhitespace(sql.charAt(at))) {
        at++;
      }
    }

    private void require(boolean holds) {
      if (!holds) {
        throw new IllegalArgumentException("LogMiner's statement has a form that is not known");
      }
    }
  }
}

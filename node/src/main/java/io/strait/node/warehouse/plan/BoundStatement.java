package io.strait.node.warehouse.plan;

import io.strait.config.InputException;
import io.strait.config.syntax.SqlLexer;
import io.strait.config.syntax.SqlLexer.Token;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.persistence.store.RunStore.Counts;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A step's SQL, with a parameter in place of each {@code :variable}. No value becomes SQL text. */
final class BoundStatement {
  private static final int FETCHED_ROWS = 1000;
  private static final int LONGEST_VALUE = 32_767;

  private interface Reader<T> {
    T read(Statement statement, boolean hasRows) throws SQLException;
  }

  private final int parameterType;
  private final String text;
  private final String verb;
  private final List<String> values = new ArrayList<>();

  /** {@code names} are those of all the plan's variables, whether or not they have a value yet. */
  BoundStatement(
      String sql, SqlDatabase database, Set<String> names, Map<String, String> variables) {
    parameterType = database.untypedParameter();
    List<Token> tokens = SqlLexer.all(sql, database.flavor());
    verb = tokens.isEmpty() ? "" : tokens.get(0).text().toLowerCase(Locale.ROOT);
    StringBuilder marked = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      String name = token.text().toLowerCase(Locale.ROOT);
      if (token.is(";")) {
        throw new InputException(
            "to this database the SQL has a semicolon within it; give each statement its own step");
      } else if (token.is("?")) {
        marked.append(sql, copied, token.start()).append(database.literalQuestionMark());
        copied = token.end();
      } else if (i > 0
          && tokens.get(i - 1).is(":")
          && tokens.get(i - 1).end() == token.start()
          && names.contains(name)) {
        String value = variables.get(name);
        if (value == null) {
          throw new InputException(
              "variable "
                  + name
                  + " has no value yet; SET it in an earlier step, or give it a DEFAULT");
        }
        values.add(value);
        marked.append(sql, copied, token.start() - 1).append(" ? ");
        copied = token.end();
      }
    }
    text = values.isEmpty() ? sql : marked.append(sql, copied, sql.length()).toString();
  }

  /**
   * Reads all results to their end, since a query does its work, and can fail, as they are read.
   */
  Counts run(Connection open) throws SQLException {
    long rows =
        execute(
            open,
            (statement, first) -> {
              long changed = 0;
              for (boolean hasRows = first; ; hasRows = statement.getMoreResults()) {
                if (hasRows) {
                  changed += count(statement);
                } else if (statement.getLargeUpdateCount() < 0) {
                  return changed;
                } else {
                  changed += statement.getLargeUpdateCount();
                }
              }
            });
    return switch (verb) {
      case "insert" -> new Counts(rows, 0, 0, 0);
      case "update", "merge", "replace" -> new Counts(0, rows, 0, 0);
      case "delete" -> new Counts(0, 0, rows, 0);
      default -> Counts.NONE;
    };
  }

  private static long count(Statement statement) throws SQLException {
    long count = 0;
    try (ResultSet rows = statement.getResultSet()) {
      while (rows.next()) {
        count++;
      }
    }
    return count;
  }

  /** The one value that the query gives. */
  String value(Connection open) throws SQLException {
    return execute(
        open,
        (statement, hasRows) -> {
          try (ResultSet rows = hasRows ? statement.getResultSet() : null) {
            String value =
                rows != null && rows.getMetaData().getColumnCount() == 1 && rows.next()
                    ? rows.getString(1)
                    : null;
            if (rows == null || value == null || rows.next()) {
              throw new InputException(
                  "SET needs one row of one column that is not NULL; change the query, with COALESCE if need be");
            } else if (value.length() > LONGEST_VALUE || value.indexOf(0) >= 0) {
              throw new InputException(
                  "a variable takes up to "
                      + LONGEST_VALUE
                      + " characters, and no U+0000; keep such a value in a table");
            }
            return value;
          }
        });
  }

  private <T> T execute(Connection open, Reader<T> reader) throws SQLException {
    if (values.isEmpty()) {
      try (Statement plain = open.createStatement()) {
        plain.setEscapeProcessing(false);
        plain.setFetchSize(FETCHED_ROWS);
        return reader.read(plain, plain.execute(text));
      }
    }
    try (PreparedStatement prepared = open.prepareStatement(text)) {
      for (int i = 0; i < values.size(); i++) {
        prepared.setObject(i + 1, values.get(i), parameterType);
      }
      prepared.setFetchSize(FETCHED_ROWS);
      return reader.read(prepared, prepared.execute());
    }
  }
}

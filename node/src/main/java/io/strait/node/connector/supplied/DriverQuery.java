package io.strait.node.connector.supplied;

import io.strait.node.connector.jdbc.warehouse.ResultTexts;
import io.strait.node.spi.warehouse.PreparedQuery;
import io.strait.node.spi.warehouse.Warehouse.Output;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Threads;
import io.strait.persistence.change.Column;
import java.io.Closeable;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A query through a supplied driver, which is sent as it was written. */
final class DriverQuery implements PreparedQuery {
  private static final Pattern ISO =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d|(\\d{4}-\\d\\d-\\d\\d )?\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?");

  private final DriverSession session;
  private final Scope scope;
  private final PreparedStatement statement;
  private final List<Output> outputs;
  private final ResultTexts texts;

  /** A cancel can block for as long as the query does. */
  private final Closeable ending = () -> Threads.start("cancel", this::cancel);

  DriverQuery(DriverSession session, Scope scope, String query, List<@Nullable String> parameters) {
    this.session = session;
    this.scope = scope;
    statement =
        session.call(
            open -> {
              PreparedStatement prepared = open.prepareStatement(query);
              for (int i = 0; i < parameters.size(); i++) {
                prepared.setString(i + 1, parameters.get(i));
              }
              return prepared;
            });
    outputs = session.call(open -> describe(statement));
    texts = new ResultTexts(outputs, any -> Optional.empty());
    scope.add(ending);
  }

  /** JDBC lets a driver know a query's columns only once it has run. */
  private static List<Output> describe(PreparedStatement statement) throws SQLException {
    ResultSetMetaData known = statement.getMetaData();
    if (known != null) {
      return Output.allOf(known);
    }
    statement.setMaxRows(1);
    try (ResultSet first = statement.executeQuery()) {
      return Output.allOf(first.getMetaData());
    } finally {
      statement.setMaxRows(0);
    }
  }

  @Override
  public List<Output> outputs() {
    return outputs;
  }

  @Override
  public String engine() {
    return "";
  }

  @Override
  public Column column(int index) {
    return texts.column(index);
  }

  @Override
  public void forEach(Consumer<List<@Nullable String>> taker) {
    session.call(
        open -> {
          statement.setFetchSize(ResultTexts.FIRST_FETCH);
          try (ResultSet rows = statement.executeQuery()) {
            texts.forEach(rows, this::text, taker);
          }
          return true;
        });
  }

  private @Nullable String text(ResultSet row, int index) throws SQLException {
    int type = outputs.get(index - 1).type();
    if (type == Types.NUMERIC || type == Types.DECIMAL) {
      BigDecimal number = row.getBigDecimal(index);
      return number == null ? null : number.toPlainString();
    }
    String text = texts.text(row, index);
    if (text == null
        || (type != Types.DATE && type != Types.TIME && type != Types.TIMESTAMP)
        || ISO.matcher(text).matches()) {
      return text;
    }
    // A driver's own text may be a locale's. These objects are second best, as they pass through
    // the JVM's time zone.
    return String.valueOf(
        type == Types.DATE
            ? row.getDate(index)
            : type == Types.TIME ? row.getTime(index) : row.getTimestamp(index));
  }

  private void cancel() {
    try {
      statement.cancel();
    } catch (SQLException e) {
      LoggerFactory.getLogger(DriverQuery.class).debug("Could not cancel a query", e);
    }
  }

  @Override
  public void close() {
    scope.remove(ending);
    session.close();
  }
}

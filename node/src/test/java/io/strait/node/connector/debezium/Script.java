package io.strait.node.connector.debezium;

import io.strait.node.connector.jdbc.apply.Proxies;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * JDBC connections that answer from a script, in the place of a server that cannot be had. They
 * show what the connectors and Strait make of the answers, and nothing of what a real server gives.
 */
public final class Script {
  public interface Answer {
    Result to(Matcher sql, List<Object> parameters) throws SQLException;
  }

  /** Reaching a row that begins with an exception throws that. Names and types may be empty. */
  public record Result(List<String> names, List<Integer> types, List<Object[]> rows) {
    public static Result of(Stream<Object[]> rows) {
      return new Result(List.of(), List.of(), rows.toList());
    }

    public static Result row(Object... values) {
      return of(Stream.<Object[]>of(values));
    }

    public static Result none() {
      return of(Stream.empty());
    }
  }

  private final Map<String, Answer> answers = new LinkedHashMap<>();
  private final Set<String> sent = ConcurrentHashMap.newKeySet();
  private final Set<String> unscripted = ConcurrentHashMap.newKeySet();
  private final int version;

  public Script(int majorVersion) {
    version = majorVersion;
  }

  /** The first pattern that is found in a statement answers it. One given again is replaced. */
  public synchronized void on(String pattern, Answer answer) {
    answers.put(pattern, answer);
  }

  /** Answers with one row, or with none if there are no values. */
  public void always(String pattern, Object... values) {
    on(pattern, (sql, parameters) -> values.length == 0 ? Result.none() : Result.row(values));
  }

  public Set<String> sent() {
    return sent;
  }

  public Set<String> unscripted() {
    return unscripted;
  }

  public Connection connect() {
    AtomicBoolean closed = new AtomicBoolean();
    AtomicBoolean autoCommit = new AtomicBoolean(true);
    AtomicReference<Connection> self = new AtomicReference<>();
    self.set(
        Proxies.of(
            Connection.class,
            (method, arguments) ->
                switch (method.getName()) {
                  case "createStatement" -> statement(self.get(), null);
                  case "prepareStatement", "prepareCall" ->
                      statement(self.get(), (String) arguments[0]);
                  case "close", "abort" -> closed.getAndSet(true);
                  case "isClosed" -> closed.get();
                  case "isValid" -> !closed.get();
                  case "setAutoCommit" -> autoCommit.getAndSet((Boolean) arguments[0]);
                  case "getAutoCommit" -> autoCommit.get();
                  case "getMetaData" ->
                      Proxies.of(
                          DatabaseMetaData.class,
                          (asked, none) ->
                              asked.getName().equals("getDatabaseMajorVersion")
                                  ? version
                                  : nothing(asked));
                  default -> nothing(method);
                }));
    return self.get();
  }

  private CallableStatement statement(Connection connection, String prepared) {
    Map<Integer, Object> parameters = new TreeMap<>();
    AtomicReference<ResultSet> last = new AtomicReference<>();
    return Proxies.of(
        CallableStatement.class,
        (method, arguments) -> {
          String name = method.getName();
          if (name.startsWith("set") && arguments.length == 2) {
            parameters.put((Integer) arguments[0], arguments[1]);
          } else if (name.startsWith("execute")) {
            if (connection.isClosed()) {
              throw new SQLException("The connection is closed.", "08003");
            }
            String sql = prepared == null ? (String) arguments[0] : prepared;
            last.set(rows(answer(sql, new ArrayList<>(parameters.values()))));
          }
          return switch (name) {
            case "executeQuery", "getResultSet" -> last.get();
            case "getConnection" -> connection;
            default -> nothing(method);
          };
        });
  }

  private synchronized Result answer(String sql, List<Object> parameters) throws SQLException {
    sent.add(sql);
    for (Map.Entry<String, Answer> each : answers.entrySet()) {
      Matcher matcher = Pattern.compile(each.getKey(), Pattern.DOTALL).matcher(sql);
      if (matcher.find()) {
        return each.getValue().to(matcher, parameters);
      }
    }
    unscripted.add(sql);
    throw new SQLException("The script lacks " + sql);
  }

  private static ResultSet rows(Result result) {
    AtomicInteger at = new AtomicInteger(-1);
    AtomicBoolean wasNull = new AtomicBoolean();
    return Proxies.of(
        ResultSet.class,
        (method, arguments) -> {
          if (method.getName().equals("next")) {
            boolean more = at.incrementAndGet() < result.rows().size();
            if (more && result.rows().get(at.get())[0] instanceof SQLException failure) {
              throw failure;
            }
            return more;
          } else if (method.getName().startsWith("get") && arguments.length > 0) {
            int index =
                arguments[0] instanceof Integer given
                    ? given - 1
                    : result.names().indexOf(arguments[0]);
            Object value = result.rows().get(at.get())[index];
            wasNull.set(value == null);
            return value == null ? nothing(method) : converted(method.getName(), value);
          }
          return switch (method.getName()) {
            case "wasNull" -> wasNull.get();
            case "findColumn" -> result.names().indexOf(arguments[0]) + 1;
            case "getMetaData" -> described(result);
            default -> nothing(method);
          };
        });
  }

  private static ResultSetMetaData described(Result result) {
    return Proxies.of(
        ResultSetMetaData.class,
        (method, arguments) ->
            switch (method.getName()) {
              case "getColumnCount" -> result.names().size();
              case "getColumnName" -> result.names().get((Integer) arguments[0] - 1);
              case "getColumnType" -> result.types().get((Integer) arguments[0] - 1);
              default -> nothing(method);
            });
  }

  private static Object converted(String getter, Object value) {
    return switch (getter) {
      case "getString" -> value.toString();
      case "getInt" -> Integer.valueOf(value.toString());
      case "getLong" -> Long.valueOf(value.toString());
      case "getBoolean" -> !value.toString().matches("0|false");
      case "getTimestamp" ->
          value instanceof LocalTime time
              ? Timestamp.valueOf(time.atDate(LocalDate.EPOCH))
              : Timestamp.from((Instant) value);
      default -> value;
    };
  }

  /** Null, 0 or false. */
  private static Object nothing(Method method) {
    Class<?> type = method.getReturnType();
    return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
  }
}

package io.strait.node.connector.debezium;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a connector and its session, where no setting keeps the connector from losing or
 * changing something. What a tap relies on is tested against the pinned release of Debezium.
 */
public abstract class Tap {
  /** The call as it would have been made. */
  public interface Call {
    @Nullable Object proceed() throws SQLException;
  }

  /** Answers the calls on one object. The arguments may be changed before proceeding. */
  public interface Answers {
    @Nullable Object answer(String method, Object[] arguments, Call call) throws SQLException;
  }

  /** The statement as it is to be sent. */
  protected abstract String rewrite(String sql);

  /** Null if a prepared query's rows are to pass as they are. */
  protected abstract @Nullable Answers rowsOf(String sql, ResultSet rows) throws SQLException;

  /** Null if the statement is to be prepared as the connector asks. */
  protected @Nullable PreparedStatement prepare(Connection connection, String sql)
      throws SQLException {
    return null;
  }

  public final Connection around(Connection connection) {
    return proxy(
        Connection.class,
        connection,
        (method, arguments, call) ->
            switch (method) {
              case "createStatement" -> plain((Statement) requireNonNull(call.proceed()));
              case "prepareStatement" -> {
                String sql = rewrite((String) arguments[0]);
                arguments[0] = sql;
                Object own = prepare(connection, sql);
                yield prepared(
                    sql, (PreparedStatement) requireNonNull(own != null ? own : call.proceed()));
              }
              default -> call.proceed();
            });
  }

  private Statement plain(Statement statement) {
    return proxy(
        Statement.class,
        statement,
        (method, arguments, call) -> {
          if (method.startsWith("execute") && arguments.length > 0) {
            arguments[0] = rewrite((String) arguments[0]);
          }
          return call.proceed();
        });
  }

  private PreparedStatement prepared(String sql, PreparedStatement statement) {
    return proxy(
        PreparedStatement.class,
        statement,
        (method, arguments, call) -> {
          Object result = call.proceed();
          if (result instanceof ResultSet rows) {
            Answers answers = rowsOf(sql, rows);
            return answers == null ? rows : proxy(ResultSet.class, rows, answers);
          }
          return result;
        });
  }

  private static <T> T proxy(Class<T> type, T target, Answers answers) {
    InvocationHandler handler =
        (self, method, given) -> {
          Object[] arguments = given == null ? new Object[0] : given;
          return answers.answer(
              method.getName(), arguments, () -> invoke(target, method, arguments));
        };
    return type.cast(
        Proxy.newProxyInstance(Tap.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static @Nullable Object invoke(Object target, Method method, Object[] arguments)
      throws SQLException {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw new IllegalStateException(e);
    }
  }
}

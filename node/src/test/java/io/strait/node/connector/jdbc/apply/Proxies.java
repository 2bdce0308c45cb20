package io.strait.node.connector.jdbc.apply;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.function.UnaryOperator;

/** Stand-ins for interfaces. */
public final class Proxies {
  public interface Handler {
    Object call(Method method, Object[] arguments) throws Exception;
  }

  public static <T> T of(Class<T> type, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            Proxies.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return handler.call(method, arguments == null ? new Object[0] : arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  /** A connection that passes the text of each statement through a function. */
  public static Connection rewriting(Connection real, UnaryOperator<String> rewrite) {
    return of(
        Connection.class,
        (method, arguments) -> {
          if (method.getName().equals("prepareStatement")) {
            return real.prepareStatement(rewrite.apply((String) arguments[0]));
          } else if (!method.getName().equals("createStatement")) {
            return method.invoke(real, arguments);
          }
          Statement plain = real.createStatement();
          return of(
              Statement.class,
              (call, given) ->
                  call.getName().startsWith("execute")
                      ? call.invoke(plain, rewrite.apply((String) given[0]))
                      : call.invoke(plain, given));
        });
  }

  private Proxies() {}
}

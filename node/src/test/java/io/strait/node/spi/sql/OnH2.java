package io.strait.node.spi.sql;

import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.Proxies;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.oracle.OracleConnector;
import io.strait.node.connector.oracle.apply.OracleGrammar;
import io.strait.node.connector.oracle.apply.OracleOnH2;
import io.strait.node.connector.sqlserver.SqlServerConnector;
import io.strait.node.connector.sqlserver.apply.SqlServerOnH2;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.run.Scope;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/**
 * Oracle or SQL Server on H2's mode for it. It shows that statements hang together, and nothing of
 * how the real server behaves. Triggers are made, but do nothing.
 */
public enum OnH2 {
  ORACLE,
  SQL_SERVER;

  /** In the place of a trigger's body, which H2 cannot run. */
  public static final class Idle implements org.h2.api.Trigger {
    @Override
    public void fire(Connection open, Object[] old, Object[] now) {}
  }

  /** A new database with a schema {@code shop}. */
  public final class Database {
    private final OracleOnH2 oracle = new OracleOnH2();
    private final Dialect.Kind kind =
        OnH2.this == ORACLE ? oracle.kind() : new SqlServerOnH2().kind();
    private final Set<String> replaced = ConcurrentHashMap.newKeySet();

    private final AtomicBoolean spoilt = new AtomicBoolean();

    public SqlDatabase open(long epoch) {
      Vendor vendor =
          Proxies.of(
              Vendor.class,
              (method, arguments) -> {
                Object result = method.invoke(kind.vendor(), arguments);
                return result instanceof Connection real
                    ? Proxies.rewriting(real, this::forH2)
                    : result;
              });
      Access access =
          new Access(new Endpoint("h2", null, null), new Owner("test", "p", epoch), new Scope());
      Dialect.Kind onH2 = new Dialect.Kind(vendor, kind.dialect());
      return (OnH2.this == ORACLE ? new OracleConnector(onH2) : new SqlServerConnector(onH2))
          .openDatabase(access);
    }

    /** The next transaction in a snapshot fails, as Oracle's can beside any writer. */
    public void spoilSnapshot() {
      spoilt.set(true);
    }

    /** The statements so far that made a trigger. */
    public List<String> triggers() {
      return replaced.stream().filter(sql -> sql.matches("(?s)create or \\w+ trigger .*")).toList();
    }

    private String forH2(String sql) {

      if (sql.startsWith("set transaction") && spoilt.getAndSet(false)) {
        return "call signal('72000', 'ORA-08177')";
      }
      String changed =
          sql.replaceAll(
                  "(?s)^create or (?:replace|alter) trigger (\\S+) .*?on (\\S+) .*",
                  "create trigger if not exists "
                      + (OnH2.this == ORACLE ? "SHOP." : "")
                      + "$1 after insert on $2 call \""
                      + Matcher.quoteReplacement(Idle.class.getName())
                      + "\"")
              .replaceAll("^drop trigger \"", "drop trigger SHOP.\"")
              .replaceAll("^set (lock_timeout|transaction).*", "set query_timeout 0")
              .replace("create or alter view", "create or replace view")
              .replace(" (order)", "")
              .replaceAll("^select text from user_errors.*", "select 1 from dual where ? is null")
              .replace(
                  "from user_objects",
                  "from (select trigger_name object_name from information_schema.triggers union select table_name from information_schema.views)")
              .replaceAll("numtodsinterval\\((\\d+), 'SECOND'\\)", "interval '$1' second")
              .replace("delete top (4000)", "delete top 4000");
      if (!changed.equals(sql)) {
        replaced.add(sql);
      }
      return changed;
    }

    public void execute(String statement) {
      try (SqlDatabase database = open(0)) {
        database.execute(statement);
      }
    }

    public List<String> column(String query) {
      try (SqlDatabase database = open(0)) {
        return database.call(
            open -> io.strait.persistence.sql.Sql.list(open, query, row -> row.getString(1)));
      }
    }

    /**
     * For Oracle, the statements so far that its grammar, which lacks one setting, does not accept.
     */
    public List<String> ungrammatical() {
      return OnH2.this == ORACLE
          ? Stream.concat(
                  oracle.notOracles().stream()
                      .filter(
                          sql ->
                              !sql.matches(
                                  "(?s)call signal.*|set query_timeout.*|alter session set ddl_lock_timeout.*|.* call \".*")),
                  replaced.stream().filter(sql -> !OracleGrammar.accepts(sql)))
              .toList()
          : List.of();
    }
  }

  public Database create() {
    Database database = new Database();
    if (this == ORACLE) {
      database.oracle.execute("create schema shop");
    } else {
      database.execute("create schema shop");
    }
    return database;
  }
}

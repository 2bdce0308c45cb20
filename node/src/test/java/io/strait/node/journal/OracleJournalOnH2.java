package io.strait.node.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.jdbc.apply.Proxies;
import io.strait.node.connector.oracle.apply.OracleGrammar;
import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.OracleJournal;
import io.strait.persistence.sql.Sql;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.InvocationTargetException;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/**
 * The real Oracle dialect on a new database in H2's Oracle mode. H2 has no PL/SQL: the statement
 * inside a block is run alone, and the triggers are only parsed. So this shows that the statements
 * hang together, and nothing of Oracle's locks or of the fence.
 */
public final class OracleJournalOnH2 implements AutoCloseable {
  private static final Pattern RETURNING =
      Pattern.compile("(?s)begin (.*) returning (\\w+) into \\?; end;");
  private static final Pattern LOCKED =
      Pattern.compile("(?s)begin lock table [^;]+; ([^;]+); \\? := sql%rowcount; commit; end;");

  /** Oracle's numbers for H2's: a key, a table, an index and a trigger that exist. */
  private static final Map<Integer, Integer> ERRORS =
      Map.of(23505, 1, 42101, 955, 42111, 955, 90041, 4081);

  private final String url =
      "jdbc:h2:mem:"
          + UUID.randomUUID()
          + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=20000;TIME ZONE=UTC;MODE=Oracle";
  private final Set<String> sent = ConcurrentHashMap.newKeySet();

  /** Stands in for the trigger on events, which the trail's contract needs. */
  public static final class Guard implements org.h2.api.Trigger {
    @Override
    public void fire(Connection open, Object[] before, Object[] event) throws SQLException {
      long last =
          Sql.number(
              open,
              "select max(sequence_number) from event_journal where persistence_id = ?",
              event[1]);
      if (((Number) event[2]).longValue() != last + 1) {
        throw new SQLException("the event does not follow the last one");
      }
    }
  }

  JournalDialect dialect() {
    return new OracleJournal(
        Proxies.of(
            DataSource.class,
            (method, arguments) ->
                switch (method.getName()) {
                  case "getConnection" -> connect();
                  case "getLoginTimeout" -> 0;
                  default -> null;
                }));
  }

  @Override
  public void close() throws SQLException {
    Sql.execute(DriverManager.getConnection(url), "shutdown");
    assertThat(sent).isNotEmpty().filteredOn(sql -> !OracleGrammar.accepts(sql)).isEmpty();
  }

  private String forH2(String sql) {
    if (!sql.contains(" from final table ")) {
      sent.add(sql);
    }
    if (sql.startsWith("create trigger guard_events")) {
      return "create trigger guard before insert on event_journal for each row call \""
          + Guard.class.getName()
          + '"';
    } else if (sql.matches("(?s)(begin\n|create (trigger|procedure)).*")) {
      return "set @ignored = 0";
    } else if (sql.contains("session_privs")) {
      return "select 1";
    } else if (sql.contains("all_views")) {
      return "select 1 where ? is not null";
    } else if (sql.contains("gv$session")) {
      return "select 1 where ? is null";
    }
    return sql.replace(" identity (order)", " identity")
        .replaceAll(
            "^merge (into \\S+) .* then insert (.*) values .*",
            "insert $1 $2 values (?, ?, ?, ?, ?, ?, ?, ?, ?)")
        .replace(dialect().now(), "cast(extract(epoch from current_timestamp) * 1000 as bigint)")
        .replaceAll("\\(select [^$]{1,60} from v\\$instance\\)", "86400000")
        .replaceAll(
            "dbms_lob.substr\\((\\w+), (\\d+), 1\\)", "substring(cast($1 as varbinary), 1, $2)");
  }

  private Connection connect() throws SQLException {
    Connection h2 = Proxies.rewriting(DriverManager.getConnection(url), this::forH2);
    return Proxies.of(
        Connection.class,
        (method, arguments) ->
            switch (method.getName()) {
              case "createBlob" -> temporaryLob();
              case "prepareCall" -> block(h2, (String) arguments[0]);
              case "prepareStatement", "createStatement" ->
                  withOraclesErrors(method.getReturnType(), method.invoke(h2, arguments));
              default -> method.invoke(h2, arguments);
            });
  }

  /** Slick writes from position 0 and binds before it closes, which only Oracle's driver allows. */
  private static Blob temporaryLob() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    return Proxies.of(
        Blob.class,
        (method, arguments) ->
            switch (method.getName()) {
              case "setBinaryStream" -> bytes;
              case "getBinaryStream" -> new ByteArrayInputStream(bytes.toByteArray());
              default -> null;
            });
  }

  /** H2's DDL does not bear another session's beside it. */
  private Object withOraclesErrors(Class<?> type, Object statement) {
    return Proxies.of(
        type,
        (method, arguments) -> {
          try {
            synchronized (
                arguments.length == 1
                        && arguments[0] instanceof String sql
                        && sql.startsWith("create ")
                    ? this
                    : statement) {
              return method.invoke(statement, arguments);
            }
          } catch (InvocationTargetException e) {
            if (e.getCause() instanceof SQLException h2 && ERRORS.containsKey(h2.getErrorCode())) {
              throw new SQLException(
                  h2.getMessage(), h2.getSQLState(), ERRORS.get(h2.getErrorCode()));
            }
            throw e;
          }
        });
  }

  private CallableStatement block(Connection h2, String block) {
    sent.add(block);
    List<Object> parameters = new ArrayList<>();
    AtomicReference<Optional<Long>> result = new AtomicReference<>();
    return Proxies.of(
        CallableStatement.class,
        (method, arguments) ->
            switch (method.getName()) {
              case "setObject" -> parameters.add(arguments[1]);
              case "execute" -> result.compareAndSet(null, run(h2, block, parameters.toArray()));
              case "getLong" -> result.get().orElse(0L);
              case "wasNull" -> result.get().isEmpty();
              default -> null;
            });
  }

  private synchronized Optional<Long> run(Connection h2, String block, Object[] parameters)
      throws SQLException {
    Matcher locked = LOCKED.matcher(block);
    if (locked.matches()) {
      return Optional.of((long) Sql.update(h2, locked.group(1), parameters));
    }
    String query = RETURNING.matcher(block).replaceFirst("select $2 from final table ($1)");
    return Sql.first(h2, query, row -> row.getLong(1), parameters);
  }
}

package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.debezium.Script.Result;
import io.strait.node.connector.debezium.SourceDialect;
import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.connector.sqlserver.session.SqlServerVendor;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A database with change data capture, as far as Strait and the connector ask about it. */
final class ScriptedSqlServer {
  static final Instant COMMITTED = Instant.parse("2031-03-14T02:30:00.123Z");
  static final String COLLATION = "Latin1_General_CI_AS";
  static final int DELETE = 1;
  static final int INSERT = 2;
  static final int BEFORE = 3;
  static final int AFTER = 4;

  private static final AtomicInteger COLUMNS = new AtomicInteger();

  /** A row of sys.columns, and the driver's type for it. */
  record Field(
      int id,
      String name,
      String type,
      int bytes,
      int precision,
      int scale,
      int jdbcType,
      String collation,
      boolean notNull) {
    Field(String name, String type, int bytes, int precision, int scale, int jdbcType) {
      this(COLUMNS.incrementAndGet(), name, type, bytes, precision, scale, jdbcType, null, false);
    }

    static Field whole(String name) {
      return new Field(name, "int", 4, 10, 0, Types.INTEGER);
    }

    static Field narrow(String name, String collation) {
      return new Field(
          COLUMNS.incrementAndGet(), name, "varchar", 40, 0, 0, Types.VARCHAR, collation, false);
    }

    Field required(boolean required) {
      return new Field(id, name, type, bytes, precision, scale, jdbcType, collation, required);
    }

    /** Java's code page 1252 lacks five of the server's characters. */
    Object throughDriver(Object value) {
      return type.equals("varchar") && value != null
          ? value.toString().replaceAll("[\\x81\\x8d\\x8f\\x90\\x9d]", "\uFFFD")
          : value;
    }
  }

  /** Its first column is its key, unless its name begins with "heap". */
  record Table(long id, String schema, String name, List<Field> fields) {}

  /** A row of a change table; {@code place} is its sequence value within the transaction. */
  record Change(Table table, int place, int operation, List<Object> values) {
    static Change of(Table table, int place, int operation, Object... values) {
      return new Change(table, place, operation, Arrays.asList(values));
    }
  }

  final Script script = new Script(16);

  private final List<Table> tables = new ArrayList<>();
  private final ChangeTables cdc = new ChangeTables(script);
  private final AtomicInteger refusedLogins = new AtomicInteger();

  ScriptedSqlServer() {
    answerSettings();
    answerCatalog();
    answerWrites();
  }

  SourceDialect dialect(Access access) {
    return new SqlServerSource(
        access,
        new SqlServerVendor() {
          @Override
          public JdbcUrl parse(Endpoint endpoint) {
            return new JdbcUrl("", 0, "", Map.of());
          }

          @Override
          public Connection connect(JdbcUrl url, Owner owner) throws SQLException {
            if (refusedLogins.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
              throw new SQLException(
                  "Cannot open database \"shop\" requested by the login.", "S0001", 4060);
            }
            return script.connect();
          }
        });
  }

  Table create(String schema, String name, Field... fields) {
    synchronized (script) {
      Table table = new Table(100 + tables.size(), schema, name, new ArrayList<>(List.of(fields)));
      tables.add(table);
      return table;
    }
  }

  /** Its change tables keep the columns that they have. Returns the statement's LSN. */
  long alter(Table table, String statement, Consumer<List<Field>> change) {
    synchronized (script) {
      change.accept(table.fields());
      return cdc.alter(table, statement);
    }
  }

  long addColumn(Table table, Field field) {
    return alter(
        table,
        "ALTER TABLE t ADD " + field.name() + " " + field.type(),
        fields -> fields.add(field));
  }

  long commit(Change... changes) {
    return commit(List.of(changes));
  }

  long commit(List<Change> changes) {
    synchronized (script) {
      return cdc.commit(changes);
    }
  }

  /** Has the jobs, or a failure, act between two statements. */
  void meanwhile(Consumer<ChangeTables> event) {
    synchronized (script) {
      event.accept(cdc);
    }
  }

  void loseConnectionAfter(int rows) {
    meanwhile(any -> cdc.failAfter(rows, new SQLException("Connection reset", "08S01")));
  }

  /** The next logins find the database in recovery. */
  void recoverFor(int logins) {
    refusedLogins.set(logins);
  }

  private void answerSettings() {
    script.always("^set |^if schema_id|^if not exists|^select top");
    script.always("@@spid", 51);
    script.always("@@servername", "scripted/shop");
    script.always("^select db_name", "shop");
    script.always("family_guid", "family/fork");
    script.always("EngineEdition", 3, true, 1, true, true, "strait", -1, true, false, "shop");
    script.always("dm_server_services", 0);
    script.on(
        "collationproperty",
        (sql, given) -> Result.row(given.get(0).toString().contains("Latin1") ? 1 : 0));
  }

  private void answerCatalog() {
    script.always("sys.foreign_keys");
    script.always("security_predicates");
    script.always("masked_columns");
    script.always("seed_value as numeric");
    script.always("is_memory_optimized", "");
    script.always("count.*sys.partitions", 0);
    script.always("count\\(object_id|count.*sys.tables", 1);
    script.on(
        "^select t.object_id.*is_ms_shipped",
        (sql, given) ->
            Result.of(tables.stream().map(t -> new Object[] {t.id(), t.schema(), t.name(), 1})));
    script.on(
        "is_column_set",
        (sql, given) -> Result.of(in(given.get(0)).flatMap(ScriptedSqlServer::columns)));
    script.on(
        "is_primary_key",
        (sql, given) ->
            Result.of(
                in(given.get(0))
                    .filter(t -> !t.name().startsWith("heap"))
                    .map(t -> new Object[] {t.name(), "pk", "PRIMARY", t.fields().get(0).name()})));
  }

  private void answerWrites() {
    script.on(
        "sp_cdc_enable_table",
        (sql, given) -> {
          cdc.enable(
              in(given.get(0)).filter(t -> t.name().equals(given.get(1))).findFirst().orElseThrow(),
              (String) given.get(2));
          return Result.none();
        });
    script.on(
        "create table strait.marker",
        (sql, given) -> {
          if (in("strait").findAny().isEmpty()) {
            create(
                "strait",
                "marker",
                Field.whole("id"),
                new Field("token", "char", 36, 0, 0, Types.CHAR));
          }
          return Result.none();
        });
    script.on(
        "^update strait.marker",
        (sql, given) -> {
          Table marker = in("strait").findFirst().orElseThrow();
          commit(Change.of(marker, 1, BEFORE, 1, ""), Change.of(marker, 1, AFTER, 1, given.get(0)));
          return Result.none();
        });
  }

  private static Stream<Object[]> columns(Table table) {
    return table.fields().stream()
        .map(
            f ->
                new Object[] {
                  table.name(),
                  f.name(),
                  f.type(),
                  f.bytes(),
                  f.precision(),
                  f.scale(),
                  f.collation(),
                  !f.notNull() && !f.equals(table.fields().get(0)),
                  false,
                  null
                });
  }

  private Stream<Table> in(Object schema) {
    return tables.stream().filter(table -> table.schema().equals(schema));
  }
}

package io.strait.node.connector.sqlserver.capture;

import io.strait.config.names.Lsn;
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
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A database with change data capture, as far as Strait and the connector ask about it. */
final class ScriptedSqlServer {
  static final Instant COMMITTED = Instant.parse("2031-03-14T02:30:00.123Z");
  static final int DELETE = 1;
  static final int INSERT = 2;
  static final int BEFORE = 3;
  static final int AFTER = 4;

  /** A row of sys.columns, and the driver's type for it. */
  record Field(String name, String type, int bytes, int precision, int scale, int jdbcType) {
    static Field whole(String name) {
      return new Field(name, "int", 4, 10, 0, Types.INTEGER);
    }
  }

  /** Its first column is its key. */
  record Table(long id, String schema, String name, List<Field> fields) {}

  /** A row of a change table; {@code place} is its sequence value within the transaction. */
  record Change(Table table, int place, int operation, List<Object> values) {
    static Change of(Table table, int place, int operation, Object... values) {
      return new Change(table, place, operation, Arrays.asList(values));
    }
  }

  private record Instance(
      int id, String name, Table table, List<Field> fields, long start, List<Object[]> rows) {}

  final Script script = new Script(16);

  private final List<Table> tables = new ArrayList<>();
  private final List<Instance> instances = new ArrayList<>();
  private final List<Object[]> drops = new ArrayList<>();
  private final TreeSet<Long> commits = new TreeSet<>();
  private long lsn = Lsn.parse("0000002a:00000100:0001").orElseThrow();
  private long cleanedTo;
  private int rowsUntilFailure = -1;

  ScriptedSqlServer() {
    answerStrait();
    answerConnector();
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
          public Connection connect(JdbcUrl url, Owner owner) {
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

  void addColumn(Table table, Field field) {
    synchronized (script) {
      table.fields().add(field);
    }
  }

  /** Of the table's last column. Its change tables keep it, and later changes must give NULL. */
  void dropColumn(Table table, String statement) {
    synchronized (script) {
      Field field = table.fields().remove(table.fields().size() - 1);
      Object at = bytes(commit());
      instances.stream()
          .filter(each -> each.table().equals(table))
          .forEach(each -> drops.add(new Object[] {each.name(), field.name(), at, statement}));
    }
  }

  /** Takes the changes in the order of their commands. Returns the commit's LSN. */
  long commit(Change... changes) {
    synchronized (script) {
      long first = lsn;
      lsn += 1 << 12;
      for (Change change : changes) {
        for (Instance instance : instances) {
          if (instance.table().equals(change.table())) {
            List<Object> row =
                new ArrayList<>(
                    List.of(
                        bytes(lsn),
                        bytes(first + change.place()),
                        change.operation(),
                        new byte[4]));
            row.addAll(change.values().subList(0, instance.fields().size()));
            instance.rows().add(row.toArray());
          }
        }
      }
      commits.add(lsn);
      return lsn;
    }
  }

  void cleanUpBefore(long commit) {
    synchronized (script) {
      cleanedTo = commit;
      instances.forEach(each -> each.rows().removeIf(row -> number(row[0]) < commit));
    }
  }

  /** Once, in the first change table that has more rows to give. */
  void loseConnectionAfter(int rows) {
    synchronized (script) {
      rowsUntilFailure = rows;
    }
  }

  private void answerStrait() {
    script.always("^set |^if schema_id|^if not exists|^select top");
    script.always("@@spid", 51);
    script.always("@@servername", "scripted/shop");
    script.always("^select db_name", "shop");
    script.always("family_guid", "family/fork");
    script.always("EngineEdition", 3, true, 1, true, true, "strait", -1, true);
    script.always("dm_server_services", 0);
    script.always("sys.foreign_keys");
    script.on("cdc.ddl_history", (sql, given) -> Result.of(drops.stream()));
    script.always("count.*sys.partitions", 0);
    script.always("count\\(object_id|count.*sys.tables", 1);
    script.on(
        "is_ms_shipped",
        (sql, given) ->
            Result.of(tables.stream().map(t -> new Object[] {t.id(), t.schema(), t.name(), 1})));
    script.on(
        "is_column_set", (sql, given) -> Result.of(in(given).flatMap(ScriptedSqlServer::columns)));
    script.on(
        "is_primary_key",
        (sql, given) ->
            Result.of(
                in(given)
                    .map(t -> new Object[] {t.name(), "pk", "PRIMARY", t.fields().get(0).name()})));
    script.on(
        "^select capture_instance",
        (sql, given) ->
            Result.of(
                instances.stream()
                    .map(
                        i ->
                            new Object[] {
                              i.name(),
                              i.table().id(),
                              i.table().schema(),
                              i.table().name(),
                              start(i)
                            })));
    script.on(
        "^select t.source_object_id",
        (sql, given) ->
            Result.of(
                instances.stream()
                    .filter(i -> i.fields().containsAll(i.table().fields()))
                    .filter(i -> i.table().fields().stream().noneMatch(f -> wasDropped(i, f)))
                    .map(i -> new Object[] {i.table().id(), i.name()})));
    script.on(
        "sp_cdc_enable_table",
        (sql, given) -> {
          Table table =
              in(given).filter(t -> t.name().equals(given.get(1))).findFirst().orElseThrow();
          String name = given.get(2) + "_" + instances.size();
          instances.add(
              new Instance(
                  instances.size() + 1,
                  name,
                  table,
                  List.copyOf(table.fields()),
                  commit(),
                  new ArrayList<>()));
          return Result.none();
        });
    script.on(
        "create table strait.marker",
        (sql, given) -> {
          if (in(List.of("strait")).findAny().isEmpty()) {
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
          Table marker = in(List.of("strait")).findFirst().orElseThrow();
          commit(Change.of(marker, 1, BEFORE, 1, ""), Change.of(marker, 1, AFTER, 1, given.get(0)));
          return Result.none();
        });
    script.on(
        "^select __\\$start_lsn from cdc.\\[(\\w+)_CT",
        (sql, given) ->
            Result.of(
                named(sql.group(1)).rows().stream().filter(row -> row[5].equals(given.get(0)))));
  }

  private void answerConnector() {
    script.always("sp_cdc_help_jobs|dm_cdc_log_scan_sessions|WHERE 1 = 0 AND start_lsn BETWEEN");
    script.on(
        "TOP \\(\\? \\+ 1\\)",
        (sql, given) ->
            Result.row(
                commits.tailSet(number(given.get(1))).stream()
                    .limit((Integer) given.get(0) + 1L)
                    .reduce((earlier, later) -> later)
                    .<Object>map(ScriptedSqlServer::bytes)
                    .orElse(null)));
    script.on(
        "fn_cdc_increment_lsn",
        (sql, given) -> Result.row((Object) bytes(number(given.get(0)) + 1)));
    script.on(
        "SELECT object_id, column_name",
        (sql, given) ->
            Result.of(
                instances.stream()
                    .flatMap(i -> i.fields().stream().map(f -> new Object[] {i.id(), f.name()}))));
    script.on(
        "\\? IS NOT NULL.*FROM ordered_change_tables$",
        (sql, given) ->
            Result.of(
                instances.stream()
                    .map(
                        i ->
                            new Object[] {
                              i.table().schema(), i.table().name(), i.name(), i.id(), start(i)
                            })));
    script.on(
        "ltm.tran_end_time.* FROM \\[shop].cdc.\\[(\\w+)_CT].*ORDER BY .*command_id",
        (sql, given) -> changes(named(sql.group(1)), number(given.get(0)), number(given.get(6))));
  }

  private Result changes(Instance instance, long from, long to) {
    List<String> names = new ArrayList<>(List.of("lsn", "seqval", "operation", "mask"));
    List<Integer> types =
        new ArrayList<>(List.of(Types.BINARY, Types.BINARY, Types.INTEGER, Types.VARBINARY));
    instance.fields().forEach(field -> names.add(field.name()));
    instance.fields().forEach(field -> types.add(field.jdbcType()));
    names.add("");
    types.add(Types.TIMESTAMP);
    List<Object[]> rows = new ArrayList<>();
    for (Object[] row : instance.rows()) {
      if (number(row[0]) >= from && number(row[0]) <= to) {
        rows.add(Stream.concat(Stream.of(row), Stream.of(COMMITTED)).toArray());
      }
    }
    if (rowsUntilFailure >= 0 && rows.size() > rowsUntilFailure) {
      rows.add(rowsUntilFailure, new Object[] {new SQLException("Connection reset", "08S01")});
      rowsUntilFailure = -1;
    }
    return new Result(names, types, rows);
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
                  null,
                  !f.equals(table.fields().get(0)),
                  false,
                  null
                });
  }

  private Stream<Table> in(List<Object> schemaFirst) {
    return tables.stream().filter(table -> table.schema().equals(schemaFirst.get(0)));
  }

  private boolean wasDropped(Instance instance, Field field) {
    return drops.stream().anyMatch(d -> d[0].equals(instance.name()) && d[1].equals(field.name()));
  }

  private Instance named(String name) {
    return instances.stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
  }

  private byte[] start(Instance instance) {
    return bytes(Math.max(instance.start(), cleanedTo));
  }

  private static byte[] bytes(long csn) {
    return HexFormat.of().parseHex(Lsn.format(csn).replace(":", ""));
  }

  private static long number(Object lsn) {
    return CaptureInstances.csnOf((byte[]) lsn);
  }
}

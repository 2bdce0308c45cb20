package io.strait.node.connector.sqlserver.capture;

import io.strait.config.names.Lsn;
import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.debezium.Script.Result;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Change;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Field;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Table;
import java.sql.SQLException;
import java.sql.Types;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A scripted database's capture instances, with the job that fills them some time after each commit
 * and the one that cleans them up. Its callers hold the script's lock.
 */
final class ChangeTables {
  /** {@code fields} are the table's at the commit. The change is made only when it is read. */
  private record Logged(long lsn, List<Field> fields, List<Change> changes, int index) {}

  private static final class Instance {
    final int id;
    final String name;
    final Table table;
    final List<Field> fields;
    final List<Logged> rows = new ArrayList<>();

    /** Each statement's LSN and text. */
    final List<Object[]> history = new ArrayList<>();

    /** 0 until the job has come to it. */
    long start;

    Instance(int id, String name, Table table) {
      this.id = id;
      this.name = name;
      this.table = table;
      fields = List.copyOf(table.fields());
    }

    byte[] startLsn() {
      return start == 0 ? null : bytes(start);
    }
  }

  static final long BETWEEN_COMMITS = 1 << 24;
  private static final Pattern SELECTED =
      Pattern.compile("(cast\\()?(cdc_data\\.)?\\[(\\w+)]( as \\w+\\(max\\)\\))?( as \\[\\w+])?");

  private final List<Instance> instances = new ArrayList<>();
  private final Queue<Runnable> unscanned = new ArrayDeque<>();
  private final TreeSet<Long> commits = new TreeSet<>();
  private final Random delay = new Random(1);
  private long lsn = Lsn.parse("0000002a:00000100:0001").orElseThrow();
  private int made;

  /** What the job is to do for the commit that is being made. */
  private Runnable transaction = () -> {};

  private int rowsUntilFailure;
  private SQLException failure;
  private Runnable afterNextRows = () -> {};

  ChangeTables(Script script) {
    answerStrait(script);
    answerConnector(script);
  }

  /** Takes the changes in the order of their commands. Returns the commit's LSN. */
  long commit(List<Change> changes) {
    long at = lsn += BETWEEN_COMMITS;
    for (Instance instance : instances) {
      List<Field> fields = List.copyOf(instance.table.fields());
      List<Logged> rows = new ArrayList<>();
      for (int i = 0; i < changes.size(); i++) {
        if (changes.get(i).table().id() == instance.table.id()) {
          rows.add(new Logged(at, fields, changes, i));
        }
      }
      later(() -> instance.rows.addAll(rows));
    }
    later(() -> commits.add(at));
    unscanned.add(transaction);
    transaction = () -> {};
    return at;
  }

  long alter(Table table, String statement) {
    Object[] entry = {bytes(lsn + BETWEEN_COMMITS), statement};
    instances.stream()
        .filter(each -> each.table.id() == table.id())
        .forEach(each -> later(() -> each.history.add(entry)));
    return commit(List.of());
  }

  void enable(Table table, String name) throws SQLException {
    if (instances.stream().filter(each -> each.table.id() == table.id()).count() == 2) {
      throw new SQLException("Two capture instances already exist", "S0001", 22962);
    }
    Instance instance = new Instance(++made, name + "_" + made, table);
    long start = lsn + BETWEEN_COMMITS;
    later(() -> instance.start = start);
    commit(List.of());
    instances.add(instance);
  }

  /** As the job does, it moves the low end to a commit, and deletes what lies before that. */
  void cleanUpBefore(long needed) {
    Long low = commits.floor(needed);
    if (low != null) {
      commits.headSet(low).clear();
      for (Instance instance : instances) {
        instance.start = instance.start == 0 ? 0 : Math.max(instance.start, low);
        instance.rows.removeIf(row -> row.lsn() < low);
      }
    }
  }

  /** The capture job's turn. It commits whole transactions. */
  void scan(int transactions) {
    for (int i = 0; i < transactions && !unscanned.isEmpty(); i++) {
      unscanned.remove().run();
    }
  }

  /** Once, in the first change table that has more rows to give. */
  void failAfter(int rows, SQLException error) {
    rowsUntilFailure = rows;
    failure = error;
  }

  /** Once, when one change table has given rows and the others have yet to be asked. */
  void afterNextRows(Runnable event) {
    afterNextRows = event;
  }

  private void later(Runnable step) {
    Runnable earlier = transaction;
    transaction =
        () -> {
          earlier.run();
          step.run();
        };
  }

  private void answerStrait(Script script) {
    script.on(
        "^select capture_instance",
        (sql, given) ->
            listing(
                i ->
                    new Object[] {
                      i.name, i.table.id(), i.table.schema(), i.table.name(), i.startLsn()
                    }));
    script.on(
        "^select t.source_object_id",
        (sql, given) -> {
          List<Object[]> complete = new ArrayList<>();
          instances.stream()
              .filter(
                  i -> i.table.fields().stream().allMatch(field -> placeOf(field, i.fields) >= 0))
              .forEach(i -> complete.add(0, new Object[] {i.table.id(), i.name}));
          return Result.of(complete.stream());
        });
    script.on(
        "k.column_name, h.ddl_lsn",
        (sql, given) ->
            Result.of(
                instances.stream()
                    .flatMap(
                        i ->
                            i.fields.stream()
                                .filter(field -> placeOf(field, i.table.fields()) < 0)
                                .flatMap(field -> history(i, field.name())))));
    script.on(
        "'', h.ddl_lsn",
        (sql, given) -> Result.of(instances.stream().flatMap(i -> history(i, ""))));
    script.on(
        "sp_cdc_disable_table",
        (sql, given) -> {
          instances.remove(named((String) given.get(2)));
          return Result.none();
        });
    script.on("fn_cdc_get_max_lsn", (sql, given) -> Result.row((Object) bytes(commits.last())));
    script.on(
        "^select __\\$start_lsn from cdc.\\[(\\w+)_CT",
        (sql, given) -> {
          scan(delay.nextInt(16) == 0 ? unscanned.size() / 2 : Integer.MAX_VALUE);
          return Result.of(
              named(sql.group(1)).rows.stream()
                  .filter(row -> row.changes().get(row.index()).values().contains(given.get(0)))
                  .map(row -> new Object[] {bytes(row.lsn())}));
        });
  }

  private void answerConnector(Script script) {
    script.always("sp_cdc_help_jobs|dm_cdc_log_scan_sessions|WHERE 1 = 0 AND start_lsn BETWEEN");
    script.on(
        "TOP \\(\\? \\+ 1\\)",
        (sql, given) -> {
          scan(delay.nextInt(30));
          return Result.row(
              commits.tailSet(number(given.get(1))).stream()
                  .limit((Integer) given.get(0) + 1L)
                  .reduce((earlier, later) -> later)
                  .<Object>map(ChangeTables::bytes)
                  .orElse(null));
        });
    script.on(
        "fn_cdc_increment_lsn",
        (sql, given) -> Result.row((Object) bytes(number(given.get(0)) + 1)));
    script.on(
        "SELECT object_id, column_name",
        (sql, given) ->
            Result.of(
                instances.stream()
                    .flatMap(i -> i.fields.stream().map(f -> new Object[] {i.id, f.name()}))));
    script.on(
        "\\? IS NOT NULL.*FROM ordered_change_tables$",
        (sql, given) ->
            listing(
                i -> new Object[] {i.table.schema(), i.table.name(), i.name, i.id, i.startLsn()}));
    script.on(
        "update_mask], (.*), TODATETIMEOFFSET\\(ltm.tran_end_time.* FROM \\[shop].cdc.\\[(\\w+)_CT].*ORDER BY .*command_id",
        (sql, given) ->
            changes(named(sql.group(2)), sql.group(1), number(given.get(0)), number(given.get(6))));
  }

  private Result changes(Instance instance, String selected, long from, long to)
      throws SQLException {
    List<String> names = new ArrayList<>(List.of("lsn", "seqval", "operation", "mask"));
    List<Integer> types =
        new ArrayList<>(List.of(Types.BINARY, Types.BINARY, Types.INTEGER, Types.VARBINARY));
    List<Field> fields = new ArrayList<>();
    List<Field> cast = new ArrayList<>();
    for (Matcher column = SELECTED.matcher(selected); column.find(); ) {
      String name = column.group(3);
      if (column.group(2) == null && name.matches("start_lsn|tran_(id|begin_time|end_time)")) {
        throw new SQLException("Ambiguous column name '" + name + "'.", "S0001", 209);
      }
      Field field =
          instance.fields.stream()
              .filter(each -> each.name().equals(name))
              .findFirst()
              .orElseThrow();
      fields.add(field);
      names.add(name);
      types.add(field.jdbcType());
      if (column.group(1) != null) {
        cast.add(field);
      }
    }
    names.add("");
    types.add(Types.TIMESTAMP);
    List<Logged> rows =
        instance.rows.stream().filter(row -> row.lsn() >= from && row.lsn() <= to).toList();
    int failsAt = failure != null && rows.size() > rowsUntilFailure ? rowsUntilFailure : -1;
    Object[] error = {failure};
    if (failsAt >= 0) {
      failure = null;
    }
    if (!rows.isEmpty()) {
      afterNextRows.run();
      afterNextRows = () -> {};
    }
    scan(delay.nextInt(3));
    return new Result(
        names,
        types,
        new AbstractList<>() {
          // The script asks again for each column.
          private int last = -1;
          private Object[] row;

          @Override
          public Object[] get(int index) {
            if (index != last) {
              last = index;
              row = index == failsAt ? error : row(rows.get(index), fields, cast);
            }
            return row;
          }

          @Override
          public int size() {
            return rows.size();
          }
        });
  }

  /** Its mask says that nothing has changed, as the connector misreads that of a wide table. */
  private static Object[] row(Logged logged, List<Field> fields, List<Field> cast) {
    Change change = logged.changes().get(logged.index());
    List<Object> row =
        new ArrayList<>(
            List.of(
                bytes(logged.lsn()),
                bytes(logged.lsn() - BETWEEN_COMMITS + change.place()),
                change.operation(),
                new byte[4]));
    for (Field field : fields) {
      int place = placeOf(field, logged.fields());
      Object value = place < 0 ? null : change.values().get(place);
      row.add(cast.contains(field) ? value : field.throughDriver(value));
    }
    row.add(ScriptedSqlServer.COMMITTED);
    return row.toArray();
  }

  /** A column that was dropped is not the one that was added under its name. */
  private static int placeOf(Field field, List<Field> fields) {
    return fields.stream().map(Field::id).toList().indexOf(field.id());
  }

  private static Stream<Object[]> history(Instance instance, String column) {
    return instance.history.stream()
        .map(entry -> new Object[] {instance.name, column, entry[0], entry[1]});
  }

  private Result listing(Function<Instance, Object[]> row) {
    return Result.of(instances.stream().map(row));
  }

  private Instance named(String name) throws SQLException {
    return instances.stream()
        .filter(each -> each.name.equals(name))
        .findFirst()
        .orElseThrow(
            () -> new SQLException("Invalid object name '" + name + "_CT'.", "S0002", 208));
  }

  private static byte[] bytes(long csn) {
    return HexFormat.of().parseHex(Lsn.format(csn).replace(":", ""));
  }

  private static long number(Object lsn) {
    return CaptureInstances.csnOf((byte[]) lsn);
  }
}

package io.strait.node.connector.oracle.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.debezium.Script.Result;
import io.strait.node.connector.debezium.model.Alter;
import io.strait.node.connector.debezium.model.Server;
import io.strait.node.connector.debezium.model.Shape;
import io.strait.node.connector.debezium.model.Write;
import io.strait.node.connector.memory.Transaction;
import io.strait.node.connector.oracle.capture.ScriptedDictionary.Table;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import oracle.sql.NUMBER;

/**
 * Logs the model's steps as two instances of Oracle would. The rows of a statement with LOBs, and
 * of its undo, are in the order that Debezium's tests have recorded from real servers.
 */
final class ModelOracle implements Server {
  private static final int LONGEST_INLINE = 2000;

  private final ScriptedOracle server;
  private final Random random = new Random(Long.getLong("strait.model.seed", 1));
  private final Map<String, Table> tables = new HashMap<>();

  /** By table, each row's committed images. A row that is gone has an empty one. */
  private final Map<String, Map<Long, NavigableMap<Long, Map<String, String>>>> past =
      new HashMap<>();

  /** The rows that have had a key. */
  private final Map<List<String>, Set<Long>> holders = new HashMap<>();

  /** The columns whose value is only in the dictionary, for rows up to a number. */
  private final Map<String, Long> defaultsThrough = new HashMap<>();

  private final Map<ScriptedOracle.Transaction, Integer> open = new HashMap<>();

  private final LongSupplier oldestNeeded;
  private long lastRow;

  ModelOracle(ScriptedOracle server, LongSupplier oldestNeeded) {
    this.server = server;
    this.oldestNeeded = oldestNeeded;
    server.redo.open(2);
    server.script.on(
        "^select 0[^,]*(?:, 0\\)[^,]*)*, (.*) from \"SHOP\".\"(\\w+)\" as of scn \\? where (rowid)?",
        (sql, given) ->
            asOf(
                sql.group(2),
                sql.group(1),
                (Long) given.get(0),
                sql.group(3) != null,
                given.get(1).toString()));
  }

  @Override
  public Set<Alter.Kind> alterations() {
    return Set.of(Alter.Kind.values());
  }

  @Override
  public void create(Shape table) {
    tables.put(
        table.name(),
        server.create(
            "SHOP",
            table.name(),
            table.fields().stream().map(ModelOracle::declared).toArray(String[]::new)));
    past.put(table.name(), new HashMap<>());
  }

  private static String declared(Shape.Field field) {
    return field.name()
        + switch (field.type()) {
          case NUMBER -> " NUMBER(9,0)";
          case TEXT -> " VARCHAR2(40)";
          case LOB -> " CLOB";
        };
  }

  @Override
  public long alter(Alter statement) {
    Shape.Field field = statement.field();
    String name = statement.after().name();
    String sql =
        switch (statement.kind()) {
          case ADD_COLUMN ->
              "alter table @ add ("
                  + declared(field)
                  + (field.byDefault() == null
                      ? ""
                      : " default " + (field.type() == Shape.Type.TEXT ? "'7'" : "7") + " not null")
                  + ");";
          case DROP_COLUMN -> "alter table @ drop column " + field.name() + ";";
          case TRUNCATE -> "truncate table @;";
        };
    if (statement.kind() == Alter.Kind.ADD_COLUMN && field.byDefault() != null) {
      defaultsThrough.put(field.name(), lastRow);
    }
    synchronized (server.script) {
      ScriptedOracle.Transaction ddl = server.begin().on(tables.get(name), sql);
      long scn = server.redo.scn;
      long commit = ddl.commit();
      if (statement.kind() == Alter.Kind.TRUNCATE) {
        past.get(name).values().forEach(images -> images.put(commit, Map.of()));
      }
      return statement.kind() == Alter.Kind.TRUNCATE ? commit : scn;
    }
  }

  @Override
  public void disturb(Random dice, long needed) {
    synchronized (server.script) {
      if (dice.nextInt(3) == 0) {
        int code = List.of(310, 604, 1284, 1291, 1343, 3113, 4036).get(dice.nextInt(7));
        server.redo.failures.add(new SQLException("ORA-" + code, "72000", code));
      }
      if (!server.redo.isOpen(2)) {
        server.redo.open(2);
      } else if (!open.containsValue(2) && dice.nextBoolean()) {
        server.redo.close(2);
      }
      // A DBA deletes every log that INFO does not call needed.
      server.redo.purge(1, oldestNeeded.getAsLong());
      server.redo.purge(2, oldestNeeded.getAsLong());
    }
  }

  @Override
  public Transaction begin() {
    int thread = server.redo.isOpen(2) && random.nextInt(3) == 0 ? 2 : 1;
    server.clock = server.clock.plusSeconds(1);
    return new Logged(thread);
  }

  private final class Logged implements Transaction {
    private final int thread;
    private final ScriptedOracle.Transaction redo;
    private final List<Write> standing = new ArrayList<>();

    Logged(int thread) {
      this.thread = thread;
      redo = server.beginOn(thread);
      open.put(redo, thread);
    }

    @Override
    public void write(List<Write> statement) {
      for (Write write : statement) {
        lastRow = Math.max(lastRow, write.rowId());
        synchronized (server.script) {
          if (random.nextInt(25) == 0) {
            failFirst(write);
          }
          log(write, -1);
        }
        standing.add(write);
      }
    }

    /** As a statement that fails and is tried again. Since 19.13 its undo row can come first. */
    private void failFirst(Write write) {
      boolean changes =
          write.before() == null
              || write.after() == null
              || smallColumns(write).stream()
                  .anyMatch(
                      field ->
                          !Objects.equals(
                              write.before().get(field.name()), write.after().get(field.name())));
      boolean plain =
          write.table().fields().stream()
              .noneMatch(field -> field.type() == Shape.Type.LOB || field.byDefault() != null);
      if (changes
          && plain
          && standing.stream()
              .noneMatch(
                  each ->
                      each.rowId() == write.rowId()
                          && each.before() != null
                          && each.before().equals(each.after()))
          && random.nextBoolean()) {
        logUndo(write);
        log(write, server.redo.scn);
      } else {
        log(write, -1);
        logUndo(write);
      }
    }

    @Override
    public void undo(List<Write> undone) {
      standing.subList(standing.size() - undone.size(), standing.size()).clear();
      List<Write> order = new ArrayList<>(undone);
      for (int i = 1; i < order.size(); i++) {
        if (order.get(i).rowId() != order.get(i - 1).rowId() && random.nextInt(4) == 0) {
          Collections.swap(order, i - 1, i++);
        }
      }
      order.forEach(this::logUndo);
    }

    @Override
    public long commit() {
      synchronized (server.script) {
        long scn = redo.commit();
        open.remove(redo);
        for (Write write : standing) {
          String table = write.table().name();
          past.get(table)
              .computeIfAbsent(write.rowId(), any -> new TreeMap<>())
              .put(scn, write.after() == null ? Map.of() : write.after());
          if (write.after() != null) {
            holders
                .computeIfAbsent(
                    List.of(table, write.after().get(Shape.KEY)), any -> new HashSet<>())
                .add(write.rowId());
          }
        }
        return scn;
      }
    }

    @Override
    public void rollBack(List<Write> undone) {
      undo(undone);
      redo.rollBack();
      open.remove(redo);
    }

    private void log(Write write, long scn) {
      if (scn > 0) {
        redo.with(Map.of("SCN", scn));
      }
      List<Shape.Field> lobs =
          write.table().fields().stream()
              .filter(
                  field ->
                      field.type() == Shape.Type.LOB
                          && write.after() != null
                          && (write.before() == null || write.assigned().contains(field.name())))
              .toList();
      List<Shape.Field> inline =
          lobs.stream()
              .filter(
                  lob ->
                      write.after().get(lob.name()) == null
                          || write.after().get(lob.name()).length() < LONGEST_INLINE)
              .toList();
      List<Shape.Field> small = smallColumns(write);
      if (!lobs.isEmpty()) {
        redo.with(Map.of(ScriptedRedo.COMPLETE_AT, server.redo.scn + 2));
      }
      long row = lobs.isEmpty() ? write.rowId() : 0;
      if (write.before() == null) {
        List<Shape.Field> all = write.table().fields();
        emit(
            write,
            row,
            sql ->
                "insert into @("
                    + all.stream().map(sql::name).collect(joining(","))
                    + ") values ("
                    + all.stream()
                        .map(
                            field ->
                                field.type() == Shape.Type.LOB
                                    ? "EMPTY_CLOB()"
                                    : sql.value(field, write.after()))
                        .collect(joining(","))
                    + ");");
      } else if (write.after() == null) {
        emit(write, row, sql -> "delete from @" + sql.where(write.before()) + ";");
      } else if (!small.isEmpty()) {
        emit(
            write,
            row,
            sql -> "update @" + sql.set(small, write.after()) + sql.where(write.before()) + ";");
      }
      for (Shape.Field lob : lobs) {
        if (!inline.contains(lob)) {
          emit(
              write,
              0,
              sql ->
                  "DECLARE \n loc_c CLOB; \nBEGIN\n select "
                      + sql.name(lob)
                      + " into loc_c from @"
                      + sql.where(write.after())
                      + " for update;");
          emit(write, 0, sql -> " buf_c := 'a piece'; \n  dbms_lob.write(loc_c, 7, 1, buf_c);");
          if (random.nextInt(4) == 0) {
            server.redo.switchLog(thread);
          }
        }
      }
      if (!lobs.isEmpty()) {
        emit(
            write,
            write.rowId(),
            sql ->
                inline.isEmpty()
                    ? ""
                    : "update @" + sql.set(inline, write.after()) + sql.where(write.after()) + ";");
      }
      if (scn < 0 && random.nextInt(300) == 0) {
        server.redo.switchLog(thread);
      }
    }

    private void logUndo(Write write) {
      String where = " where ROWID = '" + ScriptedOracle.rowId(write.rowId()) + "';";
      List<Shape.Field> small = smallColumns(write);
      synchronized (server.script) {
        redo.undoing(write.rowId());
        if (write.before() == null) {
          emit(write, write.rowId(), sql -> "delete from @" + where);
        } else if (write.after() == null) {
          emit(
              write,
              write.rowId(),
              sql ->
                  "insert into @("
                      + sql.name(write.table().fields().get(0))
                      + ") values ("
                      + sql.value(write.table().fields().get(0), write.before())
                      + ");");
        } else {
          redo.with(Map.of("OPERATION_CODE", 3));
          emit(
              write,
              write.rowId(),
              sql -> small.isEmpty() ? "" : "update @" + sql.set(small, write.before()) + where);
        }
      }
    }

    private void emit(Write write, long row, Function<Parts, String> statement) {
      String table = "\"SHOP\".\"" + write.table().name() + "\"";
      redo.at(row)
          .with(
              Map.of(
                  ScriptedOracle.NUMBERED,
                  statement.apply(new Parts(write, true)).replace("@", table)))
          .verbatim(
              tables.get(write.table().name()),
              statement.apply(new Parts(write, false)).replace("@", table));
    }
  }

  private static List<Shape.Field> smallColumns(Write write) {
    return write.table().fields().stream()
        .filter(field -> field.type() != Shape.Type.LOB && write.assigned().contains(field.name()))
        .toList();
  }

  /** The parts of a statement, with names and literals or with numbers and stored bytes. */
  private final class Parts {
    private final Write write;
    private final boolean numbered;

    Parts(Write write, boolean numbered) {
      this.write = write;
      this.numbered = numbered;
    }

    String name(Shape.Field field) {
      return '"'
          + (numbered ? "COL " + (write.table().fields().indexOf(field) + 1) : field.name())
          + '"';
    }

    String value(Shape.Field field, Map<String, String> row) {
      String value = row.get(field.name());
      if (value == null) {
        return "NULL";
      } else if (!numbered) {
        return "'" + value.replace("'", "''") + "'";
      }
      return "HEXTORAW('"
          + HexFormat.of()
              .formatHex(
                  field.type() == Shape.Type.NUMBER
                      ? NUMBER.toBytes(Long.parseLong(value))
                      : value.getBytes(UTF_8))
          + "')";
    }

    String set(List<Shape.Field> fields, Map<String, String> row) {
      return fields.stream()
          .map(field -> name(field) + " = " + value(field, row))
          .collect(joining(", ", " set ", ""));
    }

    String where(Map<String, String> row) {
      return write.table().fields().stream()
          .filter(field -> field.type() != Shape.Type.LOB)
          .map(
              field ->
                  name(field)
                      + (row.get(field.name()) == null || isOnlyInDictionary(field, row)
                          ? " IS NULL"
                          : " = " + value(field, row)))
          .collect(joining(" and ", " where ", ""));
    }

    private boolean isOnlyInDictionary(Shape.Field field, Map<String, String> row) {
      return write.rowId() <= defaultsThrough.getOrDefault(field.name(), 0L)
          && row.get(field.name()).equals(field.byDefault())
          && past
              .get(write.table().name())
              .getOrDefault(write.rowId(), new TreeMap<>())
              .values()
              .stream()
              .allMatch(image -> "7".equals(image.getOrDefault(field.name(), "7")));
    }
  }

  private Result asOf(String table, String columns, long scn, boolean byRowId, String wanted) {
    Stream<Long> rows =
        byRowId
            ? past.get(table).keySet().stream()
                .filter(row -> ScriptedOracle.rowId(row).equals(wanted))
            : holders.getOrDefault(List.of(table, wanted), Set.of()).stream();
    List<String> names = List.of(columns.replace("\"", "").split(", "));
    return Result.of(
        rows.map(row -> past.get(table).get(row).floorEntry(scn))
            .filter(Objects::nonNull)
            .map(Map.Entry::getValue)
            .filter(image -> !image.isEmpty() && (byRowId || wanted.equals(image.get(Shape.KEY))))
            .limit(1)
            .map(
                image ->
                    Stream.concat(
                            Stream.of(0),
                            names.stream()
                                .map(
                                    name ->
                                        defaultsThrough.containsKey(name)
                                                && image.getOrDefault(name, "7").equals("7")
                                            ? new BigDecimal(7)
                                            : image.get(name)))
                        .toArray()));
  }
}

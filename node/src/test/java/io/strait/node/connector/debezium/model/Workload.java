package io.strait.node.connector.debezium.model;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.debezium.model.Shape.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A database under random, interleaved transactions. The same seed gives the same steps. */
final class Workload {
  /** A transaction's writes that stood at its commit, or a DDL statement. */
  record Commit(long csn, List<Write> writes, @Nullable Alter statement) {}

  private static final int MOST_OPEN = 4;
  private static final int KEYS = 40;

  /** The rows of a large statement, which are more than a connector's batch. */
  private static final int BULK = 1200;

  private static final List<String> WORDS =
      List.of("a", "'", "é", " and ", "NULL", ", ", "\"", "=");

  private static final class Open {
    final Server.Transaction logged;
    final List<Write> writes = new ArrayList<>();
    final Deque<Integer> savepoints = new ArrayDeque<>();
    final Set<String> touched = new HashSet<>();

    Open(Server.Transaction logged) {
      this.logged = logged;
    }
  }

  private final Random random;
  private final Server server;
  private final List<Shape> shapes = new ArrayList<>();

  /** With the writes of open transactions. */
  private final Tables tables = new Tables();

  private final Map<List<Object>, Long> rowIds = new HashMap<>();
  private final List<Open> open = new ArrayList<>();
  private final Queue<Commit> commits = new ArrayDeque<>();
  private int serial;

  Workload(Random random, Server server) {
    this.random = random;
    this.server = server;
    Field key = new Field(Shape.KEY, Shape.Type.NUMBER, null);
    Field quantity = new Field("QTY", Shape.Type.NUMBER, null);
    Field note = new Field("NOTE", Shape.Type.TEXT, null);
    Field body = new Field("BODY", Shape.Type.LOB, null);
    shapes.add(new Shape("ITEM", List.of(key, quantity, note)));
    shapes.add(new Shape("LINE", List.of(key, note, quantity)));
    shapes.add(new Shape("DOC", List.of(key, body, note)));
    shapes.add(
        new Shape("PAGE", List.of(key, quantity, body, new Field("DRAFT", Shape.Type.LOB, null))));
    shapes.forEach(server::create);
  }

  /** In commit order. Whoever checks them takes them out. */
  Queue<Commit> commits() {
    return commits;
  }

  /** Goes on until so many more transactions have committed. Others stay open. */
  void run(int transactions) {
    int goal = commits.size() + transactions;
    while (commits.size() < goal) {
      if (random.nextInt(150) == 0) {
        alter(random.nextInt(shapes.size()));
      } else if (open.isEmpty() || (open.size() < MOST_OPEN && random.nextInt(4) == 0)) {
        open.add(new Open(server.begin()));
      } else {
        // The oldest is seldom chosen, so that it spans many others.
        step(open.get(Math.max(random.nextInt(open.size()), random.nextInt(open.size()))));
      }
    }
  }

  void commitAll() {
    List.copyOf(open).forEach(this::commit);
  }

  private void step(Open transaction) {
    int dice = random.nextInt(100);
    if (dice < 58) {
      write(transaction, pick(shapes));
    } else if (dice < 70) {
      transaction.savepoints.push(transaction.writes.size());
    } else if (dice < 81) {
      if (!transaction.savepoints.isEmpty()) {
        transaction.logged.undo(undo(transaction, transaction.savepoints.pop()));
      }
    } else if (dice < 84) {
      transaction.logged.rollBack(undo(transaction, 0));
      open.remove(transaction);
    } else if (!transaction.touched.isEmpty()) {
      commit(transaction);
    }
  }

  private void commit(Open transaction) {
    commits.add(new Commit(transaction.logged.commit(), transaction.writes, null));
    open.remove(transaction);
  }

  private List<Write> undo(Open transaction, int savepoint) {
    List<Write> last = transaction.writes.subList(savepoint, transaction.writes.size());
    List<Write> undone = new ArrayList<>(last);
    last.clear();
    Collections.reverse(undone);
    undone.forEach(write -> apply(write.inverse()));
    return undone;
  }

  private void write(Open transaction, Shape table) {
    Set<Integer> locked = new HashSet<>();
    open.stream()
        .filter(other -> other != transaction)
        .flatMap(other -> other.writes.stream())
        .filter(write -> write.table().equals(table))
        .forEach(write -> locked.addAll(write.keys()));
    List<Write> statement = statement(table, key -> !locked.contains(key));
    if (!statement.isEmpty()) {
      statement.forEach(this::apply);
      transaction.writes.addAll(statement);
      transaction.touched.add(table.name());
      transaction.logged.write(statement);
    }
  }

  private List<Write> statement(Shape table, IntPredicate free) {
    Set<Integer> present = tables.of(table.name()).keySet();
    int first = 1 + random.nextInt(KEYS);
    IntStream keys = IntStream.rangeClosed(first, first + random.nextInt(3));
    int dice = random.nextInt(100);
    if (random.nextInt(600) == 0) {
      keys = IntStream.range(1000, 1000 + BULK);
      dice = present.contains(1000) ? 99 : 0;
    }
    keys = keys.filter(free);
    if (dice < 35) {
      return keys.filter(key -> !present.contains(key))
          .mapToObj(key -> insert(table, key))
          .toList();
    }
    List<Integer> found = keys.filter(present::contains).boxed().toList();
    if (dice < 70) {
      Set<String> assigned = someColumns(table);
      return found.stream().map(key -> update(table, key, key, assigned)).toList();
    } else if (dice < 82) {
      return shift(table, found, random.nextBoolean() ? 1 : 1 + random.nextInt(9), free);
    }
    return found.stream().map(key -> change(table, key, null, Set.of())).toList();
  }

  /** As {@code SET ID = ID + by}, where a row may get the key that another has just left. */
  private List<Write> shift(Shape table, List<Integer> keys, int by, IntPredicate free) {
    Set<String> assigned = random.nextBoolean() ? someColumns(table) : new LinkedHashSet<>();
    assigned.add(Shape.KEY);
    Set<Integer> left = new HashSet<>();
    List<Write> writes = new ArrayList<>();
    for (int i = keys.size() - 1; i >= 0; i--) {
      int to = keys.get(i) + by;
      if (to < KEYS + 3
          && free.test(to)
          && (left.contains(to) || !tables.of(table.name()).containsKey(to))) {
        writes.add(update(table, keys.get(i), to, assigned));
        left.add(keys.get(i));
      }
    }
    return writes;
  }

  private Write insert(Shape table, int key) {
    Map<String, @Nullable String> row = new LinkedHashMap<>();
    table.fields().forEach(field -> row.put(field.name(), value(field)));
    row.put(Shape.KEY, Integer.toString(key));
    return new Write(table, ++serial, null, row, Set.of());
  }

  private Write update(Shape table, int key, int newKey, Set<String> assigned) {
    Map<String, @Nullable String> row = new LinkedHashMap<>(tables.of(table.name()).get(key));
    for (Field field : table.fields()) {
      if (assigned.contains(field.name()) && random.nextInt(8) > 0) {
        row.put(field.name(), value(field));
      }
    }
    row.put(Shape.KEY, Integer.toString(newKey));
    return change(table, key, row, assigned);
  }

  private Write change(
      Shape table, int key, @Nullable Map<String, @Nullable String> after, Set<String> assigned) {
    long rowId = requireNonNull(rowIds.get(List.of(table.name(), key)));
    return new Write(table, rowId, tables.of(table.name()).get(key), after, assigned);
  }

  private Set<String> someColumns(Shape table) {
    List<Field> others = table.fields().subList(1, table.fields().size());
    return new LinkedHashSet<>(List.of(pick(others).name(), pick(others).name()));
  }

  private @Nullable String value(Field field) {
    if (!field.notNull() && random.nextInt(5) == 0) {
      return null;
    }
    return switch (field.type()) {
      case NUMBER -> Integer.toString(random.nextInt(2000) - 1000);
      case TEXT -> pick(WORDS) + pick(WORDS) + ++serial;
      case LOB -> (pick(WORDS) + ++serial).repeat(random.nextInt(12) == 0 ? 1500 : 2);
    };
  }

  private void apply(Write write) {
    tables.apply(write);
    if (write.after() != null) {
      rowIds.put(List.of(write.table().name(), Write.keyOf(write.after())), write.rowId());
    }
  }

  private void alter(int index) {
    Shape table = shapes.get(index);
    Alter.Kind kind = pick(List.of(Alter.Kind.values()));
    List<Field> fields = new ArrayList<>(table.fields());
    if (!server.alterations().contains(kind)
        || (kind == Alter.Kind.ADD_COLUMN && fields.size() > 6)
        || (kind == Alter.Kind.DROP_COLUMN && fields.size() < 4)) {
      return;
    }
    Field field = fields.get(0);
    if (kind == Alter.Kind.ADD_COLUMN) {
      Shape.Type type = pick(List.of(Shape.Type.values()));
      field =
          new Field(
              "C" + ++serial, type, type != Shape.Type.LOB && random.nextBoolean() ? "7" : null);
      fields.add(field);
    } else if (kind == Alter.Kind.DROP_COLUMN) {
      field = fields.remove(3 + random.nextInt(fields.size() - 3));
    }
    open.stream()
        .filter(each -> each.touched.contains(table.name()))
        .toList()
        .forEach(this::commit);
    Alter statement = new Alter(kind, table, new Shape(table.name(), List.copyOf(fields)), field);
    shapes.set(index, statement.after());
    tables.apply(statement);
    commits.add(new Commit(server.alter(statement), List.of(), statement));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

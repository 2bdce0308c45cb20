package io.strait.node.replication.cutover;

import io.strait.node.spi.cutover.Counter;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.spi.cutover.TableCopy;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the target hand out the numbers that the source would have. A counter that has been drawn
 * from is never set back, so doing this again changes nothing.
 */
final class Counters {
  /**
   * A counter of the source's, with the target's names.
   *
   * @param unchanged the uses that hold the source's own numbers
   */
  private record Wanted(
      Counter counter, TableName name, List<Counter.Use> uses, List<Counter.Use> unchanged) {}

  private final Copies copies;
  private final Map<TableName, List<TableCopy>> bySource;
  private final Set<TableName> targets;
  private final CutoverDatabase target;
  private final List<Wanted> wanted;
  private final List<Counter> present;
  private final List<Object> done = new ArrayList<>();
  private final Set<Counter.Use> newlyServed = new HashSet<>();

  /** Only reads. {@code tables} are those whose counters are carried. */
  Counters(Copies copies, List<TableCopy> tables, CutoverSource source, CutoverDatabase target) {
    bySource = tables.stream().collect(Collectors.groupingBy(TableCopy::source));
    targets = tables.stream().map(TableCopy::target).collect(Collectors.toSet());
    this.copies = copies;
    this.target = target;
    wanted = source.counters(bySource.keySet()).stream().map(this::onTarget).toList();
    present = target.counters(targets);
  }

  void carryOver(CutoverChanges changes) {
    for (Counter counter : present) {
      changes.attempt(
          counter,
          () -> {
            if (advance(counter)) {
              done.add(counter.sequence() == null ? counter.uses().get(0) : counter.sequence());
            }
          });
    }
    for (Wanted each : wanted) {
      changes.attempt(each.counter(), () -> complete(each, changes));
      nameLeftOut(each.counter(), changes);
    }
    // A new counter begins at the source's number, which another writer's rows may have passed.
    for (Counter counter : target.counters(targets)) {
      if (counter.uses().stream()
          .anyMatch(use -> newlyServed.contains(use) && !copies.isExact(use.table()))) {
        changes.attempt(counter, () -> advance(counter));
      }
    }
    if (!done.isEmpty()) {
      changes.note("Set " + Words.some(done, "counter") + ".");
    }
  }

  /** The columns that have a counter at the source and none on the target. */
  List<Counter.Use> lacking() {
    return wanted.stream()
        .flatMap(each -> each.unchanged().stream())
        .filter(use -> !isServed(use))
        .toList();
  }

  /** It also has to pass the values in each column that is no exact copy. True if it was moved. */
  private boolean advance(Counter counter) {
    boolean upwards = counter.range().step() > 0;
    List<Wanted> followed =
        wanted.stream()
            .filter(
                each ->
                    isCounterpart(counter, each) && upwards == (each.counter().range().step() > 0))
            .toList();
    boolean followsSource = !followed.isEmpty();
    // Writers that share a table often keep apart by odd and even numbers.
    BigInteger member = followsSource ? followed.get(0).counter().next() : counter.next();
    Stream<BigInteger> pastValues =
        counter.uses().stream()
            .filter(use -> use.plain() && !(followsSource && copies.isExact(use.table())))
            .flatMap(use -> target.furthest(use, upwards).stream())
            .map(value -> counter.range().beyond(value, member));
    Optional<BigInteger> moved =
        Stream.concat(followed.stream().map(each -> each.counter().next()), pastValues)
            .reduce(upwards ? BigInteger::max : BigInteger::min)
            .filter(
                next ->
                    counter.hasYetToPass(next)
                        || (followsSource
                            && !counter.drawn()
                            && !next.equals(counter.next())
                            && counter.range().holds(next)));
    moved.ifPresent(next -> target.restart(counter, next));
    return moved.isPresent();
  }

  /** Tables from another engine, and those that were made by following DDL, have no counters. */
  private void complete(Wanted each, CutoverChanges changes) {
    List<Counter.Use> bare = each.unchanged().stream().filter(use -> !isServed(use)).toList();
    List<Counter.Use> plain = bare.stream().filter(Counter.Use::plain).toList();
    List<Counter> counterparts = present.stream().filter(any -> isCounterpart(any, each)).toList();
    Optional<TableName> sequence =
        counterparts.stream().flatMap(any -> Stream.ofNullable(any.sequence())).findFirst();
    if (sequence.isPresent()) {
      plain.forEach(use -> target.attach(sequence.get(), use));
    } else if (!plain.isEmpty()
        || (counterparts.isEmpty() && (!bare.isEmpty() || each.counter().uses().isEmpty()))) {
      target.create(each.name(), each.counter(), plain);
      done.add(plain.size() == 1 ? plain.get(0) : each.name());
    }
    newlyServed.addAll(plain);
    bare.stream()
        .filter(use -> !use.plain())
        .forEach(
            use ->
                changes.note(
                    "Column "
                        + use
                        + " is not tied to "
                        + each.name()
                        + ": Strait copies no expression to it."));
  }

  private void nameLeftOut(Counter counter, CutoverChanges changes) {
    for (Counter.Use use : counter.uses()) {
      for (TableCopy copy : copiesOf(use)) {
        if (!copy.unchanged().contains(use.column())
            && onTarget(use, copy).filter(this::isServed).isEmpty()) {
          changes.note(
              "Left out the counter of %s, since that column does not reach %s unchanged."
                  .formatted(use, copy.target()));
        }
      }
    }
  }

  private List<TableCopy> copiesOf(Counter.Use use) {
    return bySource.getOrDefault(use.table(), List.of());
  }

  private boolean isServed(Counter.Use use) {
    return newlyServed.contains(use) || present.stream().anyMatch(any -> any.serves(use));
  }

  private Optional<Counter.Use> onTarget(Counter.Use use, TableCopy copy) {
    return copies
        .column(copy, use.column())
        .map(column -> new Counter.Use(copy.target(), column, use.plain()));
  }

  /** Within an expression a column can draw from several, which only their names tell apart. */
  private static boolean isCounterpart(Counter counter, Wanted each) {
    TableName sequence = counter.sequence();
    return (each.name().equals(sequence)
            && (each.counter().sequence() != null || counter.uses().isEmpty()))
        || each.uses().stream()
            .anyMatch(
                use ->
                    counter.serves(use)
                        && (use.plain()
                            || (sequence != null
                                && sequence.name().equalsIgnoreCase(each.name().name()))));
  }

  private Wanted onTarget(Counter counter) {
    Set<Counter.Use> uses = new LinkedHashSet<>();
    Set<Counter.Use> unchanged = new LinkedHashSet<>();
    for (Counter.Use use : counter.uses()) {
      for (TableCopy copy : copiesOf(use)) {
        onTarget(use, copy)
            .ifPresent(
                there -> {
                  uses.add(there);
                  if (copy.unchanged().contains(use.column())) {
                    unchanged.add(there);
                  }
                });
      }
    }
    return new Wanted(
        counter, target.stored(nameOf(counter)), List.copyOf(uses), List.copyOf(unchanged));
  }

  private TableName nameOf(Counter counter) {
    TableName sequence = counter.sequence();
    Optional<TableName> table =
        counter.uses().stream()
            .flatMap(use -> copiesOf(use).stream())
            .map(TableCopy::target)
            .findFirst();
    if (sequence == null) {
      return new TableName(
          table.orElseThrow().schema(),
          table.get().name() + "_" + counter.uses().get(0).column() + "_seq");
    }
    return new TableName(
        TableCopy.schemaFor(sequence.schema(), copies.all())
            .or(() -> table.map(TableName::schema))
            .orElseThrow(),
        sequence.name());
  }
}

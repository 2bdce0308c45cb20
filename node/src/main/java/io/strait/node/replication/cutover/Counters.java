package io.strait.node.replication.cutover;

import io.strait.node.spi.cutover.Counter;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes the target hand out the numbers that the source would have. A counter that has been drawn
 * from is never set back, so doing this again changes nothing.
 */
final class Counters {
  /** A counter of the source's, with the target's names. */
  private record Wanted(
      Counter counter, TableName name, List<Counter.Use> uses, List<Counter.Use> exact) {}

  private final Copies copies;
  private final CutoverDatabase target;
  private final List<Wanted> wanted;
  private final List<Counter> present;
  private final List<Object> done = new ArrayList<>();

  /** Only reads. */
  Counters(Copies copies, CutoverDatabase source, CutoverDatabase target) {
    this.copies = copies;
    this.target = target;
    wanted = source.counters(copies.sources()).stream().map(this::onTarget).toList();
    present = target.counters(copies.targets());
  }

  void carryOver(CutoverChanges changes) {
    for (Counter counter : present) {
      changes.attempt(counter, () -> advance(counter));
    }
    for (Wanted each : wanted) {
      changes.attempt(each.counter(), () -> complete(each, changes));
    }
    if (!done.isEmpty()) {
      changes.note("Set " + Words.some(done, "counter") + ".");
    }
  }

  /** It also has to pass the values in each of its columns that is no exact copy. */
  private void advance(Counter counter) {
    boolean upwards = counter.range().step() > 0;
    List<Wanted> followed =
        wanted.stream()
            .filter(
                each ->
                    isCounterpart(counter, each) && upwards == (each.counter().range().step() > 0))
            .toList();
    boolean followsSource = !followed.isEmpty();
    Stream<BigInteger> pastValues =
        counter.uses().stream()
            .filter(use -> use.plain() && !(followsSource && copies.isExact(use.table())))
            .flatMap(use -> target.furthest(use, upwards).stream())
            .map(counter.range()::after);
    Stream.concat(followed.stream().map(each -> each.counter().next()), pastValues)
        .reduce(upwards ? BigInteger::max : BigInteger::min)
        .filter(
            next ->
                counter.hasYetToPass(next)
                    || (followsSource
                        && !counter.drawn()
                        && !next.equals(counter.next())
                        && counter.range().holds(next)))
        .ifPresent(
            next -> {
              target.restart(counter, next);
              done.add(counter.sequence() == null ? counter.uses().get(0) : counter.sequence());
            });
  }

  /** Tables from another engine, and those that were made by following DDL, have no counters. */
  private void complete(Wanted each, CutoverChanges changes) {
    List<Counter.Use> bare =
        each.exact().stream()
            .filter(use -> present.stream().noneMatch(any -> any.serves(use)))
            .toList();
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
    Set<Counter.Use> exact = new LinkedHashSet<>();
    for (Counter.Use use : counter.uses()) {
      for (Copy copy : copies.of(use.table())) {
        copies
            .column(copy, use.column())
            .map(column -> new Counter.Use(copy.target(), column, use.plain()))
            .ifPresent(
                there -> {
                  uses.add(there);
                  if (copy.exact()) {
                    exact.add(there);
                  }
                });
      }
    }
    return new Wanted(
        counter, target.stored(nameOf(counter)), List.copyOf(uses), List.copyOf(exact));
  }

  private TableName nameOf(Counter counter) {
    TableName sequence = counter.sequence();
    Optional<TableName> table =
        counter.uses().stream()
            .flatMap(use -> copies.of(use.table()).stream())
            .map(Copy::target)
            .findFirst();
    if (sequence == null) {
      return new TableName(
          table.orElseThrow().schema(),
          table.get().name() + "_" + counter.uses().get(0).column() + "_seq");
    }
    return new TableName(
        copies.schemaFor(sequence.schema()).or(() -> table.map(TableName::schema)).orElseThrow(),
        sequence.name());
  }
}

package io.strait.node.replication.apply;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.replication.replicat.Committer;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.Target;
import io.strait.node.support.fault.Fault;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.Tally;
import io.strait.persistence.event.EventId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One seeded history, applied to a target both in order and as a replicat would. */
public final class Trial {
  /**
   * How applying ended.
   *
   * @param error empty if nothing stopped it
   */
  record Outcome(long committed, String error, Map<Layout, List<String>> rows) {}

  private final long seed;
  private final Random random;
  private final Target target;
  private final Function<Layout, List<String>> committedRows;
  private final Map<Layout, TableWriter> writers = new EnumMap<>(Layout.class);
  private final Map<Layout, List<List<String>>> initial = new EnumMap<>(Layout.class);
  private final List<Committer.Transaction> transactions = new ArrayList<>();
  private final History history;
  private long committed;

  /** The function gives a table's rows, each as {@link #line} writes it. */
  public Trial(long seed, Target target, Function<Layout, List<String>> committedRows) {
    this.seed = seed;
    this.target = target;
    this.committedRows = committedRows;
    random = new Random(new java.util.SplittableRandom(seed).nextLong());
    history = new History(random);
    TableDefinition.Encoding encoding =
        random.nextBoolean() ? TableDefinition.Encoding.TEXT : TableDefinition.Encoding.BINARY;
    for (Layout table : Layout.values()) {
      initial.put(table, history.rows(table));
      writers.put(table, target.open(table.definition(encoding), table.table(), null));
    }
    List<Layout> busy = new ArrayList<>(List.of(Layout.values()));
    Collections.shuffle(busy, random);
    busy = busy.subList(0, 1 + random.nextInt(2));
    for (int csn = 1, last = 1 + random.nextInt(8); csn <= last; csn++) {
      List<Step> steps =
          history.nextTransaction(busy).stream().map(change -> step(change, encoding)).toList();
      transactions.add(new Committer.Transaction(csn, 0, steps, checkpoint(csn)));
    }
  }

  public static Checkpoint checkpoint(long csn) {
    return new Checkpoint(
        "trail", 0, new EventId(csn, 7), Checkpoint.WHOLE_EVENT, "capture", csn, 0);
  }

  static String line(List<String> row) {
    return row.stream().map(value -> requireNonNullElse(value, "NULL")).collect(joining("|"));
  }

  public void assertBothPathsReachTheSourcesRows() {
    Outcome source =
        new Outcome(
            transactions.size(),
            "",
            sorted(table -> history.rows(table).stream().map(Trial::line).toList()));
    assertThat(run(this::inOrder)).as("in order, seed %d", seed).isEqualTo(source);
    assertThat(run(this::tuned)).as("tuned, seed %d", seed).isEqualTo(source);
  }

  /** Returns whether the drift stopped them. */
  public boolean assertBothPathsEndAlikeAfterDrift() {
    initial.forEach(this::drift);
    Outcome reference = run(this::inOrder);
    assertThat(run(this::tuned)).as("seed %d", seed).isEqualTo(reference);
    return !reference.error().isEmpty();
  }

  private void drift(Layout table, List<List<String>> rows) {
    String id = String.valueOf(random.nextInt(6));
    if (random.nextBoolean() && !rows.isEmpty()) {
      rows.remove(random.nextInt(rows.size()));
    } else if (table != Layout.INDEXLESS
        && rows.stream().noneMatch(row -> id.equals(row.get(Layout.ID)))) {
      // Without an index, nothing says which of two rows with one id a change is for.
      rows.add(List.of(id, "stray", "stray", "stray"));
    }
  }

  private Outcome run(Runnable path) {
    target.truncate(Stream.of(Layout.values()).map(Layout::table).toList());
    initial.forEach(
        (table, rows) -> writers.get(table).insert(rows.stream().map(Rows::text).toList()));
    target.commit(checkpoint(0), List.of());
    committed = 0;
    String error = "";
    try {
      path.run();
    } catch (Fault fault) {
      // H2 puts the number of a row, which differs from run to run, into a comment.
      error = fault.describe().replaceAll("/\\*.*?\\*/", "");
    }
    return new Outcome(committed, error, sorted(committedRows));
  }

  private void inOrder() {
    for (Committer.Transaction transaction : transactions) {
      try {
        ApplyPaths.ordered(target, transaction.steps());
      } catch (ApplyPaths.Stopped stopped) {
        target.rollback();
        throw stopped.asFault().at(Diversion.where(transaction.csn()));
      }
      target.commit(transaction.after(), List.of());
      committed = transaction.csn();
    }
  }

  private void tuned() {
    Committer committer =
        new Committer(
            target,
            new Committer.Listener() {
              @Override
              public List<TableState> learntBefore(Checkpoint checkpoint) {
                return List.of();
              }

              @Override
              public void committed(Committer.Transaction last, Tally applied) {
                committed = last.csn();
              }
            },
            discards -> {
              throw new AssertionError(discards);
            });
    for (int from = 0; from < transactions.size(); ) {
      if (random.nextInt(5) == 0) {
        inParts(committer, transactions.get(from++));
      } else {
        int to = Math.min(transactions.size(), from + 1 + random.nextInt(8));
        committer.apply(transactions.subList(from, to));
        from = to;
      }
    }
  }

  private void inParts(Committer committer, Committer.Transaction whole) {
    List<Step> steps = whole.steps();
    int half = random.nextInt(steps.size() + 1);
    committer.writePart(whole.csn(), steps.subList(0, half));
    committer.writePart(whole.csn(), steps.subList(half, steps.size()));
    committer.commitParts(whole);
  }

  private Step step(History.Change change, TableDefinition.Encoding encoding) {
    Layout table = change.table();
    return change.operation() == null
        ? new Step.Truncate(List.of(table.table()))
        : new Step.Change(
            writers.get(table),
            new Entry.RowChange(
                table.definition(encoding), change.operation(), change.before(), change.after()));
  }

  private static Map<Layout, List<String>> sorted(Function<Layout, List<String>> rows) {
    return Stream.of(Layout.values())
        .collect(
            Collectors.toMap(
                table -> table, table -> rows.apply(table).stream().sorted().toList()));
  }
}

package io.strait.node.replication.counts;

import static java.util.stream.Collectors.toSet;

import io.strait.config.api.Json;
import io.strait.node.support.run.Gauge;
import io.strait.node.support.run.Progress;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import io.strait.persistence.store.CaptureStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a replicat's counts exact through a crash, with no write for an ordinary commit.
 *
 * <p>Invariant: the counts of every commit can be had again. Either they are what the trail has,
 * with each table under its stored counterpart, or they were stored in the journal before the
 * commit. The counterparts are only guesses, which every commit checks: a wrong one costs a write,
 * and never a count.
 */
public final class AppliedCounts {
  private static final String OUTPUT = "target";
  private static final String COMMIT = "applied commit";
  private static final String TABLE = "applied table ";
  private static final String BOTH = "applied ";
  private static final long BETWEEN_PRUNINGS = Duration.ofMinutes(1).toNanos();

  private record Count(TableName table, Tally.Kind kind, long count) {}

  /** Stored under the commit number that it reaches. */
  private record Commit(long from, long transactions, List<Count> counts) {}

  private record Counterpart(TableName source, @Nullable TableName target) {}

  private final Gauge gauge;
  private final @Nullable Recount recount;
  private final Map<TableName, TableName> counterparts = new HashMap<>();

  /** What the trail has had since the last commit. */
  private Tally met = new Tally();

  private long lastMet = -1;
  private long lastTransaction = -1;
  private long committed;

  /** False until a commit has covered all that was met, and while a stored one may have failed. */
  private boolean isInStep;

  private boolean nextInStep;
  private long prunedAt;
  private long prunable;

  /** With no recount, a crash loses the last counts. */
  public AppliedCounts(Gauge gauge, @Nullable Recount recount) {
    this.gauge = gauge;
    this.recount = recount;
  }

  /** Counts what earlier runs have committed and not counted. */
  public void resume(String trail, Progress checkpoint) {
    committed = checkpoint.csn();
    if (recount == null) {
      return;
    }
    prunedAt = recount.run().time().nanos();
    recount.memory().replaceFrom(BOTH, committed + 1, List.of());
    long from =
        gauge
            .counted(OUTPUT)
            .filter(mark -> mark.placement() == checkpoint.placement())
            .map(Progress::csn)
            .orElse(0L);
    Deque<CaptureStore.Version> guesses = new ArrayDeque<>();
    NavigableMap<Long, Commit> stored = new TreeMap<>();
    for (CaptureStore.Version version : recount.memory().all()) {
      if (version.subject().equals(COMMIT)) {
        stored.put(version.csn(), Json.read(version.body(), Commit.class));
      } else if (version.subject().startsWith(TABLE)) {
        guesses.add(version);
      }
    }
    Tally missed = new Tally();
    Set<Long> taken = new HashSet<>();
    recount.since(
        OUTPUT,
        trail,
        checkpoint,
        entry -> entry,
        (csn, transaction) -> {
          adopt(guesses, csn);
          Map.Entry<Long, Commit> commit = stored.higherEntry(csn);
          if (commit == null || commit.getValue().from() > csn) {
            Tally applied = underCounterparts(transaction);
            applied.addTransactions(applied.changes() > 0 ? 1 : 0);
            missed.add(applied);
          } else if (commit.getKey() > from && taken.add(commit.getKey())) {
            missed.addTransactions(commit.getValue().transactions());
            commit
                .getValue()
                .counts()
                .forEach(count -> missed.add(count.table(), count.kind(), count.count()));
          }
        });
    adopt(guesses, Long.MAX_VALUE);
    published(missed, checkpoint);
  }

  /** For each entry of a transaction, whatever becomes of it. */
  public void met(Entry entry, long csn) {
    lastMet = csn;
    if (entry instanceof Entry.Commit) {
      return;
    }
    met.count(entry);
    if (csn != lastTransaction
        && entry instanceof Entry.RowChange change
        && counterparts.containsKey(change.table().name())) {
      lastTransaction = csn;
      met.addTransactions(1);
    }
  }

  /** Just before the commit of all transactions below this commit number. */
  public void committing(long csn, Tally applied) {
    boolean coversAll = csn > lastMet;
    boolean isOrdinary =
        isInStep
            && coversAll
            && met.transactions() == applied.transactions()
            && countsOf(underCounterparts(met)).equals(countsOf(applied));
    if (recount != null && !isOrdinary && csn > committed) {
      List<CaptureStore.Version> versions = new ArrayList<>(coversAll ? guess(applied) : List.of());
      versions.add(
          new CaptureStore.Version(
              COMMIT,
              csn,
              Json.write(
                  new Commit(committed, applied.transactions(), List.copyOf(countsOf(applied))))));
      recount.memory().replaceFrom(COMMIT, committed + 1, versions);
    }
    // A commit that moves no checkpoint stores nothing, so the next has to.
    nextInStep = coversAll && (isOrdinary || csn > committed);
    isInStep = false;
    met = new Tally();
  }

  public void committed(long csn) {
    isInStep = nextInStep;
    committed = csn;
  }

  /** The counts have become durable, up to this checkpoint. */
  public void published(Tally applied, Progress checkpoint) {
    gauge.countThrough(OUTPUT, checkpoint, () -> gauge.count(applied));
    if (recount != null && recount.run().time().nanos() - prunedAt > BETWEEN_PRUNINGS) {
      // What was published a minute ago has long been stored.
      recount.memory().prune(prunable);
      prunable = checkpoint.csn();
      prunedAt = recount.run().time().nanos();
    }
  }

  private void adopt(Deque<CaptureStore.Version> guesses, long through) {
    while (!guesses.isEmpty() && guesses.getFirst().csn() <= through) {
      Counterpart guess = Json.read(guesses.removeFirst().body(), Counterpart.class);
      counterparts.compute(guess.source(), (same, earlier) -> guess.target());
    }
  }

  /** Pairs tables that have the same counts, and among those the ones with the same name first. */
  private List<CaptureStore.Version> guess(Tally applied) {
    Map<List<Long>, List<TableName>> targets =
        applied.tables().stream().collect(Collectors.groupingBy(table -> countsOf(applied, table)));
    Map<TableName, TableName> pairs = new HashMap<>();
    List<BiPredicate<TableName, TableName>> likenesses =
        List.of(
            (source, target) -> target.equals(counterparts.get(source)),
            (source, target) -> source.name().equalsIgnoreCase(target.name()),
            (source, target) -> true);
    for (BiPredicate<TableName, TableName> alike : likenesses) {
      for (TableName source : met.tables()) {
        List<TableName> left =
            pairs.containsKey(source)
                ? List.of()
                : targets.getOrDefault(countsOf(met, source), List.of());
        left.stream()
            .filter(target -> alike.test(source, target))
            .findFirst()
            .ifPresent(
                target -> {
                  pairs.put(source, target);
                  left.remove(target);
                });
      }
    }
    List<CaptureStore.Version> changed =
        met.tables().stream()
            .filter(source -> !Objects.equals(pairs.get(source), counterparts.get(source)))
            .map(
                source ->
                    new CaptureStore.Version(
                        TABLE + source,
                        committed,
                        Json.write(new Counterpart(source, pairs.get(source)))))
            .toList();
    adopt(new ArrayDeque<>(changed), committed);
    return changed;
  }

  private Tally underCounterparts(Tally read) {
    Tally applied = new Tally();
    for (Count count : countsOf(read)) {
      TableName target = counterparts.get(count.table());
      if (target != null) {
        applied.add(target, count.kind(), count.count());
      }
    }
    return applied;
  }

  private static Set<Count> countsOf(Tally tally) {
    return tally.tables().stream()
        .flatMap(
            table ->
                Stream.of(Tally.Kind.values())
                    .filter(kind -> tally.get(table, kind) != 0)
                    .map(kind -> new Count(table, kind, tally.get(table, kind))))
        .collect(toSet());
  }

  private static List<Long> countsOf(Tally tally, TableName table) {
    return Stream.of(Tally.Kind.values()).map(kind -> tally.get(table, kind)).toList();
  }
}

package io.strait.node.replication.verify;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.Verification;
import io.strait.config.names.TablePattern;
import io.strait.node.replication.extract.TableIndex;
import io.strait.node.replication.transform.Destination;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * VERIFY: compares a replicat's target with its source while both change, and pauses neither. What
 * it repairs, it compares again.
 */
public final class Verifier {
  private static final int MOST_ROUNDS = 4;
  private static final int MOST_LISTED = 100;
  private static final int MOST_LISTED_IN_ALL = 2000;

  private final Replication replication;
  private final List<TablePattern> patterns;
  private final boolean repairs;
  private final Consumer<String> progress;
  private final Map<TableName, Verification.Table> results = new TreeMap<>();
  private final Set<TableName> again = new HashSet<>();
  private final TwoWay twoWay = new TwoWay();

  /** By table, the differences that the last round tried to repair, and how many it wrote. */
  private final Map<TableName, Attempt> attempts = new HashMap<>();

  private record Attempt(List<Long> fingerprints, long written) {
    /** How many of the writes left their row as it was. */
    long inVain(List<Difference> left) {
      Set<Long> tried = Set.copyOf(fingerprints);
      long still = left.stream().map(Difference::fingerprint).filter(tried::contains).count();
      return Math.max(0, written - Math.max(0, fingerprints.size() - still));
    }
  }

  /** By table, what a comparison that broke off had repaired. */
  private final Map<TableName, Long> repairedEarlier = new HashMap<>();

  private final Set<TablePattern> matched = new HashSet<>();
  private final TableIndex mapped = new TableIndex();
  private long position;
  private Set<TableName> comparedEarlier = Set.of();
  private boolean needsSnapshots = true;

  /**
   * The patterns name tables of either end; none means all. {@code progress} may throw to end it.
   */
  public Verifier(
      Replication replication,
      List<TablePattern> patterns,
      boolean repairs,
      Consumer<String> progress) {
    this.replication = replication;
    this.patterns = patterns;
    this.repairs = repairs;
    this.progress = progress;
  }

  /**
   * Leaves out source tables that have been compared before. With {@code all}, no captured table is
   * left.
   */
  public Verifier besides(Set<TableName> tables, boolean all) {
    comparedEarlier = tables;
    needsSnapshots = !all;
    return this;
  }

  /** Another try after this one has broken off, which goes on counting the repaired rows. */
  public Verifier anew() {
    Verifier next =
        new Verifier(replication, patterns, repairs, progress)
            .besides(comparedEarlier, !needsSnapshots);
    next.repairedEarlier.putAll(repairedEarlier);
    results.forEach((table, result) -> next.repairedEarlier.put(table, result.repaired()));
    return next;
  }

  public Verification run() throws InterruptedException {
    boolean running = replication.isRunning();
    if (repairs && !running) {
      throw new InputException(
          "REPAIR needs changes to flow, as the target may only be behind; START the processes, with HANDLECOLLISIONS if drift has stopped the replicat, or use RELOAD");
    }
    if (running) {
      progress.accept("Waiting for the replicat to catch up.");
      replication.catchUp();
    } else {
      replication.requireNamedTables();
    }
    try (TargetSessions target = replication.openTargetToAsk()) {
      for (int round = 1; round == 1 || (!again.isEmpty() && round <= MOST_ROUNDS); round++) {
        compare(
            target.applying(), running, round == 1 ? null : Set.copyOf(again), round < MOST_ROUNDS);
      }
    }
    for (TablePattern pattern : patterns) {
      if (!matched.contains(pattern)) {
        throw new InputException(
            "the replicat maps no captured table that matches "
                + pattern
                + "; "
                + mapped
                    .nearest(pattern, any -> true)
                    .map(near -> "did you mean " + near + "?")
                    .orElse("STATS lists its tables"));
      }
    }
    if (results.isEmpty() && comparedEarlier.isEmpty()) {
      throw new InputException("the replicat maps no captured table; check its MAP statements");
    }
    return summary(running);
  }

  private void compare(
      Target target, boolean running, @Nullable Set<TableName> only, boolean mayRepair)
      throws InterruptedException {
    again.clear();
    twoWay.drain(replication, target);
    BiPredicate<TableDefinition, Destination> named =
        (table, to) -> only == null ? isNamed(table, to) : only.contains(to.target());
    Map<TableName, String> uncaptured = Uncaptured.byTarget(replication, target, patterns, named);
    uncaptured.forEach(
        (table, remark) -> record(table, Round.Outcome.notCompared(List.of(remark), true), null));
    if (!needsSnapshots) {
      return;
    }
    progress.accept(
        "Taking a snapshot of each end. This may wait for the source's open transactions.");
    // Claimed before the snapshots, so that no other REPAIR can commit what they have not seen.
    try (TargetSessions repairing = repairs && mayRepair ? replication.openTargetToRepair() : null;
        Round round = new Round(replication, target, running, named)) {
      position = round.position();
      int done = 0;
      for (Pairing pairing : round.pairings()) {
        if (uncaptured.containsKey(pairing.name())) {
          continue;
        }
        String which =
            "Comparing "
                + pairing.name()
                + " ("
                + ++done
                + " of "
                + round.pairings().size()
                + "): ";
        AtomicLong read = new AtomicLong();
        Round.Outcome outcome =
            round.compare(
                pairing,
                rows ->
                    progress.accept(which + Words.count(read.addAndGet(rows), "row") + " read."));
        if (repairing != null
            && !outcome.differences().isEmpty()
            && round.isOutdated(pairing.name())) {
          outcome =
              Round.Outcome.notCompared(List.of("It was reloaded while it was compared."), true);
        }
        Optional<String> otherSite = round.otherSiteAt(pairing.name());
        if (otherSite.isPresent()) {
          record(pairing.name(), twoWay.judge(pairing.name(), outcome, otherSite.get()), null);
        } else {
          record(pairing.name(), outcome, repairing == null ? null : repairing.loading());
        }
      }
    }
  }

  private boolean isNamed(TableDefinition table, Destination to) {
    List<TableName> names =
        Stream.concat(table.lineage().stream(), Stream.of(to.target())).toList();
    List<TablePattern> naming =
        patterns.stream().filter(pattern -> Selection.matches(pattern, names)).toList();
    mapped.addAll(names);
    matched.addAll(naming);
    return (patterns.isEmpty() || !naming.isEmpty()) && !comparedEarlier.contains(table.name());
  }

  private void record(TableName table, Round.Outcome outcome, @Nullable LoadTarget repairing) {
    Layout layout = outcome.layout();
    List<Difference> differences = outcome.differences();
    List<String> remarks = new ArrayList<>(outcome.remarks());
    Verification.Table earlier = results.remove(table);
    long repaired = earlier == null ? repairedEarlier.getOrDefault(table, 0L) : earlier.repaired();
    Attempt last = attempts.remove(table);
    repaired -= last == null ? 0 : last.inVain(differences);
    boolean fixes = repairing != null && layout != null && !differences.isEmpty();
    if (fixes) {
      progress.accept("Repairing " + Words.count(differences.size(), "row") + " of " + table + ".");
      long written =
          repair(requireNonNull(repairing), table, requireNonNull(layout), differences, remarks);
      repaired += written;
      attempts.put(
          table, new Attempt(differences.stream().map(Difference::fingerprint).toList(), written));
    } else if (earlier != null && !differences.isEmpty()) {
      earlier.remarks().stream().filter(remark -> !remarks.contains(remark)).forEach(remarks::add);
    }
    if (layout != null) {
      remarkOnFormulas(layout, differences)
          .filter(remark -> !remarks.contains(remark))
          .ifPresent(remarks::add);
    }
    if (fixes || outcome.passing()) {
      again.add(table);
    }
    int room =
        MOST_LISTED_IN_ALL - results.values().stream().mapToInt(each -> each.listed().size()).sum();
    List<Verification.Row> listed =
        layout == null
            ? List.of()
            : differences.stream()
                .limit(Math.min(room, MOST_LISTED))
                .map(each -> each.describe(layout))
                .toList();
    results.put(
        table,
        new Verification.Table(
            table.toString(),
            layout != null,
            outcome.rows(),
            count(differences, "missing"),
            count(differences, "extra"),
            count(differences, "different"),
            repaired,
            listed,
            remarks));
  }

  private static Optional<String> remarkOnFormulas(Layout layout, List<Difference> differences) {
    List<String> columns =
        differences.stream()
            .flatMap(each -> each.generatedThatDiffer(layout))
            .distinct()
            .map(TableName::readable)
            .toList();
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "If the target generates "
                + Words.some(columns, "column")
                + ", and REPAIR leaves a difference, give it the source's formula there.");
  }

  private static long repair(
      LoadTarget target,
      TableName table,
      Layout layout,
      List<Difference> differences,
      List<String> remarks) {
    try {
      Repair repair = new Repair(target, table, layout);
      long fixed = repair.fix(differences);
      remarks.addAll(repair.remarks());
      return fixed;
    } catch (Fault fault) {
      if (fault.needsOperator()) {
        throw fault;
      }
      target.rollback();
      return 0; // a deadlock with the replicat, say: the next round sees what is left
    }
  }

  private Verification summary(boolean running) {
    long differences = results.values().stream().mapToLong(Verification.Table::differences).sum();
    long compared = results.values().stream().filter(Verification.Table::compared).count();
    List<String> skipped =
        results.values().stream()
            .filter(table -> !table.compared())
            .map(Verification.Table::table)
            .toList();
    boolean equal = differences == 0 && skipped.isEmpty() && again.isEmpty();
    String summary =
        equal && results.isEmpty()
            ? "Every change has been applied."
            : (equal ? "No difference" : Words.count(differences, "difference"))
                + " in "
                + Words.count(compared, "table")
                + ", as of source position "
                + Position.format(position)
                + "."
                + (skipped.isEmpty() ? "" : " Not compared: " + Words.some(skipped, "table") + ".")
                + (differences > 0 && !running
                    ? " Changes do not flow, so the target may only be behind."
                    : "");
    return new Verification(
        null,
        summary,
        equal,
        List.copyOf(results.values()),
        Unreplicated.tablesOf(replication, patterns));
  }

  private static long count(List<Difference> differences, String kind) {
    return differences.stream().filter(each -> each.kind().equals(kind)).count();
  }
}

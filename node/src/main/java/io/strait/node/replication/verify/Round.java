package io.strait.node.replication.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.config.names.TablePattern;
import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.support.threads.Threads;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.trail.TrailBreak;
import io.strait.persistence.trail.TrailReader;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One comparison of some tables, in one snapshot of each end. */
final class Round implements AutoCloseable {
  /** More than can be held, or sensibly fixed one by one. */
  static final int MOST_DIFFERENCES = 100_000;

  private static final long MOST_HELD_BYTES = 64 << 20;

  /**
   * What was found in one table.
   *
   * @param layout null if it was not compared
   * @param passing whether that is only for now, as when it was altered meanwhile
   * @param complete whether these are all of its differences
   */
  record Outcome(
      @Nullable Layout layout,
      long rows,
      List<Difference> differences,
      List<String> remarks,
      boolean passing,
      boolean complete) {
    static Outcome notCompared(List<String> remarks, boolean passing) {
      return new Outcome(null, 0, List.of(), remarks, passing, false);
    }

    Outcome with(List<Difference> others, List<String> moreRemarks) {
      return new Outcome(
          layout,
          rows,
          others,
          Stream.concat(remarks.stream(), moreRemarks.stream()).toList(),
          passing,
          complete);
    }
  }

  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private final Replication replication;
  private final Target target;
  private final ExecutorService beside =
      Executors.newSingleThreadExecutor(Threads.daemons("verify-target"));
  private final long seed = new SecureRandom().nextLong();
  private final List<Pairing> pairings;
  private final Snapshot ofTarget;
  private final Snapshot.Reader sourceReader;
  private final Snapshot.Reader targetReader;
  private final Window window;
  private final long position;
  private final SourceView.Departures departures;
  private final Ownership ownership;
  private final LoadPositions loads;

  /** By its name in the replicat's terms, each table as the target's catalog spells it. */
  private final Map<TableName, TableName> stored = new HashMap<>();

  /** If changes were {@code running} and have stopped, it fails: a backlog must not be repaired. */
  Round(
      Replication replication,
      Target target,
      boolean running,
      BiPredicate<TableDefinition, Destination> named)
      throws InterruptedException {
    this.replication = replication;
    this.target = target;
    try {
      SourceView source = kept(replication.openSource());

      departures = source.departures();
      long firstEvent = replication.appliedEvent();
      Set<Long> captured =
          source.captured(replication.capture()).stream()
              .map(TableDefinition::sourceId)
              .collect(toSet());
      LoadPositions earlier = new LoadPositions(target, replication.capture());
      Snapshot ofSource = kept(source.snapshot(replication.capture(), captured));
      position = ofSource.position();
      if (running) {
        replication.catchUp();
      }
      pairings = pair(ofSource, named);
      pairings.forEach(each -> stored.put(each.name(), target.names().stored(each.name())));
      List<TablePattern> names = stored.values().stream().map(Selection::exactly).toList();
      ofTarget = kept(kept(replication.openTargetToRead()).view(new Selection(names, List.of())));
      loads = earlier.unchangedIn(new LoadPositions(target, replication.capture()));
      ownership = replication.ownership(target);
      window = running ? window(firstEvent) : new Window();
      sourceReader = kept(ofSource.openReader());
      targetReader = kept(ofTarget.openReader());
    } catch (RuntimeException | InterruptedException e) {
      close();
      throw e;
    }
  }

  long position() {
    return position;
  }

  /** Whether the table has been loaded again since the snapshots, or is being. */
  boolean isOutdated(TableName table) {
    return !loads.unchangedIn(new LoadPositions(target, replication.capture())).leaveAlone(table);
  }

  Optional<String> otherSiteAt(TableName table) {
    return ownership.otherSiteAt(table);
  }

  List<Pairing> pairings() {
    return pairings;
  }

  Outcome compare(Pairing pairing, LongConsumer rowsRead) throws InterruptedException {
    List<Snapshot.Table> parts =
        ofTarget.tables().stream()
            .filter(table -> table.definition().lineage().contains(stored.get(pairing.name())))
            .toList();
    if (parts.isEmpty()) {
      return Outcome.notCompared(List.of("The target has no such table."), true);
    }
    if (!pairing.mappedSources().stream()
        .allMatch(mappedSource -> window.explains(mappedSource.sourceId()))) {
      return Outcome.notCompared(
          List.of("It was altered, truncated or changed in bulk between the two snapshots."), true);
    }
    if (!loads.leaveAlone(pairing.name())) {
      return Outcome.notCompared(List.of("It is being loaded, or waits to be."), true);
    }
    List<String> lacking = pairing.columnsLackingIn(parts.get(0).definition());
    if (!lacking.isEmpty()) {
      return Outcome.notCompared(
          List.of("The target lacks " + Words.some(lacking, "column") + "."), true);
    }
    Layout layout = pairing.layout(parts.get(0).definition(), departures).orElse(null);
    if (layout == null) {
      return Outcome.notCompared(pairing.remarks(), false);
    }
    boolean raw =
        pairing.hasSameBytes(layout, parts.stream().map(Snapshot.Table::definition).toList());
    RangeComparer descent =
        new RangeComparer(
            sourceSide(pairing.mappedSources(), layout, raw, rowsRead),
            new Side(
                Side.Reading.through(targetReader),
                parts.stream()
                    .map(table -> new Side.Part(table, table.definition(), row -> row))
                    .toList(),
                layout,
                raw,
                seed,
                rows -> rowsRead.accept(0)),
            beside);
    try {
      return descend(descent, pairing, layout);
    } catch (Fault fault) {
      if (fault.code() != Code.SOURCE_TABLE_BUSY) {
        throw fault;
      }
      return Outcome.notCompared(
          List.of("It was rewritten or altered while it was compared."), true);
    }
  }

  private SourceSide sourceSide(
      List<MappedSource> sources, Layout layout, boolean raw, LongConsumer rowsRead) {
    if (sourceReader instanceof ComparingReader distant) {
      List<Comparison.Part> parts =
          sources.stream().flatMap(source -> source.forOtherSite().stream()).toList();
      if (parts.size() == sources.size()) {
        return new DistantSide(
            distant, new Comparison(parts, layout, raw, seed), sources, rowsRead);
      }
    }
    return new Side(
        Side.Reading.through(sourceReader),
        sources.stream().map(MappedSource::part).toList(),
        layout,
        raw,
        seed,
        rowsRead);
  }

  private Outcome descend(RangeComparer descent, Pairing pairing, Layout layout)
      throws InterruptedException {
    ExtraRows extra =
        new ExtraRows(
            pairing.mappedSources().stream().map(each -> each.standingIn(ownership)).toList());
    List<Difference> differences = new ArrayList<>();
    AtomicLong ofOthers = new AtomicLong();
    AtomicLong held = new AtomicLong();
    boolean complete =
        descent.run(
            (source, found) -> {
              for (Difference each :
                  new Reconciliation(layout, source, found)
                      .differences(pairing.moves(window, layout))) {
                if (each.expected() == null
                    && !extra.areDifferences(requireNonNull(each.found()))) {
                  ofOthers.incrementAndGet();
                } else {
                  differences.add(each);
                  held.addAndGet(each.bytes());
                }
              }
              return differences.size() < MOST_DIFFERENCES && held.get() < MOST_HELD_BYTES;
            });
    List<String> unmappable = MappedSource.failuresOf(pairing.mappedSources());
    if (!unmappable.isEmpty()) {
      return Outcome.notCompared(unmappable, true);
    }
    if (!differences.isEmpty()
        && pairing.mappedSources().stream()
            .anyMatch(mappedSource -> window.hasCascadeInto(mappedSource.name()))) {
      return Outcome.notCompared(
          List.of(
              "A cascade, which the source does not log, changed it between the two snapshots."),
          true);
    }
    // A pipeline's table began empty, so rows that no known writer explains are in doubt.
    if (ofOthers.get() > 0
        && differences.isEmpty()
        && ownership.pipeline()
        && otherSiteAt(pairing.name()).isEmpty()
        && pairing.mappedSources().stream().noneMatch(each -> each.hasRivalsIn(ownership))) {
      return Outcome.notCompared(
          List.of(
              "It has "
                  + Words.count(ofOthers.get(), "row")
                  + " that its filter does not give, which REPAIR and RELOAD leave alone. If they came before the filter did, delete them on the target."),
          false);
    }
    List<String> remarks = new ArrayList<>(pairing.remarks());
    if (ofOthers.get() > 0) {
      remarks.add(extra.remark(ofOthers.get()));
    }
    if (!complete) {
      remarks.add(
          "The comparison stopped at this many differences. RELOAD fixes the table quicker.");
    }
    return new Outcome(layout, descent.sourceRows(), differences, remarks, false, complete);
  }

  /** A target is taken with all that feeds it, if any of that is named. */
  private List<Pairing> pair(Snapshot ofSource, BiPredicate<TableDefinition, Destination> named) {
    Upstream.Passage passage = replication.upstream().open();
    TableMap map = replication.map();
    TargetNames names = target.names();
    Map<TableName, List<MappedSource>> mappedSources = new TreeMap<>();
    Set<TableName> chosen = new HashSet<>();
    for (Snapshot.Table table : ofSource.tables()) {
      passage
          .outputOf(table.definition())
          .ifPresent(
              arriving -> {
                for (Destination to : map.destinations(arriving.lineage(), names)) {
                  mappedSources
                      .computeIfAbsent(to.target(), any -> new ArrayList<>())
                      .add(
                          new MappedSource(
                              table,
                              passage,
                              arriving,
                              to,
                              () -> target.describe(to.target()).orElseThrow(),
                              map.process()));
                  if (named.test(arriving, to)) {
                    chosen.add(to.target());
                  }
                }
              });
    }
    mappedSources.keySet().retainAll(chosen);
    return mappedSources.entrySet().stream()
        .map(each -> new Pairing(each.getKey(), each.getValue()))
        .toList();
  }

  private Window window(long firstEvent) throws InterruptedException {
    long lastEvent = replication.eventNotYetPassed();
    Set<Long> tables =
        pairings.stream()
            .flatMap(each -> each.mappedSources().stream())
            .map(MappedSource::sourceId)
            .collect(toSet());
    try (TrailReader reader = replication.openTrail()) {
      return new Window(reader, firstEvent, lastEvent, position, tables);
    } catch (TrailBreak purged) {
      throw new Fault(
          Code.PLAN_OUTDATED, "The trail was purged while the snapshots were taken.", "Try again.");
    }
  }

  private <T extends AutoCloseable> T kept(T resource) {
    open.push(resource);
    return resource;
  }

  @Override
  public void close() {
    beside.shutdownNow();
    for (AutoCloseable resource : open) {
      try {
        resource.close();
      } catch (Exception e) {
        LoggerFactory.getLogger(Round.class).debug("Could not close a session", e);
      }
    }
  }
}

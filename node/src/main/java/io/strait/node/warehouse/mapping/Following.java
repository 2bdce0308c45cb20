package io.strait.node.warehouse.mapping;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.node.spi.warehouse.Triggers;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.warehouse.mapping.query.Reach;
import io.strait.persistence.store.RunStore.Counts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * FOLLOW under one plan, for as long as the tables keep their definitions.
 *
 * <p>Invariant: while the ledger names this plan, the target differs from a fresh run only in keys
 * that the notes reach. A pass deletes notes in the transaction that writes their keys.
 */
final class Following {
  /** The notes of one table. */
  private record Noted(FollowPlan.Followed table, long notes, long whole) {
    boolean callsForAll() {
      return table.watch().read()
          && notes > 0
          && (table.probes().isEmpty() || whole > 0 || notes > Triggers.MOST_NOTES);
    }
  }

  private static final long SHORTEST_PAUSE_MILLIS = 1;
  private static final long LONGEST_PAUSE_MILLIS = 100;
  private static final long LONGEST_WAIT_MILLIS = 1000;

  private final MappingSession session;
  private final Warehouse source;
  private final FollowPlan plan;
  private final Pass pass;
  private final RunRecords ledger;
  private final Waits waits;
  private final Triggers triggers;
  private final @Nullable AffectedKeys keys;
  private final UntrackedChanges unnoted;
  private final String start;
  private String identity;
  private boolean complete;
  private long pause = SHORTEST_PAUSE_MILLIS;

  /** Unless {@code afresh}, it goes on from the notes that are there, if they are this plan's. */
  Following(MappingSession session, String start, boolean afresh) {
    this.session = session;
    this.start = start;
    source = session.source();
    plan = new FollowPlan(session);
    pass = new Pass(session);
    pass.createTables();
    unnoted = new UntrackedChanges(session, plan, pass.errors());
    ledger = new RunRecords(session.target(), session.owner(), session.binding().params().name());
    waits = new Waits(source, session.names());
    triggers = source.triggers(session.names().notesPrefix());
    Reach reach = plan.reach();
    keys = reach == null ? null : new AffectedKeys(session, reach);
    identity = identity();
    complete = !afresh && ledger.follows(identity);
    if (!complete) {
      install();
    }
    session.commit();
    triggers.prepare();
  }

  private void install() {
    ledger.unfollow();
    session.commit();
    triggers.removeAll();
    for (Triggers.Watch watch : plan.watches()) {
      try {
        triggers.add(watch);
      } catch (Fault fault) {
        throw fault.needsOperator()
            ? fault.at("FOLLOW needs triggers on " + watch.table() + ".")
            : fault;
      }
    }
    identity = identity();
    if (!new FollowPlan(session).watches().equals(plan.watches())) {
      throw new Fault(Code.PLAN_OUTDATED, "A table has changed meanwhile.", "");
    }
  }

  private String identity() {
    String target =
        session
            .target()
            .triggers(session.names().notesPrefix())
            .fingerprint(List.of(session.binding().target().name()));
    return OwnNames.digest(
        Triggers.VERSION,
        start,
        plan.watches(),
        triggers.fingerprint(plan.foundations()),
        plan.routines(),
        target);
  }

  String description() {
    return plan.description();
  }

  /**
   * Returns when there are notes, or else after about a second. It looks most often after a change.
   */
  void await() throws InterruptedException {
    for (long waited = 0; waited < LONGEST_WAIT_MILLIS; waited += pause) {
      boolean any = !waits.all().isEmpty() || survey().stream().anyMatch(each -> each.notes() > 0);
      source.rollback();
      if (any) {
        pause = SHORTEST_PAUSE_MILLIS;
        return;
      }
      Thread.sleep(pause);
      pause = Math.min(pause + 1 + pause / 4, LONGEST_PAUSE_MILLIS);
    }
  }

  /** Acts on all that has been committed. Empty if the plan is outdated, and nothing was done. */
  Optional<Counts> catchUp() {
    return catchUp(() -> {});
  }

  /** The same, with word to the caller if there is work. */
  Optional<Counts> catchUp(Runnable beforeWork) {
    List<Waits.Wait> asked = waits.all();
    List<Noted> first = survey();

    boolean all =
        !complete
            || asked.stream().anyMatch(Waits.Wait::whole)
            || first.stream().anyMatch(Noted::callsForAll)
            || unnoted.callsForAll(!asked.isEmpty());
    boolean idle = !all && asked.isEmpty() && first.stream().allMatch(each -> each.notes() == 0);
    source.rollback();
    if (!idle) {
      beforeWork.run();
      triggers.begin(plan.watches());
    }
    if (!identity().equals(identity)) {
      return Optional.empty();
    } else if (idle) {
      session.commit();
      return Optional.of(Counts.NONE);
    }
    ledger.hold();
    try {
      return Optional.of(pass(all || !ledger.follows(identity), asked));
    } catch (Pass.OverLimit over) {
      ledger.unfollow();
      session.commit();
      throw over.fault();
    }
  }

  private Counts pass(boolean known, List<Waits.Wait> asked) throws Pass.OverLimit {
    long began = System.nanoTime();
    Set<String> reasons = new TreeSet<>(plan.ownReasons());
    // The writers of these tables go on while the others are held, and may be waited for.
    long deleted = deleteNotes(false, reasons);
    boolean all = known || !gatherKeys();
    deleted += deleteNotes(true, reasons);

    Part part = null;
    boolean any = known || deleted > 0;
    if (any && !all) {
      AffectedKeys affected = requireNonNull(keys);
      affected.addRejected(pass.errors(), reasons);
      any = !affected.isEmpty();
      part = any ? affected.take() : null;
    }
    if (part == null) {
      triggers.letGo();
    }

    Counts counts = Counts.NONE;
    if (any) {
      pass.read(part);
      triggers.letGo();
      counts = pass.write(part);
    }
    if (any && part == null) {
      ledger.follow(identity);
      unnoted.recomputedSince(began);
    }
    asked.forEach(waits::remove);
    Stream.of(session.target(), source).distinct().forEach(Warehouse::emptyWork);
    session.commit();
    complete = true;
    triggers.tidy(plan.watches(), deleted);
    return counts;
  }

  /** False if all rows must be computed. */
  private boolean gatherKeys() {
    if (keys == null || unnoted.hasRivals() || !triggers.holdStill()) {
      return false;
    }
    List<Noted> noted = survey();
    if (noted.stream().anyMatch(Noted::callsForAll)) {
      triggers.letGo();
      return false;
    }
    for (Noted each : noted) {
      if (each.notes() > 0 && !each.table().probes().isEmpty()) {
        keys.addReachedFrom(each.table());
      }
    }
    return true;
  }

  /** Of the tables that are read, or of the others. Adds the reasons that their changes can fix. */
  private long deleteNotes(boolean read, Set<String> reasons) {
    long deleted = 0;
    for (FollowPlan.Followed table : plan.followed()) {
      long notes =
          table.watch().read() == read ? source.update("delete from " + notesOf(table)) : 0;
      reasons.addAll(notes > 0 ? table.reasons() : Set.of());
      deleted += notes;
    }
    return deleted;
  }

  private List<Noted> survey() {
    List<FollowPlan.Followed> tables = plan.followed();
    if (tables.isEmpty()) {
      return List.of();
    }
    String counts =
        IntStream.range(0, tables.size())
            .mapToObj(
                i ->
                    "select %d, count(*), count(%s) from %s"
                        .formatted(i, Triggers.WHOLE, notesOf(tables.get(i))))
            .collect(joining(" union all "));
    return source.list(
        counts, row -> new Noted(tables.get(row.getInt(1)), row.getLong(2), row.getLong(3)));
  }

  private String notesOf(FollowPlan.Followed table) {
    return source.sqlDialect().quote(table.watch().notes());
  }
}

package io.strait.node.mapping;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.node.mapping.query.Reach;
import io.strait.node.mapping.sql.Triggers;
import io.strait.node.mapping.sql.Warehouse;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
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

  private final MappingSession session;
  private final Warehouse source;
  private final FollowPlan plan;
  private final Pass pass;
  private final Ledger ledger;
  private final Waits waits;
  private final Triggers triggers;
  private final @Nullable AffectedKeys keys;
  private final String start;
  private String identity;
  private boolean complete;

  /** Unless {@code afresh}, it goes on from the notes that are there, if they are this plan's. */
  Following(MappingSession session, String start, boolean afresh) {
    this.session = session;
    this.start = start;
    source = session.source();
    plan = new FollowPlan(session);
    pass = new Pass(session);
    pass.createTables();
    ledger = new Ledger(session.target(), session.owner(), session.binding().params().name());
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
    triggers.listen();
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
    return OwnNames.digest(start, plan.watches(), triggers.fingerprint(plan.foundations()), target);
  }

  String description() {
    return plan.description();
  }

  void await() throws InterruptedException {
    triggers.await(
        () -> {
          boolean any =
              !waits.all().isEmpty() || survey().stream().anyMatch(each -> each.notes() > 0);
          source.rollback();
          return any;
        });
  }

  /** Acts on all that has been committed. Empty if the plan is outdated, and nothing was done. */
  Optional<Counts> catchUp() {
    List<Waits.Wait> asked = waits.all();
    List<Noted> first = survey();
    boolean idle =
        complete && asked.isEmpty() && first.stream().allMatch(each -> each.notes() == 0);
    boolean all =
        !complete
            || asked.stream().anyMatch(Waits.Wait::whole)
            || first.stream().anyMatch(Noted::callsForAll);
    source.rollback();
    if (!idle) {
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
    boolean all = known || keys == null;
    if (!all) {
      triggers.holdStill();
      List<Noted> noted = survey();
      all = noted.stream().anyMatch(Noted::callsForAll);
      for (Noted each : noted) {
        if (!all && each.notes() > 0 && !each.table().probes().isEmpty()) {
          requireNonNull(keys).addReachedFrom(each.table());
        }
      }
    }
    long deleted = asked.size();
    Set<String> reasons = new TreeSet<>(plan.ownReasons());
    for (FollowPlan.Followed table : plan.followed()) {
      long notes = source.update("delete from " + notesOf(table));
      reasons.addAll(notes > 0 ? table.reasons() : Set.of());
      deleted += notes;
    }
    Counts counts = Counts.NONE;
    if (all && (known || deleted > asked.size())) {
      counts = pass.checked(null);
      ledger.follow(identity);
    } else if (keys != null && deleted > asked.size()) {
      keys.addRejected(pass.errors(), reasons);
      counts = keys.isEmpty() ? counts : pass.checked(keys.take());
    }
    asked.forEach(waits::remove);
    Stream.of(session.target(), source).distinct().forEach(Warehouse::emptyWork);
    session.commit();
    complete = true;
    triggers.tidy(plan.watches(), deleted);
    return counts;
  }

  private List<Noted> survey() {
    List<FollowPlan.Followed> tables = plan.followed();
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
    return source.spelling().quote(table.watch().notes());
  }
}

package io.strait.node.warehouse.mapping;

import io.strait.node.spi.table.Table;
import io.strait.node.spi.warehouse.SqlDialect;
import java.time.Duration;

/**
 * Says when all rows must be recomputed for changes that leave no note: to what can have no
 * trigger, and, with SOURCEALIAS, in the target's database.
 */
final class UntrackedChanges {
  private static final Duration SHORTEST_REST = Duration.ofMillis(500);

  /** So that recomputing unasked takes a tenth of the time at most. */
  private static final int REST_PER_WORK = 9;

  private final MappingSession session;
  private final FollowPlan plan;
  private final ErrorTable errors;
  private final SqlDialect sql;
  private long due = System.nanoTime();

  UntrackedChanges(MappingSession session, FollowPlan plan, ErrorTable errors) {
    this.session = session;
    this.plan = plan;
    this.errors = errors;
    sql = session.target().sqlDialect();
  }

  /** {@code awaited} if somebody waits for the pass. */
  boolean callsForAll(boolean awaited) {
    if (!awaited && System.nanoTime() - due < 0) {
      return false;
    }
    due = System.nanoTime() + SHORTEST_REST.toNanos();
    Binding binding = session.binding();
    return plan.readsUnseen()
        || (!session.isLocal()
            && (binding.parents().stream().anyMatch(this::hasArrived)
                || binding.children().stream().anyMatch(this::hasLetGo)));
  }

  void recomputedSince(long began) {
    long now = System.nanoTime();
    due = now + Math.max(SHORTEST_REST.toNanos(), REST_PER_WORK * (now - began));
  }

  /** Whether a change to one key could fix another's rejected row, which the source cannot find. */
  boolean hasRivals() {
    return !session.isLocal()
        && plan.ownReasons().stream().anyMatch(reason -> errors.has(reason, "1 = 1"));
  }

  private boolean hasArrived(Table.Reference link) {
    return errors.has(
        link.key().name(),
        "exists (select 1 from %s p where %s)"
            .formatted(sql.quote(link.key().parent()), refers(link, "e.")));
  }

  private boolean hasLetGo(Table.Reference link) {
    return !link.isToItself()
        && errors.has(
            link.key().name(),
            "not exists (select 1 from %s p join %s c on %s where %s)"
                .formatted(
                    sql.quote(link.key().parent()),
                    sql.quote(link.child()),
                    refers(link, "c."),
                    sql.same("p.", "e.", session.binding().key().columns())));
  }

  private String refers(Table.Reference link, String child) {
    return SqlDialect.equal(
        sql.each("p.", link.key().parentColumns()), sql.each(child, link.key().columns()));
  }
}

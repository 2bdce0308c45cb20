package io.strait.node.warehouse.mapping;

import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.store.RunStore.Counts;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * The strategy HISTORY.
 *
 * <p>Invariant: a key has at most one current version, and its versions do not overlap. All that
 * one pass changes has the same moment, which is later than the start of every version that it
 * closes. Where the columns keep only days, a day's last state stands for the day.
 */
final class Versions implements KeyedWriter {
  /** How far the clock of another node may have been ahead. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  private static final String LATER = "LATER VERSION";

  private final Warehouse db;
  private final SqlDialect sql;
  private final Binding binding;
  private final Period period;
  private final WorkTable flow;
  private final Deletions deletions;
  private final String target;
  private final List<String> key;
  private final String from;
  private final boolean byDays;
  private String moment = "";

  Versions(MappingSession session, WorkTable flow, Period period) {
    this.flow = flow;
    this.period = period;
    db = session.target();
    sql = db.sqlDialect();
    binding = session.binding();
    target = sql.quote(binding.target().name());
    key = binding.key().columns();
    from = "t." + sql.quote(period.from().name());
    byDays = period.unit().toDays() > 0;
    deletions = new Deletions(session, flow);
  }

  @Override
  public Deletions deletions() {
    return deletions;
  }

  @Override
  public void check() {
    moment = sql.moment(nextMoment());
    String later =
        "exists (select 1 from %s t where %s and %s %s %s)"
            .formatted(target, sql.same("t.", "w.", key), from, byDays ? ">" : ">=", moment);
    flow.mark(LATER, later);
    deletions.gone().mark(LATER, later);
  }

  private LocalDateTime nextMoment() {
    LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC);
    long unit = period.unit().toNanos();
    LocalDateTime next = now.minusNanos(now.toLocalTime().toNanoOfDay() % unit);
    if (byDays) {
      return next;
    }
    for (WorkTable keys : List.of(flow, deletions.gone())) {
      next =
          Stream.of(
                  Optional.of(next),
                  latest(from, keys, now).map(start -> start.plusNanos(unit)),
                  latest("t." + sql.quote(period.to().name()), keys, now))
              .flatMap(Optional::stream)
              .max(Comparator.naturalOrder())
              .orElseThrow();
    }
    // With whole seconds, passes in quick succession would run ahead of the clock.
    LockSupport.parkNanos(Math.min(unit, Duration.between(now, next).toNanos()));
    return next;
  }

  /** Among the versions of these keys, apart from moments that are meant to lie in the future. */
  private Optional<LocalDateTime> latest(String column, WorkTable keys, LocalDateTime now) {
    String query =
        "select max(%s) from %s s join %s t on %s where %1$s < %s"
            .formatted(
                column,
                keys.table(),
                target,
                sql.same("t.", "s.", key),
                sql.moment(now.plus(CLOCK_SKEW).withNano(0)));
    return db.list(
            query,
            row ->
                Optional.ofNullable(
                    row.getTimestamp(
                        1,
                        Calendar.getInstance(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT))))
        .get(0)
        .map(found -> LocalDateTime.ofInstant(found.toInstant(), ZoneOffset.UTC));
  }

  /** Each changed row counts as one update, for the version that it closes, and one insert. */
  @Override
  public Counts write(ErrorTable errors) {
    String current = period.isCurrent(sql);
    Counts deleted =
        deletions.delete(
            errors,
            " and " + current,
            () -> update(deletions.gone(), period.closed(moment), current));
    List<Field> versioned =
        binding.updated().stream().filter(field -> !binding.overwritten().contains(field)).toList();
    long updated = 0;
    if (byDays) {
      Map<String, String> values = Merge.taken(sql, binding.updated());
      values.putAll(period.open(sql));
      updated +=
          update(
              flow,
              values,
              "%s = %s and (not %s or %s)"
                  .formatted(from, moment, current, Merge.differs(sql, binding.updated())));
    }
    if (!versioned.isEmpty()) {
      updated +=
          update(flow, period.closed(moment), current + " and " + Merge.differs(sql, versioned));
    }
    if (!binding.overwritten().isEmpty()) {
      updated +=
          update(
              flow,
              Merge.taken(sql, binding.overwritten()),
              current + " and " + Merge.differs(sql, binding.overwritten()));
    }
    Map<String, String> begun = period.open(sql);
    begun.put(period.from().name(), moment);
    String lacksVersion =
        "%s and not exists (select 1 from %s t where %s and %s)"
            .formatted(WorkTable.unmarked("f."), target, sql.same("t.", "f.", key), current);
    long inserted = Inserts.of(binding, flow, lacksVersion, begun);
    deletions.recordGiven();
    return deleted.plus(new Counts(inserted, updated, 0, 0));
  }

  private long update(WorkTable rows, Map<String, String> values, String where) {
    return db.update(
        sql.updateFrom(target, rows.table(), WorkTable.goodMatch(sql, key), values, where));
  }
}

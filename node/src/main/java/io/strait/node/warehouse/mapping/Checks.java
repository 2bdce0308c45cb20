package io.strait.node.warehouse.mapping;

import io.strait.config.params.MappingParams;
import io.strait.config.params.MappingParams.Strategy;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.support.fault.Fault;
import io.strait.node.warehouse.mapping.query.UserSql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Marks the rows that fail the user's checks or the target's constraints, before any is written.
 */
final class Checks {
  private final Binding binding;
  private final SqlDialect sql;
  private final WorkTable flow;
  private final @Nullable WorkTable gone;
  private final String target;
  private final List<String> key;

  /**
   * {@code gone} has the keys that are to be deleted; null unless the strategy finds rows by key.
   */
  Checks(Binding binding, WorkTable flow, @Nullable WorkTable gone) {
    this.binding = binding;
    this.flow = flow;
    this.gone = gone;
    sql = flow.db().sqlDialect();
    target = sql.quote(binding.target().name());
    key = binding.key().columns();
  }

  void run() {
    binding.checks().forEach(this::check);
    for (Field field : binding.fields()) {
      if (field.notNull() || key.contains(field.name())) {
        flow.mark(notNull(field.name()), sql.quote(field.name()) + " is null");
      }
      binding
          .unlimited(field, sql)
          .ifPresent(text -> flow.mark(Overflows.reason(field, null), text.tooLong()));
    }
    binding.target().checks().stream()
        .filter(this::readsOnlyGiven)
        .forEach(rule -> failing(rule.name(), rule.condition()));
    binding.parents().stream().filter(link -> !link.isToItself()).forEach(this::orphans);
    if (!key.isEmpty()) {
      duplicates(binding.key());
      if (binding.is(Strategy.APPEND)) {
        taken(binding.key());
      }
    }
    // A row that is rejected keeps its old values, or is missing, and either can fail others.
    for (long marked = 1; marked > 0; ) {
      marked = binding.otherKeys().stream().mapToLong(this::taken).sum();
      marked +=
          binding.parents().stream()
              .filter(Table.Reference::isToItself)
              .mapToLong(this::orphans)
              .sum();
      if (marked == 0) {
        marked = binding.otherKeys().stream().mapToLong(this::duplicates).sum();
      }
    }
  }

  static String notNull(String column) {
    return "NOT NULL " + column;
  }

  private void check(MappingParams.Check check) {
    try {
      failing(check.name(), check.condition());
    } catch (Fault fault) {
      throw fault.needsOperator() ? fault.at("That is of CHECK " + check.name() + ".") : fault;
    }
  }

  /** As in a constraint, the row goes by the target's name, and NULL passes. */
  private void failing(String name, String condition) {
    flow.mark(name, sql.quote(binding.target().name().name()), "not (\n" + condition + "\n)");
  }

  private boolean readsOnlyGiven(Table.Check rule) {
    return UserSql.names(rule.condition(), sql).stream()
        .flatMap(name -> binding.target().field(name).stream())
        .allMatch(binding.outputs()::containsKey);
  }

  private long orphans(Table.Reference link) {
    String matches =
        SqlDialect.equal(
            sql.each("p.", link.key().parentColumns()), sql.each("w.", link.key().columns()));
    List<String> conditions = new ArrayList<>();
    sql.each("w.", link.key().columns()).forEach(column -> conditions.add(column + " is not null"));
    if (!link.isToItself()) {
      conditions.add(
          "not exists (select 1 from %s p where %s)"
              .formatted(sql.quote(link.key().parent()), matches));
    } else {
      if (!binding.is(Strategy.REPLACE)) {
        conditions.add(
            "not exists (select 1 from %s p where %s%s)"
                .formatted(target, matches, andStays("p.")));
      }
      if (binding.columns().containsAll(link.key().parentColumns())) {
        conditions.add(
            "not exists (select 1 from %s p where %s)"
                .formatted(flow.good(link.key().parentColumns()), matches));
      }
    }
    return flow.mark(link.key().name(), String.join(" and ", conditions));
  }

  /** Nothing says which of them is right, so all go. */
  private long duplicates(Table.Index unique) {
    String twice =
        "select %s from %s where %s group by %1$s having count(*) > 1"
            .formatted(sql.list("", unique.columns()), flow.table(), WorkTable.unmarked(""));
    return flow.mark(
        unique.name(),
        "exists (select 1 from (%s) d where %s)"
            .formatted(twice, sql.same("d.", "w.", unique.columns())));
  }

  /** Rows whose values another row of the target has, and will still have after this run. */
  private long taken(Table.Index unique) {
    if (binding.is(Strategy.REPLACE)) {
      return 0;
    }
    String holder = sql.same("t.", "w.", unique.columns());
    if (gone != null) {
      String changes =
          "select 1 from %s n where %s and case when %s then 1 else 0 end = 0"
              .formatted(
                  flow.good(Stream.concat(key.stream(), unique.columns().stream()).toList()),
                  sql.same("n.", "t.", key),
                  sql.same("n.", "t.", unique.columns()));
      holder +=
          " and not (%s)%s and not exists (%s)"
              .formatted(sql.same("t.", "w.", key), andStays("t."), changes);
    }
    return flow.mark(
        unique.name(), "exists (select 1 from %s t where %s)".formatted(target, holder));
  }

  private String andStays(String row) {
    return gone == null
        ? ""
        : " and not exists (select 1 from %s g where %s)"
            .formatted(gone.table(), sql.same("g.", row, key));
  }
}

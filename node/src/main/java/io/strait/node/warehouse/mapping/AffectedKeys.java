package io.strait.node.warehouse.mapping;

import static java.util.stream.Collectors.joining;

import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.warehouse.mapping.query.Reach;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one pass recomputes. They are gathered where the query runs, in the types that it
 * gives them, and then copied into the target's types.
 */
final class AffectedKeys {
  private final MappingSession session;
  private final Warehouse source;
  private final SqlDialect sql;
  private final List<String> columns;
  private final String scope;
  private final List<Field> fields;
  private final Part part;
  private long added;

  AffectedKeys(MappingSession session, Reach reach) {
    this.session = session;
    source = session.source();
    sql = source.sqlDialect();
    List<String> values = List.copyOf(reach.keys().values());
    columns = IntStream.range(0, values.size()).mapToObj(i -> "strait_key" + i).toList();
    String named =
        IntStream.range(0, values.size())
            .mapToObj(i -> values.get(i) + " as " + sql.quote(columns.get(i)))
            .collect(joining(", "));
    scope = source.createWorkLike(session.workName("scope"), named, reach.root());
    fields = session.binding().fields(List.copyOf(reach.keys().keySet()));
    String keys = session.target().createWork(session.workName("keys"), fields, List.of());
    part = new Part(reach.restrictedTo(scope, columns), keys, Field.names(fields));
  }

  void addReachedFrom(FollowPlan.Followed table) {
    String notes = sql.quote(table.watch().notes());
    source.analyze(notes);
    table.probes().forEach(probe -> add(probe.query().apply(notes)));
  }

  void addRejected(ErrorTable errors, Set<String> reasons) {
    if (session.isLocal() && !reasons.isEmpty()) {
      add(errors.rejectedFor(reasons, part.columns()));
    }
  }

  private void add(String query) {
    added += source.update(sql.insert(scope, columns, query));
  }

  boolean isEmpty() {
    return added == 0;
  }

  /** Ends the gathering. Null if a key is NULL, which equals nothing and so cannot be asked for. */
  @Nullable Part take() {
    added = 0;
    if (source.count(
            scope
                + " where "
                + sql.each("", columns).stream()
                    .map(column -> column + " is null")
                    .collect(joining(" or ")))
        > 0) {
      return null;
    }
    source.analyze(scope);
    String values =
        IntStream.range(0, columns.size())
            .mapToObj(i -> session.assigned(sql.quote(columns.get(i)), fields.get(i)))
            .collect(joining(", "));
    session
        .target()
        .fill(part.keys(), fields, source, "select distinct " + values + " from " + scope);
    session.target().analyze(part.keys());
    return part;
  }
}

package io.strait.node.mapping;

import static java.util.stream.Collectors.joining;

import io.strait.node.mapping.sql.Relation;
import io.strait.node.mapping.sql.SqlSpelling;
import io.strait.node.mapping.sql.Triggers;
import io.strait.node.mapping.sql.Warehouse;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.RunStore.Counts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The strategy INCREMENTAL.
 *
 * <p>Invariant: the table of written keys has the key of each target row that this mapping has
 * given, and no other row is ever deleted.
 */
final class Merge {
  private final Warehouse db;
  private final SqlSpelling sql;
  private final Binding binding;
  private final Work flow;
  private final Work gone;
  private final String target;
  private final List<String> key;
  private final TableName writtenName;
  private final String written;
  private final Exchanges exchanges;

  Merge(MappingSession session, Work flow) {
    this.flow = flow;
    db = session.target();
    sql = db.spelling();
    binding = session.binding();
    target = sql.quote(binding.target().name());
    key = binding.key().columns();
    gone = Work.create(db, session.workName("gone"), binding.fields(key), key);
    writtenName = db.own(session.names().written(binding.target().name(), key));
    written = sql.quote(writtenName);
    exchanges = new Exchanges(session, flow);
  }

  Work gone() {
    return gone;
  }

  void createTables() {
    Tables.ensureCopy(db, writtenName, binding.fields(key), "", key);
  }

  /** A row that is rejected is still one that the query gives. */
  void findGone(@Nullable Part part) {
    String missing =
        "select %s from %s o where not exists (select 1 from %s f where %s)"
            .formatted(sql.list("o.", key), written, flow.table(), sql.same("f.", "o.", key));
    String within =
        part == null
            ? ""
            : " and " + sql.among(sql.each("o.", part.columns()), part.keys(), part.columns());
    if (db.update(sql.insert(gone.table(), key, missing + within)) > 0) {
      db.analyze(gone.table());
    }
  }

  Counts write(ErrorTable errors) {
    // Deletes come first to free unique values, unless rows of the table may have to let go of
    // them.
    boolean tree = binding.target().incoming().stream().anyMatch(Relation.Link::isToItself);
    Counts counts =
        tree
            ? insert().plus(update()).plus(delete(errors))
            : delete(errors).plus(update()).plus(insert());
    long added =
        db.update(
            sql.insert(
                written,
                key,
                "select %s from %s f where %s"
                    .formatted(sql.list("f.", key), flow.table(), absentFrom(written))));
    if (added > Triggers.MOST_NOTES / 100) {
      db.analyze(written);
    }
    return counts;
  }

  private Counts insert() {
    return new Counts(Inserts.of(binding, flow, absentFrom(target)), 0, 0, 0);
  }

  private String absentFrom(String table) {
    return Work.unmarked("f.")
        + " and not exists (select 1 from %s t where %s)"
            .formatted(table, sql.same("t.", "f.", key));
  }

  private Counts update() {
    return new Counts(0, binding.updated().isEmpty() ? 0 : exchanges.around(this::update), 0, 0);
  }

  private long update(String table) {
    Map<String, String> values = new LinkedHashMap<>();
    binding.updated().forEach(field -> values.put(field.name(), "s." + sql.quote(field.name())));
    String changed =
        binding.updated().stream()
            .map(
                field ->
                    sql.differ(
                        field, "t." + sql.quote(field.name()), "s." + sql.quote(field.name())))
            .collect(joining(" or ", " and (", ")"));
    return db.update(
        sql.updateFrom(
            table, flow.table(), sql.same("t.", "s.", key), values, Work.unmarked("s.") + changed));
  }

  /** A row that others still refer to stays, and is shown as rejected until they let go. */
  private Counts delete(ErrorTable errors) {
    if (db.count(gone.table()) == 0) {
      return Counts.NONE;
    }
    for (long held = 1; held > 0; ) {
      held = binding.children().stream().mapToLong(this::holdReferred).sum();
    }
    long rejected =
        errors.add(
            "t.",
            "g.",
            "%s g join %s t on %s".formatted(gone.table(), target, sql.same("t.", "g.", key)));
    Function<String, String> going = t -> sql.same(t, "s.", key) + " and " + Work.unmarked("s.");
    long deleted = db.update(sql.deleteFrom(target, gone.table(), going));
    db.update(sql.deleteFrom(written, gone.table(), going));
    return new Counts(0, 0, deleted, rejected);
  }

  private long holdReferred(Relation.Link link) {
    String referred =
        "select 1 from %s t join %s c on %s where %s"
            .formatted(
                target,
                sql.quote(link.child()),
                SqlSpelling.equal(
                    sql.each("c.", link.columns()), sql.each("t.", link.parentColumns())),
                sql.same("t.", "w.", key));
    String stays =
        link.isToItself()
            ? " and not exists (select 1 from %s g where %s)"
                .formatted(gone.good(key), sql.same("g.", "c.", key))
            : "";
    return gone.mark(link.name(), "exists (" + referred + stays + ")");
  }
}

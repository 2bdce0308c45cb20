package io.strait.node.warehouse.mapping;

import static java.util.stream.Collectors.joining;

import io.strait.node.spi.table.Table;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Triggers;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.RunStore.Counts;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds and deletes the rows that a pass removes by key.
 *
 * <p>Invariant: the table of written keys has the key of each target row that this mapping has
 * given, whether or not its file let it delete then. Any other row is deleted only when a row of
 * the query asks for that, by DELETES WHERE, or when the file says ALLROWS.
 */
final class Deletions {
  /** The reason with which a row that meets DELETES WHERE arrives in the work table. */
  static final String MARK = "DELETES WHERE";

  private final Warehouse db;
  private final SqlDialect sql;
  private final Binding binding;
  private final WorkTable flow;
  private final WorkTable gone;
  private final String target;
  private final List<String> key;
  private final TableName written;
  private final TableName postponed;

  Deletions(MappingSession session, WorkTable flow) {
    this.flow = flow;
    db = session.target();
    sql = db.sqlDialect();
    binding = session.binding();
    target = sql.quote(binding.target().name());
    key = binding.key().columns();
    gone = WorkTable.create(db, session.workName("gone"), binding.fields(key), key);
    written = db.own(session.names().written(binding.target().name(), key));
    postponed = db.own(session.names().postponed(binding.target().name(), key));
  }

  /** The keys that are to be deleted. */
  WorkTable gone() {
    return gone;
  }

  void createTables() {
    Tables.ensureCopy(db, written, binding.fields(key), List.of(), key);
    if (postpones()) {
      Tables.ensureCopy(db, postponed, binding.fields(key), List.of(), key);
    }
  }

  /** A window's query asks for a delete once, so one that a foreign key forbids is kept. */
  private boolean postpones() {
    return binding.deletesWhere() != null && !binding.givesAllRows();
  }

  /** Takes the rows that ask for a delete out of the work table. */
  void find(@Nullable Part part) {
    long found = 0;
    if (binding.givesAllRows()) {
      found +=
          hasUnknownKeys()
              ? 0
              : addNotGiven(
                  binding.params().ownsAllRows() ? binding.target().name() : written, part);
    } else if (postpones()) {
      found += addNotGiven(postponed, part);
    }
    if (binding.deletesWhere() != null) {
      found += addMarked();
    }
    if (found > 0) {
      db.analyze(gone.table());
    }
  }

  /** A line of a file whose key cannot be read may be the very row that seems to be missing. */
  private boolean hasUnknownKeys() {
    return binding.params().file() != null
        && db.count(
                flow.table()
                    + sql.each("", key).stream()
                        .collect(joining(" is null or ", " where ", " is null")))
            > 0;
  }

  /** A row that is rejected is still one that the query gives. */
  private long addNotGiven(TableName keys, @Nullable Part part) {
    String missing =
        "select distinct %s from %s o where not exists (select 1 from %s f where %s)"
            .formatted(
                sql.list("o.", key), sql.quote(keys), flow.table(), sql.same("f.", "o.", key));
    String within =
        part == null
            ? ""
            : " and " + sql.among(sql.each("o.", part.columns()), part.keys(), part.columns());
    return db.update(sql.insert(gone.table(), key, missing + within));
  }

  /** If the query both gives and deletes a key, nothing says which came last: all are rejected. */
  private long addMarked() {
    String marked = WorkTable.REASON + " = " + sql.literal(MARK);
    for (String column : key) {
      reject(Checks.notNull(column), marked + " and " + sql.quote(column) + " is null");
    }
    String both =
        "select %s from %s group by %1$s having count(case when %s then 1 end) between 1 and count(*) - 1"
            .formatted(sql.list("", key), flow.table(), marked);
    reject(
        binding.key().name(),
        "exists (select 1 from (%s) d where %s)".formatted(both, sql.same("d.", "w.", key)));
    String rows = " from " + flow.table() + " where " + marked;
    long found =
        db.update(sql.insert(gone.table(), key, "select distinct " + sql.list("", key) + rows));
    db.update("delete" + rows);
    return found;
  }

  private void reject(String reason, String condition) {
    db.update(
        sql.update(flow.table(), "w", WorkTable.REASON + " = " + sql.literal(reason), condition));
  }

  /** After the pass has written its rows. */
  void recordGiven() {
    if (binding.missing() == Binding.Missing.DISOWNED) {
      return;
    }
    String table = sql.quote(written);
    String rows =
        "select %s from %s f where %s"
            .formatted(sql.list("f.", key), flow.table(), flow.goodAndAbsentFrom(table, key));
    if (db.update(sql.insert(table, key, rows)) > Triggers.MOST_NOTES / 100) {
      db.analyze(table);
    }
  }

  /**
   * A row that others still refer to stays, and is shown as rejected until they let go.
   *
   * @param andCounts a further condition on the target's rows {@code t} of a key, or nothing
   * @param removal removes the unmarked keys of {@link #gone} from the target, and counts them
   */
  Counts delete(ErrorTable errors, String andCounts, LongSupplier removal) {
    if (postpones()) {
      db.update("delete from " + sql.quote(postponed));
    }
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
            "%s g join %s t on %s"
                .formatted(gone.table(), target, sql.same("t.", "g.", key) + andCounts));
    long deleted = removal.getAsLong();
    deleteFrom(sql.quote(written));
    if (postpones()) {
      db.update(
          sql.insert(
              sql.quote(postponed),
              key,
              "select %s from %s where not (%s)"
                  .formatted(sql.list("", key), gone.table(), WorkTable.unmarked(""))));
    }
    return new Counts(0, 0, deleted, rejected);
  }

  /** Deletes the unmarked keys of {@link #gone} from a table. */
  long deleteFrom(String table) {
    return db.update(
        sql.deleteFrom(
            table, gone.table(), t -> sql.same(t, "s.", key) + " and " + WorkTable.unmarked("s.")));
  }

  private long holdReferred(Table.Reference link) {
    String referred =
        "select 1 from %s t join %s c on %s where %s"
            .formatted(
                target,
                sql.quote(link.child()),
                SqlDialect.equal(
                    sql.each("c.", link.key().columns()),
                    sql.each("t.", link.key().parentColumns())),
                sql.same("t.", "w.", key));
    String stays =
        link.isToItself()
            ? " and not exists (select 1 from %s g where %s)"
                .formatted(gone.good(key), sql.same("g.", "c.", key))
            : "";
    return gone.mark(link.key().name(), "exists (" + referred + stays + ")");
  }
}

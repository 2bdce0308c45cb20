package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Moves a PostgreSQL target's sequences to where the source's stand. */
record SequenceSetter(PostgresWriteSession writing) {
  /** Each keeps an entry of the server's lock table, until a rollback gives that back. */
  private static final int MOST_AT_ONCE = 200;

  /**
   * A column's own sequence counts before one of the same name. Says of each if it could be set, or
   * NULL if it has given no number.
   */
  private static final String SET =
      """
      select place, seqrelid::regclass::text, case
          when not (has_sequence_privilege(seqrelid, 'update') and has_sequence_privilege(seqrelid, 'select'))
            or number not between seqmin and seqmax then false
          when pg_sequence_last_value(seqrelid) is null then null
          when (select (last = previous and number <> previous)
                  or sign(seqincrement) * (number::numeric - case when drawn then 0 else seqincrement end - last) > 0
                from pg_sequence_last_value(seqrelid) last) then setval(seqrelid, number, drawn) is not null
          else true end
      from unnest(?::text[], ?::text[], ?::text[], ?::int8[], ?::bool[], ?::int8[])
        with ordinality wanted (name, owner, owning, number, drawn, previous, place),
      lateral (select * from pg_sequence where seqrelid = coalesce(
        (select objid from pg_attribute join pg_depend on refclassid = 'pg_class'::regclass
           and refobjid = attrelid and refobjsubid = attnum and classid = 'pg_class'::regclass
         where attrelid = (select c.oid from pg_class c join pg_namespace n on n.oid = relnamespace, parse_ident(nullif(owner, '')) part
                           where nspname = part[1] and relname = part[2]) and attname in (owning, lower(owning))
           and (select relkind = 'S' from pg_class where oid = objid) limit 1),
        (select c.oid from pg_class c join pg_namespace n on n.oid = relnamespace, parse_ident(name) part
         where nspname in (part[1], lower(part[1])) and relname in (part[2], lower(part[2]))
         order by relname <> part[2] limit 1)) offset 0) its""";

  /**
   * Only the sequence itself shows where an operator has restarted it, which may be past other
   * rows.
   */
  private static final String SET_UNDRAWN =
      """
      select setval(seqrelid, number, drawn)
      from %s its, pg_sequence, (values (?::int8, ?::bool, ?::int8)) wanted (number, drawn, previous)
      where seqrelid = its.tableoid
        and (last_value = previous or sign(seqincrement) * (number::numeric - last_value) >= 0)""";

  private static final String COUNTED_COLUMN =
      """
      select attname from pg_attribute
      where attrelid = to_regclass(?) and attname in (?, lower(?)) and atttypid = any ('{int2,int4,int8}'::regtype[])
        and has_column_privilege(attrelid, attnum, 'select')
        and pg_get_serial_sequence(attrelid::regclass::text, attname) is not null""";

  private record Outcome(int place, String sequence, boolean isSet, boolean isUndrawn) {}

  List<SequenceValue> follow(List<SequenceValue> values, Consumer<String> notes) {
    if (values.size() <= MOST_AT_ONCE) {
      return set(values, notes);
    }
    List<SequenceValue> found = new ArrayList<>();
    for (int from = 0; from < values.size(); from += MOST_AT_ONCE) {
      writing.mark();
      found.addAll(set(values.subList(from, Math.min(values.size(), from + MOST_AT_ONCE)), notes));
      writing.undo();
    }
    return found;
  }

  private List<SequenceValue> set(List<SequenceValue> values, Consumer<String> notes) {
    List<Optional<SequenceValue.Use>> owners =
        values.stream().map(value -> value.uses().stream().findFirst()).toList();
    List<Outcome> outcomes =
        writing.keep(
            open ->
                Sql.list(
                    open,
                    SET,
                    SequenceSetter::outcome,
                    values.stream().map(value -> Quote.table(value.name())).toArray(String[]::new),
                    owners.stream()
                        .map(owner -> owner.map(use -> Quote.table(use.table())).orElse(""))
                        .toArray(String[]::new),
                    owners.stream()
                        .map(owner -> owner.map(SequenceValue.Use::column).orElse(""))
                        .toArray(String[]::new),
                    values.stream().mapToLong(SequenceValue::number).toArray(),
                    values.stream().map(SequenceValue::drawn).toArray(Boolean[]::new),
                    values.stream().mapToLong(SequenceValue::previous).toArray()));
    outcomes.stream()
        .filter(Outcome::isUndrawn)
        .forEach(outcome -> setUndrawn(outcome.sequence(), values.get(outcome.place() - 1)));
    outcomes.stream()
        .filter(outcome -> !outcome.isSet())
        .forEach(
            outcome ->
                notes.accept(
                    "Sequence "
                        + outcome.sequence()
                        + " does not keep up with the source's. GRANT SELECT and UPDATE on it, and see that its range is as wide."));
    return outcomes.stream()
        .filter(Outcome::isSet)
        .map(outcome -> values.get(outcome.place() - 1))
        .toList();
  }

  OptionalLong highestOf(SequenceValue.Use use) {
    String table = Quote.table(use.table());
    return writing.keep(
        open -> {
          Optional<String> column =
              Sql.first(
                  open, COUNTED_COLUMN, row -> row.getString(1), table, use.column(), use.column());
          long highest =
              column.isEmpty()
                  ? 0
                  : Sql.number(
                      open,
                      "select coalesce(max(%s), 0) from %s"
                          .formatted(Quote.name(column.get()), table));
          return highest > 0 ? OptionalLong.of(highest) : OptionalLong.empty();
        });
  }

  private static Outcome outcome(ResultSet row) throws SQLException {
    boolean isUndrawn = row.getObject(3) == null;
    return new Outcome(row.getInt(1), row.getString(2), isUndrawn || row.getBoolean(3), isUndrawn);
  }

  private void setUndrawn(String sequence, SequenceValue value) {
    writing.keep(
        open ->
            Sql.list(
                open,
                SET_UNDRAWN.formatted(sequence),
                row -> row.getLong(1),
                value.number(),
                value.drawn(),
                value.previous()));
  }
}

package io.strait.node.connector.sqlserver.capture;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads sequences and identity columns. The latter have the name that a cutover gives to the
 * sequence which stands in for one.
 */
final class SqlServerSequences implements SequenceReader {
  private static final int LOCK_TIMEOUT = 1222;

  private static final String LIST =
      """
      select 1, s.object_id, schema_name(s.schema_id), s.name,
        object_schema_name(d.parent_object_id), object_name(d.parent_object_id),
        col_name(d.parent_object_id, d.parent_column_id)
      from sys.sequences s left join (sys.sql_expression_dependencies e
          join sys.default_constraints d on d.object_id = e.referencing_id)
        on e.referenced_id = s.object_id
      union all
      select 2, t.object_id, schema_name(t.schema_id), concat(t.name, '_', c.name, '_seq'),
        schema_name(t.schema_id), t.name, c.name
      from sys.tables t join sys.columns c on c.object_id = t.object_id
      where c.is_identity = 1 and t.is_ms_shipped = 0
      order by 1, 2""";

  /** A sequence's current value is taken to be used, which at worst skips a number. */
  private static final String VALUES =
      """
      select object_id, try_cast(current_value as bigint), 1
      from sys.sequences where object_id in (%1$s)
      union all
      select object_id, try_cast(coalesce(last_value, seed_value) as bigint),
        iif(last_value is null, 0, 1)
      from sys.identity_columns where object_id in (%1$s)""";

  private record Found(long id, TableName name, SequenceValue.@Nullable Use use) {}

  private final JdbcSession session;
  private final Map<TableName, Long> ids = new HashMap<>();

  /** Takes over the session. */
  SqlServerSequences(JdbcSession session) {
    this.session = session;
  }

  @Override
  public List<Listed> list(Predicate<String> schemas) {
    ids.clear();
    Map<TableName, List<SequenceValue.Use>> uses = new LinkedHashMap<>();
    // Only a value is worth giving up on: without the list, none would be read.
    session.execute("set lock_timeout -1");
    for (Found found : session.call(open -> Sql.list(open, LIST, SqlServerSequences::found))) {
      // Where a sequence has an identity's name, it keeps it.
      if (schemas.test(found.name().schema())
          && ids.computeIfAbsent(found.name(), any -> found.id()) == found.id()) {
        Optional.ofNullable(found.use())
            .ifPresent(uses.computeIfAbsent(found.name(), any -> new ArrayList<>())::add);
      }
    }
    session.execute("set lock_timeout 20");
    return uses.entrySet().stream()
        .map(each -> new Listed(each.getKey(), List.copyOf(each.getValue()), true))
        .toList();
  }

  @Override
  public Reading read(List<Listed> sequences, boolean thorough) {
    return session.call(
        open -> {
          long csn =
              Sql.first(
                      open,
                      "select coalesce(sys.fn_cdc_get_max_lsn(), 0x00000000000000000000)",
                      row -> CaptureInstances.csnOf(row.getBytes(1)))
                  .orElseThrow();
          return new Reading(csn + 1, values(open, sequences));
        });
  }

  /** One that is locked fails the whole query, so the others are found by halving. */
  private List<SequenceValue> values(Connection open, List<Listed> sequences) throws SQLException {
    Map<Long, Listed> byId = new LinkedHashMap<>();
    sequences.forEach(sequence -> byId.put(requireNonNull(ids.get(sequence.name())), sequence));
    List<SequenceValue> values = new ArrayList<>();
    try {
      if (!byId.isEmpty()) {
        String query =
            VALUES.formatted(byId.keySet().stream().map(String::valueOf).collect(joining(", ")));
        Sql.list(open, query, row -> value(row, byId))
            .forEach(value -> value.ifPresent(values::add));
      }
    } catch (SQLException e) {
      if (e.getErrorCode() != LOCK_TIMEOUT) {
        throw e;
      } else if (sequences.size() > 1) {
        values.addAll(values(open, sequences.subList(0, sequences.size() / 2)));
        values.addAll(values(open, sequences.subList(sequences.size() / 2, sequences.size())));
      }
    }
    return values;
  }

  /** Empty for one that has passed 64 bits. */
  private static Optional<SequenceValue> value(ResultSet row, Map<Long, Listed> byId)
      throws SQLException {
    Listed sequence = requireNonNull(byId.get(row.getLong(1)));
    long number = row.getLong(2);
    return row.wasNull() ? Optional.empty() : Optional.of(sequence.at(number, row.getBoolean(3)));
  }

  private static Found found(ResultSet row) throws SQLException {
    String column = row.getString(7);
    return new Found(
        row.getLong(2),
        new TableName(row.getString(3), row.getString(4)),
        column == null
            ? null
            : new SequenceValue.Use(new TableName(row.getString(5), row.getString(6)), column));
  }

  @Override
  public void close() {
    session.close();
  }
}

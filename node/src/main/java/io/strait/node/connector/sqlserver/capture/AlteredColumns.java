package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * When captured columns were dropped, or began to take NULL. A change table keeps a dropped column
 * and has NULL in it from then on, which no row ever held.
 */
final class AlteredColumns {
  /** Each dropped column with each statement that the capture job has seen on its table. */
  private static final String CANDIDATES =
      """
      select t.capture_instance, k.column_name, h.ddl_lsn, h.ddl_command
      from cdc.change_tables t
        join cdc.captured_columns k on k.object_id = t.object_id
        join cdc.ddl_history h on h.object_id = t.object_id
      where not exists (
        select 1 from sys.columns c
        where c.object_id = t.source_object_id and c.column_id = k.column_id)
      order by h.ddl_lsn""";

  private static final String ALTERATIONS =
      """
      select t.capture_instance, '', h.ddl_lsn, h.ddl_command
      from cdc.change_tables t join cdc.ddl_history h on h.object_id = t.object_id
      where lower(h.ddl_command) like '%alter%alter%column%' order by h.ddl_lsn""";

  /** A comment, a string, a name in brackets or quotes, or a word. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*+|/\\*.*?\\*/|'[^']*+'|\\[(?<bracketed>(?:[^]]|]])*+)]"
              + "|\"(?<quoted>(?:[^\"]|\"\")*+)\"|(?<word>[\\p{L}\\p{N}_@#$]++)",
          Pattern.DOTALL);

  private record Candidate(String instance, String column, long csn, String statement) {}

  /** An ALTER COLUMN that gives a type. Without NOT NULL, the column takes NULL from then on. */
  private record Retyped(String column, long csn, boolean notNull) {}

  private final Map<String, Map<String, Long>> dropped = new HashMap<>();
  private final Map<String, List<Retyped>> retyped = new HashMap<>();

  /** The job takes the log in order, so this covers every change that was read before. */
  static AlteredColumns read(Connection open) throws SQLException {
    AlteredColumns found = new AlteredColumns();
    for (Candidate each : Sql.list(open, CANDIDATES, AlteredColumns::candidate)) {
      if (namesAfter(each.statement(), "drop", "column").stream()
          .anyMatch(each.column()::equalsIgnoreCase)) {
        found
            .dropped
            .computeIfAbsent(each.instance(), instance -> new HashMap<>())
            .putIfAbsent(each.column(), each.csn());
      }
    }
    for (Candidate each : Sql.list(open, ALTERATIONS, AlteredColumns::candidate)) {
      retyping(each)
          .ifPresent(
              found.retyped.computeIfAbsent(each.instance(), instance -> new ArrayList<>())::add);
    }
    return found;
  }

  /** The table as it was at that commit; empty if it had lost no column and no NOT NULL by then. */
  Optional<CapturedTable> at(CapturedTable table, long csn) {
    if (!dropped.containsKey(table.via()) && !retyped.containsKey(table.via())) {
      return Optional.empty();
    }
    Map<String, Long> gone = dropped.getOrDefault(table.via(), Map.of());
    Predicate<String> stays = column -> gone.getOrDefault(column, Long.MAX_VALUE) > csn;
    List<CapturedTable.Field> kept =
        table.fields().stream()
            .filter(field -> stays.test(field.name()))
            .map(
                field ->
                    field.notNull() && takesNull(table, field, csn)
                        ? new CapturedTable.Field(field.column(), false, field.hidden())
                        : field)
            .toList();
    if (kept.equals(table.fields())) {
      return Optional.empty();
    }
    List<String> key = table.key().stream().allMatch(stays) ? table.key() : List.of();
    return Optional.of(
        new CapturedTable(table.id(), table.name(), kept, key, table.via(), table.since()));
  }

  private boolean takesNull(CapturedTable table, CapturedTable.Field field, long csn) {
    return retyped.getOrDefault(table.via(), List.of()).stream()
        .filter(each -> each.csn() <= csn && each.column().equalsIgnoreCase(field.name()))
        .reduce((earlier, later) -> later)
        .filter(last -> !last.notNull())
        .isPresent();
  }

  /** ADD or DROP after the name concerns a mask or the like, and leaves NOT NULL alone. */
  private static Optional<Retyped> retyping(Candidate statement) {
    List<String> names = namesAfter(statement.statement(), "alter", "alter", "column");
    if (names.size() < 2 || names.get(1).matches("(?i)add|drop")) {
      return Optional.empty();
    }
    boolean notNull = names.stream().skip(2).anyMatch("not"::equalsIgnoreCase);
    return Optional.of(new Retyped(names.get(0), statement.csn(), notNull));
  }

  /** The names and words that follow these keywords. */
  private static List<String> namesAfter(String statement, String... keywords) {
    Deque<String> awaited = new ArrayDeque<>(List.of(keywords));
    List<String> names = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(statement); token.find(); ) {
      if (awaited.isEmpty()) {
        Optional.ofNullable(nameIn(token)).ifPresent(names::add);
      } else if (awaited.getFirst().equalsIgnoreCase(token.group("word"))) {
        awaited.removeFirst();
      }
    }
    return names;
  }

  private static @Nullable String nameIn(Matcher token) {
    String bracketed = token.group("bracketed");
    String quoted = token.group("quoted");
    return bracketed != null
        ? bracketed.replace("]]", "]")
        : quoted != null ? quoted.replace("\"\"", "\"") : token.group("word");
  }

  private static Candidate candidate(ResultSet row) throws SQLException {
    return new Candidate(
        row.getString(1),
        row.getString(2),
        CaptureInstances.csnOf(row.getBytes(3)),
        Sql.orEmpty(row, 4));
  }

  private AlteredColumns() {}
}

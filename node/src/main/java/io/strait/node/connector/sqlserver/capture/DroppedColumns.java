package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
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
 * When captured columns were dropped. A change table keeps such a column and has NULL in it from
 * then on, which no row ever held.
 */
final class DroppedColumns {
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

  /** A comment, a string, a name in brackets or quotes, or a word. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*+|/\\*.*?\\*/|'[^']*+'|\\[(?<bracketed>(?:[^]]|]])*+)]"
              + "|\"(?<quoted>(?:[^\"]|\"\")*+)\"|(?<word>[\\p{L}\\p{N}_@#$]++)",
          Pattern.DOTALL);

  private record Candidate(String instance, String column, long csn, String statement) {}

  private final Map<String, Map<String, Long>> byInstance = new HashMap<>();

  /** The job takes the log in order, so this covers every change that was read before. */
  static DroppedColumns read(Connection open) throws SQLException {
    DroppedColumns found = new DroppedColumns();
    for (Candidate each : Sql.list(open, CANDIDATES, DroppedColumns::candidate)) {
      if (drops(each.statement(), each.column())) {
        found
            .byInstance
            .computeIfAbsent(each.instance(), instance -> new HashMap<>())
            .putIfAbsent(each.column(), each.csn());
      }
    }
    return found;
  }

  /** The table without the columns that were gone at that commit; empty if it has none such. */
  Optional<CapturedTable> takenFrom(CapturedTable table, long csn) {
    Map<String, Long> dropped = byInstance.get(table.via());
    if (dropped == null) {
      return Optional.empty();
    }
    Predicate<String> stays = column -> dropped.getOrDefault(column, Long.MAX_VALUE) > csn;
    List<CapturedTable.Field> kept =
        table.fields().stream().filter(field -> stays.test(field.name())).toList();
    if (kept.size() == table.fields().size()) {
      return Optional.empty();
    }
    List<String> key = table.key().stream().allMatch(stays) ? table.key() : List.of();
    return Optional.of(
        new CapturedTable(table.id(), table.name(), kept, key, table.via(), table.since()));
  }

  /** Whether the name follows DROP and then COLUMN. */
  private static boolean drops(String statement, String column) {
    Deque<String> awaited = new ArrayDeque<>(List.of("drop", "column"));
    for (Matcher token = TOKEN.matcher(statement); token.find(); ) {
      if (awaited.isEmpty()) {
        if (column.equalsIgnoreCase(nameIn(token))) {
          return true;
        }
      } else if (awaited.getFirst().equalsIgnoreCase(token.group("word"))) {
        awaited.removeFirst();
      }
    }
    return false;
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

  private DroppedColumns() {}
}

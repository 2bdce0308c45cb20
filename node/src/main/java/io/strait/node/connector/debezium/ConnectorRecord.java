package io.strait.node.connector.debezium;

import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a connector says, in plain types.
 *
 * @param source Debezium's block of that name; empty for progress
 * @param before values by column; one that the log lacks is left out
 */
public record ConnectorRecord(
    Kind kind,
    Map<String, ?> offset,
    Map<String, ?> source,
    @Nullable TableName table,
    Map<String, @Nullable String> before,
    Map<String, @Nullable String> after,
    @Nullable String sql) {
  public enum Kind {
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE,
    STATEMENT,
    HEARTBEAT,
    /** Only from a connector that is set to tell. */
    TRANSACTION_END
  }

  /** DDL, and the table as Debezium's parser sees it afterwards; without columns if dropped. */
  public record Statement(String sql, String tableName, List<Parsed> columns, List<String> key) {}

  /** {@code type} stays as Strait gave it, unless the statement declares one. */
  public record Parsed(
      String name, String type, int size, int scale, boolean notNull, @Nullable String byDefault) {}

  public boolean isProgress() {
    return kind == Kind.HEARTBEAT || kind == Kind.TRANSACTION_END;
  }

  public String sourceText(String field) {
    return Objects.toString(source.get(field), "");
  }

  public String offsetText(String field) {
    return Objects.toString(offset.get(field), "");
  }
}

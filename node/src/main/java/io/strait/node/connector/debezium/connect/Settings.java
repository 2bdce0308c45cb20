package io.strait.node.connector.debezium.connect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.DebeziumTask;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings under which a connector drops nothing, converts nothing and keeps nothing. */
final class Settings {
  /** The key by which our classes find their work, each under its own prefix. */
  static final String ID = "strait.id";

  static final String HISTORY_ID = "schema.history.internal." + ID;

  static Map<String, String> of(String id, DebeziumTask.Work work) {
    Map<String, String> settings = new HashMap<>();
    settings.put("name", id);
    settings.put("topic.prefix", id);
    settings.put("table.include.list", includeList(work.tables()));

    // Sessions come from Strait, so the connector never has an address or a password.
    settings.put("database.connection.factory.class", Sessions.class.getName());
    settings.put("database." + ID, id);
    settings.put("database.hostname", "unused.invalid");
    settings.put("database.user", "unused");
    settings.put("database.password", "unused");
    settings.put("database.query.timeout.ms", "0");

    settings.put("schema.history.internal", GivenTables.class.getName());
    settings.put(HISTORY_ID, id);
    settings.put("schema.history.internal.store.only.captured.tables.ddl", "true");
    settings.put("schema.history.internal.skip.unparseable.ddl", "false");
    settings.put("include.schema.changes", "false");
    settings.put("snapshot.mode", "no_data");
    settings.put("internal.log.position.check.enable", "false"); // each dialect's is finer

    settings.put("converters", "plain");
    settings.put("plain.type", PlainValues.class.getName());
    settings.put("plain." + ID, id);
    settings.put("event.converting.failure.handling.mode", "fail");
    settings.put("event.processing.failure.handling.mode", "fail");
    settings.put("skipped.operations", "none");
    settings.put("tombstones.on.delete", "false");
    settings.put("extended.headers.enabled", "false");

    settings.put("errors.max.retries", "0");
    settings.put("heartbeat.interval.ms", "5");
    settings.put("poll.interval.ms", "200");
    settings.put("query.fetch.size", "500");
    settings.put("max.batch.size", Integer.toString(DebeziumTask.BATCH));
    settings.put("max.queue.size", Integer.toString(4 * DebeziumTask.BATCH));
    settings.put("max.queue.size.in.bytes", Integer.toString(8 << 20));
    settings.put("executor.shutdown.timeout.ms", "2000");

    settings.putAll(work.reading().settings());
    return settings;
  }

  static DebeziumTask.Work work(@Nullable String id) {
    return requireNonNull(DebeziumTask.RUNNING.get(id), "the connector has been closed");
  }

  /** The list is cut at commas, and each part is a regular expression. */
  private static String includeList(List<CapturedTable> tables) {
    return tables.stream()
        .map(table -> table.name().schema() + "." + table.name().name())
        .map(
            name ->
                name.codePoints()
                    .mapToObj(c -> "\\x{" + Integer.toHexString(c) + "}")
                    .collect(joining()))
        .collect(joining(","));
  }

  private Settings() {}
}

package io.strait.node.connector.mysql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.LogEvent;
import io.strait.node.connector.mysql.capture.binlog.LogFaults;
import io.strait.node.connector.mysql.capture.ddl.CapturedTables;
import io.strait.node.connector.mysql.capture.ddl.Cascades;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.connector.mysql.capture.rows.RowEvents;
import io.strait.node.connector.mysql.capture.rows.TableMapEvent;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tables that the log's events refer to by number, each with a reader of its rows. */
final class MappedTables {
  private static final int MOST_KEPT = 10_000;

  private static final class Mapped {
    final LogEvent map;
    long resolvedAt = -1;
    @Nullable RowEvents rows;

    Mapped(LogEvent map) {
      this.map = map;
    }
  }

  private final MySqlServer server;
  private final CapturedTables tables;
  private final Map<Long, Mapped> byNumber = new HashMap<>();
  private @Nullable LogEvent taggingMap;
  private @Nullable RowEvents taggingRows;

  MappedTables(MySqlServer server, CapturedTables tables) {
    this.server = server;
    this.tables = tables;
  }

  /** Between groups, each of which describes its tables anew. */
  void trim() {
    if (byNumber.size() > MOST_KEPT) {
      byNumber.clear();
    }
  }

  void note(LogEvent map) {
    Mapped known = byNumber.get(map.tableId());
    if (known == null || !known.map.body().hasBytesOf(map.body())) {
      byNumber.put(map.tableId(), new Mapped(map));
    }
  }

  /** Null if the event's table is not captured. If it is not as it was known, that is told. */
  @Nullable RowEvents of(LogEvent event, long csn, Consumer<Entry> news) {
    Mapped mapped = byNumber.get(event.tableId());
    if (mapped == null) {
      throw LogFaults.unreadable("rows of a table that it does not describe");
    } else if (mapped.resolvedAt != tables.version()) {
      mapped.rows = resolve(mapped.map, csn, news);
      mapped.resolvedAt = tables.version();
    }
    return mapped.rows;
  }

  /** The tag of the replicat that wrote the group; empty for an application. */
  String originOf(EventGroup group) {
    EventGroup.Tagging tagging = group.tagging();
    if (tagging == null) {
      return "";
    }
    if (taggingRows == null
        || taggingMap == null
        || !taggingMap.body().hasBytesOf(tagging.map().body())) {
      TableMapEvent map = new TableMapEvent(tagging.map(), server.dialect(), server.encodings());
      taggingMap = tagging.map();
      taggingRows = rows(map, map.table(), map.table().definition(""));
    }
    int column = taggingRows.table().indexOf(EventGroup.ORIGIN_COLUMN);
    List<Entry.RowChange> changes = new ArrayList<>();
    taggingRows.decode(tagging.rows(), requireNonNull(tagging.rows().operation()), changes::add);
    Row row = column < 0 ? null : changes.get(changes.size() - 1).after();
    return row == null
        ? ""
        : new String(
            row.data(),
            row.field(column) + Integer.BYTES,
            Math.max(0, row.lengthAt(row.field(column))),
            UTF_8);
  }

  private @Nullable RowEvents resolve(LogEvent event, long csn, Consumer<Entry> news) {
    TableName name = TableMapEvent.nameIn(event, server.dialect());
    Optional<SourceTable> known = tables.find(name);
    if (known.isEmpty() && !tables.wants(name)) {
      return null;
    }
    TableMapEvent map = new TableMapEvent(event, server.dialect(), server.encodings());
    if (map.isOfSequence() || MySqlCatalog.isBookkeeping(map.table())) {
      return null;
    }
    if (known.filter(map::fits).isEmpty()) {
      news.accept(tables.reconcile(map.table(), map::fits, csn));
    }
    SourceTable table = tables.find(name).orElseThrow();
    return rows(map, table, tables.definition(table));
  }

  private RowEvents rows(TableMapEvent map, SourceTable table, TableDefinition definition) {
    return new RowEvents(
        map, table, definition, new Cascades(table, tables.withActingKeys()), server.encodings());
  }
}

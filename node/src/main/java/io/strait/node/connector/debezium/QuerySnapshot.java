package io.strait.node.connector.debezium;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.memory.RowTurn;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a {@link SourceDialect.View}. Where only one session has it, the readers take turns. */
final class QuerySnapshot implements Snapshot {
  private static final int CHUNK_BYTES = 2 << 20;
  private static final int FETCH_ROWS = 500;

  private final SourceDialect dialect;
  private final SourceDialect.View view;
  private final Map<Long, Snapshot.Table> tables = new LinkedHashMap<>();

  QuerySnapshot(SourceDialect dialect, List<TableCatalog.Listed> listed, boolean tied) {
    this.dialect = dialect;
    Map<Long, Long> rows = new HashMap<>();
    listed.forEach(table -> rows.put(table.id(), table.estimatedRows()));
    List<CapturedTable> described = dialect.catalog().describe(listed);
    String instance = dialect.session().instance();
    for (CapturedTable table : dialect.catalog().parentsFirst(described)) {
      if (table.columns().stream().anyMatch(each -> each.type().kind() == DataType.Kind.OTHER)) {
        throw table.refused(table.obstacles());
      }
      TableDefinition definition = table.definition(dialect.session().vendor().engine(), instance);
      tables.put(
          table.id(),
          new Snapshot.Table(definition, rows.getOrDefault(table.id(), 0L), 0, List.of("")));
    }
    view = dialect.view(described, tied);
    try {
      if (!dialect.catalog().describe(listed).equals(described)) {
        throw new Fault(Code.SOURCE_TABLE_BUSY, "A table was altered just now.", "");
      }
    } catch (Fault fault) {
      close();
      throw fault;
    }
  }

  @Override
  public long position() {
    return view.position();
  }

  @Override
  public Optional<Snapshot.Table> table(long sourceId) {
    return Optional.ofNullable(tables.get(sourceId));
  }

  @Override
  public List<Snapshot.Table> tables() {
    return List.copyOf(tables.values());
  }

  @Override
  public Snapshot.Reader openReader() {
    JdbcSession session = Objects.requireNonNullElseGet(view.only(), dialect::openSession);
    return new Snapshot.Reader() {
      @Override
      public void read(
          Snapshot.Table table,
          String slice,
          @Nullable String predicate,
          Consumer<List<Row>> chunks) {
        synchronized (session) {
          query(session, table.definition(), predicate, chunks);
        }
      }

      @Override
      public void close() {
        if (view.only() == null) {
          session.close();
        }
      }
    };
  }

  private void query(
      JdbcSession session,
      TableDefinition table,
      @Nullable String predicate,
      Consumer<List<Row>> chunks) {
    String query =
        "select %s from %s%s%s"
            .formatted(
                table.columns().stream().map(dialect::selected).collect(joining(", ")),
                session.vendor().quote(table.name()),
                view.asOf(),
                predicate == null ? "" : " where " + predicate);
    try (Statement statement = session.connection().createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet result = statement.executeQuery(query);
          RowTurn turn = new RowTurn()) {
        List<Row> chunk = new ArrayList<>();
        int bytes = 0;
        while (result.next()) {
          Row row = row(result, table);
          chunk.add(row);
          bytes += row.size();
          if (bytes >= CHUNK_BYTES) {
            turn.take(row.size());
            chunks.accept(chunk);
            turn.release();
            chunk = new ArrayList<>();
            bytes = 0;
          }
        }
        if (!chunk.isEmpty()) {
          chunks.accept(chunk);
        }
      }
    } catch (SQLException e) {
      throw dialect.explainRead(e, table.name()).orElseGet(() -> session.fault(e));
    }
  }

  private Row row(ResultSet result, TableDefinition table) throws SQLException {
    RowBuilder row = new RowBuilder(16 * table.columns().size());
    for (int i = 0; i < table.columns().size(); i++) {
      Column column = table.columns().get(i);
      try {
        TextRows.add(row, column, dialect.read(result, i + 1, column));
      } catch (TextRows.Unreadable | IllegalArgumentException | DateTimeException e) {
        throw new Fault(
            Code.VALUE_DOES_NOT_FIT,
            "A value of %s in %s cannot be carried: %s."
                .formatted(TableName.readable(column.name()), table.name(), e.getMessage()),
            "Fix the row on the source, then START the process.");
      }
    }
    return TextRows.finish(row, table);
  }

  @Override
  public void close() {
    if (view.only() != null) {
      view.only().close();
    }
  }
}

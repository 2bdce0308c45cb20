package io.strait.node.connector.postgres.transfer;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.CopyText;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.cutover.Transfer;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.value.TextForm;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;

/** The rows of an unlogged table, which no log carries. */
public record UnloggedRows(SourceView source, Session target, TableName from, TableName to)
    implements Transfer {
  @Override
  public String subject() {
    return "the rows of unlogged table " + from;
  }

  @Override
  public boolean isIncremental() {
    return false;
  }

  @Override
  public boolean isTargetEmpty() {
    return target.call(
        open -> !Sql.holds(open, "select true from " + Quote.table(to) + " limit 1"));
  }

  @Override
  public void copy(boolean mayReplace) {
    if (!mayReplace) {
      throw new Fault(
          Code.TARGET_TABLE_REFUSED, "Its " + to + " has rows of its own; empty it.", "");
    }
    try (Snapshot view = source.view(new Selection(List.of(Selection.exactly(from)), List.of()));
        Snapshot.Reader reader = view.openReader()) {
      Snapshot.Table table =
          view.tables().stream()
              .filter(each -> each.definition().name().equals(from))
              .findFirst()
              .orElseThrow(
                  () ->
                      new Fault(Code.PLAN_OUTDATED, "Table " + from + " has gone.", "Try again."));
      target.transact(
          open -> {
            Sql.execute(open, "delete from only " + Quote.table(to));
            copy(table, reader, open);
            return true;
          });
    }
  }

  private void copy(Snapshot.Table table, Snapshot.Reader reader, Connection open) {
    List<Column> columns = table.definition().columns();
    int[] stored =
        IntStream.range(0, columns.size()).filter(i -> !columns.get(i).generated()).toArray();
    String statement =
        IntStream.of(stored)
            .mapToObj(i -> Quote.name(columns.get(i).name()))
            .collect(joining(", ", "copy " + Quote.table(to) + " (", ") from stdin"));
    TextForm text = new TextForm(table.definition());
    reader.read(
        table,
        "",
        chunk -> {
          List<Row> rows = chunk.stream().map(row -> text.convert(row).select(stored)).toList();
          byte[] lines = new byte[rows.stream().mapToInt(CopyText::longest).sum()];
          int length = 0;
          for (Row row : rows) {
            length = CopyText.write(row, lines, length);
          }
          try {
            open.unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn(statement, new ByteArrayInputStream(lines, 0, length));
          } catch (SQLException e) {
            throw target.fault(e);
          } catch (IOException inMemory) {
            throw new UncheckedIOException(inMemory);
          }
        });
  }
}

package io.strait.node.connector.postgres.transfer;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.cutover.Transfer;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/** The rows of an unlogged table, which pass from one COPY into another. */
public record UnloggedRows(Session source, Session target, TableName from, TableName to)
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
    String columns =
        source.call(open -> PostgresCatalog.attributes(open, from)).stream()
            .filter(column -> !column.generated())
            .map(column -> Quote.name(column.name()))
            .collect(joining(", ", " (", ")"));
    target.transact(
        open -> {
          Sql.execute(open, "delete from only " + Quote.table(to));
          CopyIn in =
              open.unwrap(PGConnection.class)
                  .getCopyAPI()
                  .copyIn("copy " + Quote.table(to) + columns + " from stdin");
          try {
            CopyOut out =
                source.call(
                    reader ->
                        reader
                            .unwrap(PGConnection.class)
                            .getCopyAPI()
                            .copyOut("copy " + Quote.table(from) + columns + " to stdout"));
            for (byte[] row = out.readFromCopy(); row != null; row = out.readFromCopy()) {
              in.writeToCopy(row, 0, row.length);
            }
            return in.endCopy();
          } finally {
            if (in.isActive()) {
              in.cancelCopy();
            }
          }
        });
  }
}

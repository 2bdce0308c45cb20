package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.session.MariaDbSequences;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** Reads the first number of each sequence that the server has not yet cached. */
final class MariaDbSequenceReader implements SequenceReader {
  private final JdbcSession session;
  private final LongSupplier present;

  /** Takes over the session. {@code present} gives the log's position. */
  MariaDbSequenceReader(JdbcSession session, LongSupplier present) {
    this.session = session;
    this.present = present;
    session.execute("set lock_wait_timeout = 0");
  }

  @Override
  public List<Listed> list(Predicate<String> schemas) {
    List<Listed> listed = new ArrayList<>();
    for (String schema :
        session.call(open -> Sql.list(open, "show databases", row -> row.getString(1)))) {
      if (schemas.test(schema)
          && !MySqlCatalog.isReserved(new TableName(schema, ""))
          && !session.call(open -> MariaDbSequences.in(open, schema)).isEmpty()) {
        session
            .call(open -> MariaDbSequences.usedBy(open, schema))
            .forEach(
                (name, uses) ->
                    listed.add(
                        new Listed(
                            name,
                            uses.stream()
                                .map(use -> new SequenceValue.Use(use.table(), use.column()))
                                .toList(),
                            true)));
      }
    }
    return listed;
  }

  @Override
  public Reading read(List<Listed> sequences, boolean thorough) {
    long csn = present.getAsLong();
    return new Reading(
        csn,
        sequences.stream()
            .flatMap(
                sequence ->
                    session
                        .call(
                            open ->
                                MariaDbSequences.ask(
                                    open,
                                    "select next_not_cached_value from "
                                        + session.vendor().quote(sequence.name()),
                                    row -> sequence.at(row.getLong(1), false)))
                        .stream())
            .toList());
  }

  @Override
  public void close() {
    session.close();
  }
}

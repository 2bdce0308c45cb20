package io.strait.node.connector.oracle.capture;

import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.oracle.session.OracleSequences;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the first number of each sequence that the server has not yet cached. It takes no lock. */
final class OracleSequenceReader implements SequenceReader {
  /** Larger numbers do not fit the trail. */
  private static final String NUMBERS =
      "select sequence_name, last_number from dba_sequences where sequence_owner = ? and abs(last_number) <= "
          + Long.MAX_VALUE;

  private final JdbcSession session;

  /** Takes over the session. */
  OracleSequenceReader(JdbcSession session) {
    this.session = session;
  }

  @Override
  public List<Listed> list(Predicate<String> schemas) {
    return session
        .call(
            open ->
                OracleSequences.in(
                    open,
                    Sql.list(
                            open,
                            "select distinct sequence_owner from dba_sequences",
                            row -> row.getString(1))
                        .stream()
                        .filter(schemas)
                        .toList()))
        .stream()
        .filter(
            each ->
                schemas.test(each.name().schema())
                    && !each.name().schema().equals(OracleSource.OWN + "JOURNAL"))
        .map(
            each ->
                new Listed(
                    each.name(),
                    each.counter().uses().stream()
                        .map(use -> new SequenceValue.Use(use.table(), use.column()))
                        .toList(),
                    true))
        .toList();
  }

  @Override
  public Reading read(List<Listed> sequences, boolean thorough) {
    long csn = new RedoLogs(session).currentScn();
    Map<TableName, Long> numbers = new HashMap<>();
    for (String schema : sequences.stream().map(each -> each.name().schema()).collect(toSet())) {
      session
          .call(
              open ->
                  Sql.list(
                      open,
                      NUMBERS,
                      row -> Map.entry(new TableName(schema, row.getString(1)), row.getLong(2)),
                      schema))
          .forEach(each -> numbers.put(each.getKey(), each.getValue()));
    }
    return new Reading(
        csn,
        sequences.stream()
            .flatMap(
                each ->
                    Stream.ofNullable(numbers.get(each.name()))
                        .map(number -> each.at(number, false)))
            .toList());
  }

  @Override
  public void close() {
    session.close();
  }
}

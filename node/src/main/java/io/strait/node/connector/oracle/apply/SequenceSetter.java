package io.strait.node.connector.oracle.apply;

import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.oracle.session.OracleSequences;
import io.strait.node.connector.oracle.session.OracleSequences.Sequence;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.cutover.Counter;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Moves a target's sequences forward to where the source's stand, and commits nothing. Only drawing
 * a number shows where a sequence stands within its cache.
 */
final class SequenceSetter {
  /** A wider gap is closed by DDL, in a transaction of its own. */
  private static final BigInteger MOST_DRAWS = BigInteger.valueOf(100_000);

  private static final long FRESH_NANOS = Duration.ofSeconds(10).toNanos();

  private final DdlDialect ddl;
  private final Set<String> schemas = new HashSet<>();
  private List<Sequence> known = List.of();
  private long listedAt;

  SequenceSetter(DdlDialect ddl) {
    this.ddl = ddl;
  }

  List<SequenceValue> follow(Connection open, List<SequenceValue> values, Consumer<String> notes)
      throws SQLException {
    boolean more =
        schemas.addAll(
            values.stream()
                .flatMap(
                    value ->
                        Stream.concat(
                            Stream.of(value.name()),
                            value.uses().stream().map(SequenceValue.Use::table)))
                .map(name -> ddl.stored(name.schema()))
                .toList());
    if (more || System.nanoTime() - listedAt > FRESH_NANOS) {
      known = OracleSequences.in(open, schemas);
      listedAt = System.nanoTime();
    }
    List<SequenceValue> found = new ArrayList<>();
    for (SequenceValue value : values) {
      for (Sequence sequence : counterpart(value).stream().toList()) {
        try {
          if (advance(open, sequence, value)) {
            found.add(value);
          }
        } catch (java.sql.SQLRecoverableException lost) {
          throw lost;
        } catch (SQLException refused) {
          notes.accept(
              "Sequence %s does not keep up with the source's (ORA-%05d). GRANT SELECT and ALTER on it, and see that its range is as wide; CUTOVER sets it too."
                  .formatted(sequence.name(), refused.getErrorCode()));
        }
      }
    }
    return found;
  }

  /** A column's own sequence counts before one of the same name. */
  private Optional<Sequence> counterpart(SequenceValue value) {
    List<Counter.Use> uses =
        value.uses().stream()
            .map(use -> new Counter.Use(ddl.stored(use.table()), ddl.stored(use.column()), true))
            .toList();
    TableName name = ddl.stored(value.name());
    return Stream.concat(
            known.stream().filter(each -> uses.stream().anyMatch(each.counter()::serves)),
            known.stream().filter(each -> name.equals(each.counter().sequence())))
        .findFirst();
  }

  /** False if it has come only a part of the way. */
  private boolean advance(Connection open, Sequence sequence, SequenceValue value)
      throws SQLException {
    Counter.Range range = sequence.counter().range();
    String draw = ddl.vendor().quote(sequence.name()) + ".nextval";
    BigInteger number = BigInteger.valueOf(value.number());
    BigInteger last = value.drawn() ? number : range.before(number);
    BigInteger drawn =
        Sql.first(open, "select " + draw + " from dual", row -> Counter.number(row, 1))
            .orElseThrow();
    BigInteger draws = last.subtract(drawn).divide(BigInteger.valueOf(range.step()));
    boolean isFar = draws.compareTo(MOST_DRAWS) > 0;
    if (isFar && restart(open, sequence.counter(), range.beyond(last, drawn))) {
      return true;
    } else if (draws.signum() > 0) {
      Sql.update(
          open,
          "declare n number; begin for i in 1 .. ? loop n := " + draw + "; end loop; end;",
          draws.min(MOST_DRAWS).longValue());
    }
    return !isFar;
  }

  /** False if an identity's table is in use, as it is while this session has rows in it. */
  private static boolean restart(Connection open, Counter counter, BigInteger next)
      throws SQLException {
    try {
      Sql.update(
          open,
          "declare pragma autonomous_transaction; begin execute immediate ?; end;",
          OracleSequences.restart(open, counter, next));
      return true;
    } catch (SQLException e) {
      if (e.getErrorCode() != OracleVendor.RESOURCE_BUSY) {
        throw e;
      }
      return false;
    }
  }
}

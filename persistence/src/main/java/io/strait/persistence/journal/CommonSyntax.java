package io.strait.persistence.journal;

import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL and SQLite have in common. {@code forUpdate} is what makes a query lock its rows.
 */
record CommonSyntax(String forUpdate) implements JournalSyntax {
  @Override
  public String limit(String rows) {
    return " limit " + rows;
  }

  @Override
  public String rowAfter(String rows) {
    return " limit 1 offset " + rows;
  }

  @Override
  public String firstBytes(String column, int bytes) {
    return "substr(" + column + ", 1, " + bytes + ")";
  }

  @Override
  public List<Boolean> insertEachIfAbsent(
      Connection open, String insert, List<@Nullable Object[]> rows) throws SQLException {
    try (PreparedStatement batch = open.prepareStatement(insert + " on conflict do nothing")) {
      for (@Nullable Object[] row : rows) {
        Sql.bind(batch, row).addBatch();
      }
      return IntStream.of(batch.executeBatch()).mapToObj(count -> count != 0).toList();
    }
  }

  @Override
  public Optional<Long> returning(
      Connection open, String statement, String column, @Nullable Object... parameters)
      throws SQLException {
    return Sql.first(open, statement + " returning " + column, row -> row.getLong(1), parameters);
  }

  // Counting, unlike EXISTS, reads every row, so all are locked and in one order.
  @Override
  public int updateMembers(Connection open, UnaryOperator<String> update, Object... parameters)
      throws SQLException {
    String locked =
        "with locked as materialized (select * from member order by incarnation "
            + forUpdate
            + ") ";
    return Sql.update(open, locked + update.apply("locked"), parameters);
  }
}

package io.strait.persistence.journal;

import io.strait.persistence.sql.Sql;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** As Oracle 19 spells it. */
final class OracleSyntax implements JournalSyntax {
  static final int DUPLICATE_KEY = 1;

  @Override
  public String limit(String rows) {
    return " fetch first " + rows + " rows only";
  }

  @Override
  public String rowAfter(String rows) {
    return " offset " + rows + " rows fetch next 1 rows only";
  }

  @Override
  public String firstBytes(String column, int bytes) {
    return "dbms_lob.substr(" + column + ", " + bytes + ", 1)";
  }

  // MERGE would miss a row that is not yet committed. An insert that fails leaves the transaction
  // as it was.
  @Override
  public List<Boolean> insertEachIfAbsent(
      Connection open, String insert, List<@Nullable Object[]> rows) throws SQLException {
    List<Boolean> added = new ArrayList<>();
    for (@Nullable Object[] row : rows) {
      try {
        added.add(Sql.update(open, insert, row) == 1);
      } catch (SQLException e) {
        if (e.getErrorCode() != DUPLICATE_KEY) {
          throw e;
        }
        added.add(false);
      }
    }
    return added;
  }

  @Override
  public Optional<Long> returning(
      Connection open, String statement, String column, @Nullable Object... parameters)
      throws SQLException {
    return call(open, "begin " + statement + " returning " + column + " into ?; end;", parameters);
  }

  @Override
  public int updateMembers(Connection open, UnaryOperator<String> update, Object... parameters)
      throws SQLException {
    String block =
        "begin lock table member in exclusive mode wait 5; "
            + update.apply("member")
            + "; ? := sql%rowcount; commit; end;";
    return call(open, block, parameters).orElseThrow().intValue();
  }

  /** The block's last placeholder takes its result. */
  private static Optional<Long> call(Connection open, String block, @Nullable Object[] parameters)
      throws SQLException {
    try (CallableStatement call = open.prepareCall(block)) {
      int result = parameters.length + 1;
      call.registerOutParameter(result, Types.BIGINT);
      Sql.bind(call, parameters).execute();
      long value = call.getLong(result);
      return call.wasNull() ? Optional.empty() : Optional.of(value);
    }
  }
}

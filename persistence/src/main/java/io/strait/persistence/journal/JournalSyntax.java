package io.strait.persistence.journal;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The few statements that have no spelling common to all journal databases. */
public interface JournalSyntax {
  /** Ends an ordered query after so many rows. */
  String limit(String rows);

  /** Ends an ordered query, which then gives only the row that follows so many. */
  String rowAfter(String rows);

  /** An expression for the first bytes of a binary column. */
  String firstBytes(String column, int bytes);

  /**
   * Runs an insert once for each list of parameters, and says of each whether its keys were new.
   */
  List<Boolean> insertEachIfAbsent(Connection open, String insert, List<@Nullable Object[]> rows)
      throws SQLException;

  default boolean insertIfAbsent(Connection open, String insert, @Nullable Object... parameters)
      throws SQLException {
    return insertEachIfAbsent(open, insert, Collections.singletonList(parameters)).get(0);
  }

  /** Runs a statement that writes one row or none, and gives a number of that row. */
  Optional<Long> returning(
      Connection open, String statement, String column, @Nullable Object... parameters)
      throws SQLException;

  /**
   * Locks every row of {@code member}, updates and commits, in one round trip: a node that freezes
   * holds no lock.
   *
   * @param update makes the statement from the name under which it must count the locked rows
   */
  int updateMembers(Connection open, UnaryOperator<String> update, Object... parameters)
      throws SQLException;
}

package io.strait.node.warehouse.mapping;

import io.strait.config.InputException;
import io.strait.config.syntax.SqlLexer;
import io.strait.config.syntax.SqlLexer.Token;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.change.TableName;
import java.util.List;

/**
 * Refuses a query that asks a change journal's view for a subscriber in the wrong letter case. It
 * would read no row, and the UNLOCK after it would purge the changes.
 */
final class SubscriberFilters {
  static void check(String query, Warehouse db) {
    List<Token> tokens = SqlLexer.all(query, db.sqlDialect().flavor());
    if (tokens.stream().noneMatch(token -> token.bare().matches("(?i)(strait_)?jv_.*"))) {
      return;
    }
    for (int i = 2; i < tokens.size(); i++) {
      if (tokens.get(i - 2).bare().equalsIgnoreCase("jrn_subscriber")
          && tokens.get(i - 1).is("=")
          && tokens.get(i).kind() == SqlLexer.Kind.TEXT) {
        requireItsCase(tokens.get(i).bare(), db);
      }
    }
  }

  private static void requireItsCase(String written, Warehouse db) {
    TableName subscribers = db.own("change_subscriber");
    if (db.describe(subscribers).isEmpty()) {
      return;
    }
    List<String> alike =
        db
            .list(
                "select subscriber from " + db.sqlDialect().quote(subscribers),
                row -> row.getString(1))
            .stream()
            .filter(written::equalsIgnoreCase)
            .toList();
    if (!alike.isEmpty() && !alike.contains(written)) {
      throw new InputException(
          "the query asks for subscriber '%s', which the views spell '%s'; write jrn_subscriber = '%2$s'"
              .formatted(written, alike.get(0)));
    }
  }

  private SubscriberFilters() {}
}

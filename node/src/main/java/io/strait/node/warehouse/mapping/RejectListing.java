package io.strait.node.warehouse.mapping;

import io.strait.config.api.Rejects;
import io.strait.config.params.MappingParams;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.change.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** VIEW REJECTS. It reads only the error table, and so works while the query is broken. */
final class RejectListing {
  private static final int MOST_ROWS = 100;
  private static final int FETCHED_ROWS = 5;
  private static final int LONGEST_VALUE = 200;

  static Rejects of(Warehouse db, MappingParams params) {
    SqlDialect sql = db.sqlDialect();
    TableName name = ErrorTable.nameFor(Binding.one(db, params.target()).name(), sql);
    Optional<Table> table = db.describe(name);
    if (table.isEmpty()) {
      return new Rejects(name.toString(), 0, List.of(), List.of());
    }
    List<String> columns = new ArrayList<>(List.of(sql.fold("err_check"), sql.fold("err_time")));
    String from = sql.quote(name) + " where err_mapping = " + sql.literal(params.name());
    Stream.of("err_line", "err_detail")
        .map(sql::fold)
        .filter(
            column ->
                table.get().field(column).isPresent()
                    && db.count(from + " and " + column + " is not null") > 0)
        .forEach(columns::add);
    Field.names(table.get().fields()).stream()
        .filter(column -> !ErrorTable.isOwn(column))
        .forEach(columns::add);
    List<Rejects.Row> rows =
        db.withStatement(
            statement -> {
              statement.setMaxRows(MOST_ROWS);
              statement.setFetchSize(FETCHED_ROWS);
              return read(
                  statement.executeQuery("select " + sql.list("", columns) + " from " + from),
                  columns.size());
            });
    return new Rejects(name.toString(), db.count(from), columns, rows);
  }

  private static List<Rejects.Row> read(ResultSet result, int columns) throws SQLException {
    List<Rejects.Row> rows = new ArrayList<>();
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (int i = 1; i <= columns; i++) {
        values.add(shown(result.getString(i)));
      }
      rows.add(new Rejects.Row(values));
    }
    return rows;
  }

  private static String shown(@Nullable String value) {
    if (value == null) {
      return "NULL";
    }
    boolean isLong = value.codePointCount(0, value.length()) > LONGEST_VALUE;
    String start = isLong ? value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE)) : value;
    return "'" + start.replace("'", "''") + (isLong ? "'..." : "'");
  }

  private RejectListing() {}
}

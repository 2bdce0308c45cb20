package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.TypeCatalog;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.value.Images;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;
import org.postgresql.jdbc.PgResultSet;

/** Runs the statement of a SQLEXEC, so that its failure leaves the transaction as it was. */
final class UserQuery {
  /** Its names are looked up as in any other session of the login. */
  private static final String ENTER = "savepoint lookup; set local search_path to default";

  private static final String LEAVE = "set local search_path = pg_catalog, pg_temp; release lookup";

  static Optional<RowTarget.Found> run(
      PostgresWriteSession session, String query, List<@Nullable String> values) {
    session.execute(ENTER);
    try {
      Optional<RowTarget.Found> found = session.write(open -> firstRow(open, query, values));
      session.execute(LEAVE);
      return found;
    } catch (Rejection rejection) {
      session.execute("rollback to lookup; release lookup");
      throw rejection;
    }
  }

  /** The statement that calls a routine with these named parameters. */
  static String callOf(PostgresWriteSession session, String routine, List<String> given) {
    String query =
        """
    select array_to_string(array(
             select quote_ident(name) || ' => null' from unnest(proargnames, proargmodes) a (name, mode)
             where mode in ('o', 'b') and lower(name) <> all (string_to_array(?, ','))), ', ')
    from pg_proc p join pg_namespace n on n.oid = pronamespace
    where prokind = 'p' and proname = ? and coalesce(nspname = ?, pg_function_is_visible(p.oid))
      and string_to_array(?, ',') <@ coalesce(proargnames, '{}')
    order by pronargs""";
    List<String> parts = List.of(routine.toLowerCase(Locale.ROOT).split("\\.", -1));
    String names = String.join(",", given);
    String schema = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
    // A procedure must be given a place for each value that it returns.
    Optional<String> outputs =
        run(session, query, Arrays.asList(names, parts.get(parts.size() - 1), schema, names))
            .map(found -> Images.text(found.row(), found.row().start()));
    return Stream.concat(
            given.stream().map(name -> name + " => ?"),
            outputs.filter(any -> !any.isEmpty()).stream())
        .collect(
            Collectors.joining(
                ", ", (outputs.isPresent() ? "call " : "select * from ") + routine + "(", ")"));
  }

  private static Optional<RowTarget.Found> firstRow(
      Connection open, String query, List<@Nullable String> values) throws SQLException {
    try (PreparedStatement statement = open.prepareStatement(query)) {
      // A statement that the driver prepares on the server comes back in binary form.
      statement.unwrap(PGStatement.class).setPrepareThreshold(0);
      statement.setMaxRows(1);
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i), Types.OTHER);
      }
      if (!statement.execute() || !statement.getResultSet().next()) {
        return Optional.empty();
      }
      PgResultSet result = statement.getResultSet().unwrap(PgResultSet.class);
      List<Column> columns = new ArrayList<>();
      List<@Nullable String> texts = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        DataType type =
            PostgresTypes.shared(new TypeCatalog.BaseType(result.getColumnOID(i), -1, ""));
        columns.add(Column.computed(result.getMetaData().getColumnLabel(i), type, false));
        texts.add(result.getString(i));
      }
      return Optional.of(new RowTarget.Found(columns, Images.row(texts)));
    }
  }

  private UserQuery() {}
}

package io.strait.node.connector.jdbc.apply;

import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.value.Images;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls the procedure or function of a SQLEXEC, with the parameters that the catalog lists. */
final class UserRoutine {
  private static final String RETURNED = "return_value";

  /**
   * {@code given} is its place among the values, or -1; {@code mode} is one of {@link
   * DatabaseMetaData}'s.
   */
  private record Parameter(String name, int mode, int type, int given) {
    boolean isRead() {
      return mode != DatabaseMetaData.procedureColumnIn;
    }

    boolean isWritten() {
      return mode == DatabaseMetaData.procedureColumnIn
          || mode == DatabaseMetaData.procedureColumnInOut;
    }
  }

  private final List<Parameter> parameters = new ArrayList<>();
  private final String call;

  UserRoutine(Connection open, String routine, List<String> given) throws SQLException {
    DatabaseMetaData about = open.getMetaData();
    List<String> parts =
        List.of(
            (about.storesUpperCaseIdentifiers() ? routine.toUpperCase(Locale.ROOT) : routine)
                .split("\\.", -1));
    String name = parts.get(parts.size() - 1);
    String owner = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
    try (ResultSet rows =
        about.supportsSchemasInProcedureCalls()
            ? about.getProcedureColumns(null, owner == null ? open.getSchema() : owner, name, "%")
            : about.getProcedureColumns(
                owner == null ? open.getCatalog() : owner, null, name, "%")) {
      while (rows.next()) {
        // The name is a pattern there, and SQL Server adds a number to it.
        if (rows.getString("PROCEDURE_NAME").replaceFirst(";.*", "").equalsIgnoreCase(name)) {
          int mode = rows.getInt("COLUMN_TYPE");
          String own =
              mode == DatabaseMetaData.procedureColumnReturn
                  ? RETURNED
                  : rows.getString("COLUMN_NAME").replace("@", "").toLowerCase(Locale.ROOT);
          parameters.add(new Parameter(own, mode, rows.getInt("DATA_TYPE"), given.indexOf(own)));
        }
      }
    }
    requireFit(routine, given);
    boolean returns =
        parameters.stream().anyMatch(each -> each.mode() == DatabaseMetaData.procedureColumnReturn);
    call =
        (returns ? "{? = call " : "{call ")
            + routine
            + "("
            + String.join(", ", Collections.nCopies(parameters.size() - (returns ? 1 : 0), "?"))
            + ")}";
  }

  private void requireFit(String routine, List<String> given) throws SQLException {
    List<String> taken =
        parameters.stream().filter(Parameter::isWritten).map(Parameter::name).toList();
    if (!taken.containsAll(given)
        || parameters.stream().anyMatch(each -> !each.isRead() && each.given() < 0)) {
      throw new SQLException(
          parameters.isEmpty()
              ? "the login finds no routine " + routine + " with parameters"
              : routine + " takes the parameters " + taken + ", and PARAMS has " + given,
          "42000");
    }
  }

  /** Its row has what the routine returns. */
  Optional<RowTarget.Found> call(Connection open, List<@Nullable String> values)
      throws SQLException {
    try (CallableStatement statement = open.prepareCall(call)) {
      for (int i = 0; i < parameters.size(); i++) {
        Parameter parameter = parameters.get(i);
        if (parameter.isRead()) {
          statement.registerOutParameter(i + 1, parameter.type());
        }
        if (parameter.isWritten()) {
          statement.setString(i + 1, parameter.given() < 0 ? null : values.get(parameter.given()));
        }
      }
      statement.execute();
      List<Column> columns = new ArrayList<>();
      List<@Nullable String> texts = new ArrayList<>();
      for (int i = 0; i < parameters.size(); i++) {
        if (parameters.get(i).isRead()) {
          Kind kind = UserQuery.kindOf(parameters.get(i).type());
          columns.add(Column.computed(parameters.get(i).name(), DataType.of(kind), false));
          Object value =
              switch (kind) {
                case DECIMAL -> statement.getBigDecimal(i + 1);
                case BYTES -> statement.getBytes(i + 1);
                case BOOLEAN -> statement.getBoolean(i + 1) ? "t" : "f";
                case TIMESTAMP -> statement.getObject(i + 1, LocalDateTime.class);
                case INSTANT -> statement.getObject(i + 1, OffsetDateTime.class);
                default -> statement.getString(i + 1);
              };
          texts.add(value == null || statement.wasNull() ? null : UserQuery.text(value));
        }
      }
      return Optional.of(new RowTarget.Found(columns, Images.row(texts)));
    }
  }
}

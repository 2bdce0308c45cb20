package io.strait.node.connector.mysql.warehouse;

import static java.util.Objects.requireNonNullElse;

import com.esotericsoftware.kryo.io.Output;
import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.warehouse.JdbcWarehouse;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Triggers;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A mapping on MySQL or MariaDB. Only MariaDB's work tables are temporary, since MySQL cannot name
 * such a table twice in a statement.
 */
public final class MySqlWarehouse extends JdbcWarehouse {
  private final boolean mariaDb;
  private final WriterPause gate;
  private final SqlDialect sqlDialect = new Statements();

  public MySqlWarehouse(TargetSession writing, Supplier<JdbcSession> sessions) {
    super(writing, new MySqlDatabase(writing.session(), writing.dialect()));
    gate = new WriterPause(sessions);
    mariaDb = call(MySqlVendor::isMariaDb);
    // A mapping is an ordinary writer, for which the target's keys and triggers count.
    update("set foreign_key_checks = 1, @strait_replicat = null");
    // Readers and writers queue behind DDL that waits for a table.
    update("set lock_wait_timeout = 2");
  }

  @Override
  public Optional<DataType.Kind> kindOf(Output output) {
    return output.typeName().equalsIgnoreCase("bit")
        ? Optional.of(DataType.Kind.INT64)
        : Optional.empty();
  }

  @Override
  public SqlDialect sqlDialect() {
    return sqlDialect;
  }

  /** A value that is truncated or incorrect has a general state. */
  @Override
  protected boolean isOfValue(SQLException failure) {
    return super.isOfValue(failure) || Set.of(1265, 1366).contains(failure.getErrorCode());
  }

  @Override
  protected String viewQuery() {
    return "select view_definition from information_schema.views where table_schema = ? and table_name = ?";
  }

  @Override
  protected String rulesQuery() {
    return mariaDb
        ? "select constraint_name, check_clause from information_schema.check_constraints"
            + " where constraint_schema = ? and table_name = ? order by 1"
        : """
          select constraint_name, replace(check_clause, '\\\\''', '''')
          from information_schema.table_constraints
          join information_schema.check_constraints using (constraint_schema, constraint_name)
          where table_schema = ? and table_name = ? and enforced = 'YES' order by 1""";
  }

  @Override
  protected String tablesQuery() {
    return """
        select table_schema, table_name from information_schema.tables
        where table_type in ('BASE TABLE', 'SYSTEM VERSIONED')
          and table_schema not in ('mysql', 'sys', 'performance_schema')""";
  }

  /** Said to take NULL, or a TIMESTAMP of an older server would set itself. */
  @Override
  protected String declared(NativeColumn column) {
    return super.declared(column) + (column.type().equals("timestamp") ? " null" : "");
  }

  @Override
  protected String workKind() {
    return mariaDb ? "temporary table" : "table";
  }

  /** A FLOAT shows only six digits, and a BIT its bytes. */
  @Override
  public String selected(String column, Output output) {
    if (output.typeName().equalsIgnoreCase("bit")) {
      return column + " + 0";
    }
    return output.type() == java.sql.Types.REAL ? "cast(" + column + " as double)" : column;
  }

  @Override
  public Triggers triggers(String prefix) {
    return new MySqlTriggers(this, prefix, gate);
  }

  @Override
  public List<Routine> routines(@Nullable String schema, String name) {
    return about(
        new TableName(requireNonNullElse(schema, schemaOf(name).orElse("")), name),
        "select routine_schema, routine_name, routine_definition from information_schema.routines where routine_schema = ? and routine_name = ? order by routine_type",
        row -> new Routine(new TableName(row.getString(1), row.getString(2)), row.getString(3)));
  }

  @Override
  public void close() {
    gate.close();
    super.close();
  }

  private final class Statements extends SqlDialect {
    @Override
    public Flavor flavor() {
      return Flavor.MYSQL;
    }

    @Override
    public String excerpt(String value, int characters) {
      return "left(cast(%s as char), %d)".formatted(value, characters);
    }

    @Override
    public String quote(String name) {
      return writing.vendor().quote(name);
    }

    @Override
    public String literal(String text) {
      return super.literal(text.replace("\\", "\\\\"));
    }

    @Override
    public String number() {
      return "bigint";
    }

    @Override
    public String text(int characters) {
      return "varchar(" + characters + ")";
    }

    @Override
    public String timestamp() {
      return "datetime";
    }

    /** The other table leads, so that only the rows that it names are read and locked. */
    @Override
    public String updateFrom(
        String table, String rows, String on, Map<String, String> values, String where) {
      return "update %s s straight_join %s t on %s set %s where %s"
          .formatted(rows, table, on, assign("t.", values), where);
    }

    /** An alias after DELETE would need a default database. */
    @Override
    public String deleteFrom(String table, String rows, Function<String, String> on) {
      return "delete %s from %s s straight_join %1$s on %s"
          .formatted(table, rows, on.apply(table + "."));
    }

    @Override
    public String differ(Field field, String one, String other) {
      return (field.declared().contains(" collate ")
              ? "not (cast(%s as binary) <=> cast(%s as binary))"
              : "not (%s <=> %s)")
          .formatted(one, other);
    }

    @Override
    public Optional<Unlimited> unlimited(Field field) {
      return unlimited(field, "varchar", "longtext");
    }

    @Override
    public String retype(String table, Field field) {
      return "alter table %s modify %s".formatted(table, define(List.of(field)));
    }
  }
}

package io.strait.node.connector.sqlserver.warehouse;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.warehouse.JdbcTriggers;
import io.strait.node.connector.jdbc.warehouse.JdbcWarehouse;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Triggers;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A mapping on SQL Server. FOLLOW needs a database that allows snapshot isolation. */
public final class SqlServerWarehouse extends JdbcWarehouse {
  private final SqlDialect sqlDialect = new Statements();
  private final SqlServerDatabase database;

  public SqlServerWarehouse(TargetSession writing) {
    this(writing, new SqlServerDatabase(writing.session(), writing.dialect()));
  }

  private SqlServerWarehouse(TargetSession writing, SqlServerDatabase database) {
    super(writing, database);
    this.database = database;
  }

  @Override
  public SqlDialect sqlDialect() {
    return sqlDialect;
  }

  /** Overflows and truncations. */
  @Override
  protected boolean isOfValue(SQLException failure) {
    return super.isOfValue(failure)
        || Set.of(220, 232, 2628, 8115, 8152).contains(failure.getErrorCode());
  }

  @Override
  protected String viewQuery() {
    return "select object_definition(object_id) from sys.views where schema_name(schema_id) = ? and name = ?";
  }

  @Override
  protected String rulesQuery() {
    return "select name, definition from sys.check_constraints where schema_name(schema_id) = ?"
        + " and object_name(parent_object_id) = ? and is_disabled = 0 order by 1";
  }

  @Override
  protected String tablesQuery() {
    return "select schema_name(schema_id), name from sys.tables where is_ms_shipped = 0";
  }

  /** The union keeps an identity column from staying one. */
  @Override
  protected String createAs(String table, String what, String from) {
    return "select %s into %s from %s where 1 = 0 union all select %1$s from %3$s where 1 = 0"
        .formatted(what, table, from);
  }

  @Override
  public Triggers triggers(String prefix) {
    return new JdbcTriggers(this, prefix) {
      @Override
      protected String triggersQuery() {
        return "select object_schema_name(object_id), name from sys.triggers where name like ?";
      }

      @Override
      protected String notesQuery() {
        return "select name from sys.tables where schema_name(schema_id) = ? and name like ?";
      }

      /** With NOCOUNT, the writer still sees its own count of rows. */
      @Override
      protected void addTriggers(Watch watch, String name) {
        Optional<String> obstacle = SqlServerTriggerGuard.obstacle(database, watch.table());
        if (obstacle.isPresent()) {
          throw new Fault(
              Code.SOURCE_TABLE_REFUSED,
              "Table " + watch.table() + " cannot be followed: " + obstacle.get() + ".",
              "Then START the mapping.");
        }
        List<String> columns = Field.names(watch.fields());
        String notes = sql.quote(watch.notes());
        String images =
            "select %s from deleted where %s union all select %1$s from inserted"
                .formatted(sql.list("", columns), SqlServerTriggerGuard.COMPILED_LATE);
        String byRow =
            columns.isEmpty()
                ? ""
                : "%s if %s %s; else "
                    .formatted(
                        SqlServerTriggerGuard.PREPARE,
                        SqlServerTriggerGuard.stillHas(columns, notes),
                        sql.insert(notes, columns, images));
        update(
            """
            create trigger %s on %s with execute as self after insert, update, delete as begin
              set nocount on;
              %sif exists (select 1 from inserted union all select 1 from deleted) %s;
            end"""
                .formatted(
                    sql.quote(new TableName(watch.table().schema(), name)),
                    sql.quote(watch.table()),
                    byRow,
                    noteWhole(watch)));
      }

      @Override
      public void prepare() {
        outsideTransaction(() -> update("set transaction isolation level snapshot"));
      }

      @Override
      public void begin(List<Watch> watches) {
        // Every transaction of a prepared session reads one snapshot.
      }
    };
  }

  private final class Statements extends SqlDialect {
    @Override
    public Flavor flavor() {
      return Flavor.SQL_SERVER;
    }

    @Override
    public Optional<Range> range(Field field) {
      return field.declared().equals("tinyint")
          ? Optional.of(Range.ofBits(Byte.SIZE, true))
          : super.range(field);
    }

    @Override
    public String length(String value) {
      return "len(cast(" + value + " as nvarchar(max)))";
    }

    @Override
    public String excerpt(String value, int characters) {
      return "left(cast(%s as nvarchar(max)), %d)".formatted(value, characters);
    }

    @Override
    public String moment(LocalDateTime moment) {
      return "cast('" + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment) + "' as datetime2)";
    }

    @Override
    public String quote(String name) {
      return writing.vendor().quote(name);
    }

    @Override
    public String literal(String text) {
      // A backslash before a line's end would join the lines.
      return "N" + super.literal(text.replaceAll("\\\\(\r?\n)", "\\\\\\\\$1$1"));
    }

    @Override
    public String number() {
      return "bigint";
    }

    @Override
    public String text(int characters) {
      return "nvarchar(" + characters + ")";
    }

    @Override
    public String timestamp() {
      return "datetime2";
    }

    @Override
    public String now() {
      return "sysutcdatetime()";
    }

    @Override
    public String update(String table, String alias, String assignments, String where) {
      return "update %s set %s from %s %1$s where %s".formatted(alias, assignments, table, where);
    }

    @Override
    public String updateFrom(
        String table, String rows, String on, Map<String, String> values, String where) {
      return "merge into %s t using %s s on %s when matched and %s then update set %s;"
          .formatted(table, rows, on, where, assign("", values));
    }

    @Override
    public String deleteFrom(String table, String rows, Function<String, String> on) {
      return "delete from %s where exists (select 1 from %s s where %s)"
          .formatted(table, rows, on.apply(table + "."));
    }

    @Override
    public String among(List<String> values, String table, List<String> columns) {
      return "exists (select 1 from %s strait_scope where %s)"
          .formatted(table, equal(each("strait_scope.", columns), values));
    }

    @Override
    public String differ(Field field, String one, String other) {
      boolean lax = field.declared().matches("(?i)(n?(var)?char|xml|geo|image).*");
      return orOneIsNull(
          (lax ? "cast(%s as varbinary(max)) <> cast(%s as varbinary(max))" : "%s <> %s")
              .formatted(one, other),
          one,
          other);
    }

    @Override
    public String retype(String table, Field field) {
      return "alter table %s alter column %s".formatted(table, define(List.of(field)));
    }
  }
}

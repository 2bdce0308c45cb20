package io.strait.node.connector.oracle.warehouse;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.warehouse.JdbcTriggers;
import io.strait.node.connector.jdbc.warehouse.JdbcWarehouse;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Triggers;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A mapping on Oracle. */
public final class OracleWarehouse extends JdbcWarehouse {
  private final SqlDialect sqlDialect = new Statements();

  public OracleWarehouse(TargetSession writing) {
    super(writing, new OracleDatabase(writing.session(), writing.dialect()));
  }

  @Override
  public SqlDialect sqlDialect() {
    return sqlDialect;
  }

  @Override
  protected String createAs(String table, String what, String from) {
    return super.createAs(table + writing.dialect().ownTables().options(), what, from);
  }

  /** A value that is too large for its column. */
  @Override
  protected boolean isOfValue(SQLException failure) {
    return super.isOfValue(failure) || Set.of(1438, 12899).contains(failure.getErrorCode());
  }

  @Override
  protected String viewQuery() {
    return "select text from all_views where owner = ? and view_name = ?";
  }

  /** Those that the server has named and that say NOT NULL are the columns' own. */
  @Override
  protected String rulesQuery() {
    return """
        select constraint_name, search_condition_vc from all_constraints
        where owner = ? and table_name = ? and constraint_type = 'C' and status = 'ENABLED'
          and (generated = 'USER NAME' or search_condition_vc not like '"%" IS NOT NULL') order by 1""";
  }

  @Override
  protected String tablesQuery() {
    return "select owner, table_name from all_tables"
        + " where owner in (select username from all_users where oracle_maintained = 'N')";
  }

  @Override
  public Triggers triggers(String prefix) {
    return new JdbcTriggers(this, prefix) {
      @Override
      protected String triggersQuery() {
        return "select owner, trigger_name from all_triggers where trigger_name like ?";
      }

      @Override
      protected String notesQuery() {
        return "select table_name from all_tables where owner = ? and table_name like ?";
      }

      @Override
      protected void addTriggers(Watch watch, String name) {
        update(
            """
            create trigger %s after insert or update or delete on %s for each row begin
              if not inserting then %s; end if;
              if not deleting then %s; end if;
            end;"""
                .formatted(
                    sql.quote(name),
                    sql.quote(watch.table()),
                    note(watch, ":old."),
                    note(watch, ":new.")));
      }

      @Override
      public void begin(List<Watch> watches) {
        update("set transaction isolation level serializable");
      }
    };
  }

  private final class Statements extends SqlDialect {
    @Override
    public Flavor flavor() {
      return Flavor.ORACLE;
    }

    @Override
    public String length(String value) {
      return "length(" + value + ")";
    }

    @Override
    public String excerpt(String value, int characters) {
      return "to_char(substr(%s, 1, %d))".formatted(value, characters);
    }

    @Override
    public String quote(String name) {
      return writing.vendor().quote(name);
    }

    @Override
    public String fold(String word) {
      return word.toUpperCase(Locale.ROOT);
    }

    @Override
    public String number() {
      return "number(19)";
    }

    @Override
    public String text(int characters) {
      return "varchar2(" + characters + " char)";
    }

    @Override
    public String timestamp() {
      return "timestamp with time zone";
    }

    @Override
    public String updateFrom(
        String table, String rows, String on, Map<String, String> values, String where) {
      return "merge into %s t using %s s on (%s) when matched then update set %s where %s"
          .formatted(table, rows, on, assign("t.", values), where);
    }

    @Override
    public String differ(Field field, String one, String other) {
      boolean large = field.declared().toUpperCase(Locale.ROOT).endsWith("LOB");
      return orOneIsNull(
          (large ? "dbms_lob.compare(%s, %s) <> 0" : "%s <> %s").formatted(one, other), one, other);
    }

    @Override
    public String retype(String table, Field field) {
      return "alter table %s modify (%s)".formatted(table, define(List.of(field)));
    }
  }
}

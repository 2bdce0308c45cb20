package io.strait.node.connector.oracle.apply;

import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.RowAddresses;
import io.strait.node.connector.jdbc.apply.RowIds;
import io.strait.node.connector.jdbc.apply.RowStatements;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.sql.OwnTableDialect;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.journal.OracleSessions;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Oracle as a target. No session can switch its triggers or foreign keys off. */
public class OracleDialect implements Dialect {
  public static final Kind KIND = new Kind(new OracleVendor(), OracleDialect::new);

  public static final Queries QUERIES =
      new Queries(
          "select owner, table_name, null from all_tables where owner = ? and table_name = ?",
          """
          select owner, table_name from all_tables
          where upper(owner) = upper(?) and upper(table_name) = upper(?)""",
          """
          select c.column_name, c.data_type,
            case
              when c.data_type in ('CHAR', 'VARCHAR2') then c.data_type || '(' || c.char_length
                || case c.char_used when 'C' then ' CHAR)' else ' BYTE)' end
              when c.data_type in ('NCHAR', 'NVARCHAR2') then c.data_type || '(' || c.char_length || ')'
              when c.data_type = 'RAW' then 'RAW(' || c.data_length || ')'
              when c.data_type = 'NUMBER' and c.data_scale is not null
                then 'NUMBER(' || nvl(c.data_precision, 38) || ',' || c.data_scale || ')'
              else c.data_type end,
            case c.char_used when 'C' then c.char_length else c.data_precision end,
            c.data_scale,
            case when c.char_used is not null or c.data_type = 'RAW' then c.data_length end,
            (select p.value from nls_database_parameters p where p.parameter =
               case c.character_set_name when 'CHAR_CS' then 'NLS_CHARACTERSET'
                 when 'NCHAR_CS' then 'NLS_NCHAR_CHARACTERSET' end),
            null, case c.nullable when 'N' then 1 else 0 end,
            case when (c.virtual_column = 'YES' and c.data_type <> 'XMLTYPE') or i.generation_type = 'ALWAYS' then 1 else 0 end,
            case i.generation_type when 'ALWAYS' then 1 else 0 end, case when c.default_length > 0 then 1 else 0 end
          from all_tab_cols c left join all_tab_identity_cols i
            on i.owner = c.owner and i.table_name = c.table_name and i.column_name = c.column_name
          where c.owner = ? and c.table_name = ? and c.user_generated = 'YES'
          order by c.internal_column_id""",
          """
          select nvl(k.constraint_name, i.index_name),
            case k.constraint_type when 'P' then 1 else 0 end,
            case when i.uniqueness = 'UNIQUE' then 1 else 0 end,
            case when k.constraint_name is null then 0 else 1 end,
            case when i.index_type not like 'FUNCTION%' then c.column_name end
          from all_indexes i
          join all_ind_columns c on c.index_owner = i.owner and c.index_name = i.index_name
          left join all_constraints k on k.owner = i.table_owner and k.table_name = i.table_name
            and k.index_name = i.index_name and k.constraint_type in ('P', 'U')
          where i.table_owner = ? and i.table_name = ?
          order by i.index_name, c.column_position""",
          """
          select k.owner, k.table_name, k.constraint_name, c.column_name,
            p.owner, p.table_name, p.column_name, k.delete_rule, 'NO ACTION'
          from all_constraints k
          join all_cons_columns c on c.owner = k.owner and c.constraint_name = k.constraint_name
          join all_cons_columns p on p.owner = k.r_owner and p.constraint_name = k.r_constraint_name
            and p.position = c.position
          where k.constraint_type = 'R' and k.status = 'ENABLED'
            and k.owner in (select username from all_users where oracle_maintained = 'N')
          order by k.owner, k.table_name, k.constraint_name, c.position""",
          """
          select t.trigger_name,
            (select max(s.text) from all_source s where s.owner = t.owner and s.name = t.trigger_name
               and s.type = 'TRIGGER' and upper(s.text) like '%STRAIT%')
          from all_triggers t
          where t.table_owner = ? and t.table_name = ? and t.status = 'ENABLED'""");

  /** A serializable transaction cannot be the one that gives a table its first segment. */
  private static final String OWN_OPTIONS = " segment creation immediate";

  private static final int DUPLICATE = 1;

  /** Too large, not a number, not a date or an interval, and lost in a change of character set. */
  private static final Set<Integer> MISFIT =
      Set.of(1426, 1438, 1461, 1722, 1830, 1839, 1841, 1843, 1847, 1861, 1867, 1873, 12713, 12899);

  private final String login;
  private final OracleTypes types;
  private final DdlDialect ddl;
  private final SequenceSetter sequences;

  private OracleDialect(JdbcSession session) {
    this(
        session.vendor(),
        session.call(open -> Sql.text(open, "select user from dual")),
        session.call(
            open ->
                Sql.text(
                    open,
                    "select value from nls_database_parameters where parameter = 'NLS_CHARACTERSET'")));
  }

  protected OracleDialect(Vendor vendor, String login, String charset) {
    this.login = login;
    types = new OracleTypes(charset);
    ddl = new OracleDdl(vendor, types);
    sequences = new SequenceSetter(ddl);
  }

  @Override
  public Queries queries() {
    return QUERIES;
  }

  @Override
  public OwnTableDialect ownTables() {
    return new OwnTableDialect(
        login, "strait_", "number(19)", "varchar2(%s char)", "blob", OWN_OPTIONS);
  }

  @Override
  public DdlDialect ddl() {
    return ddl;
  }

  @Override
  public Storage storage(NativeColumn column, String sourceEngine) {
    return types.storage(column, sourceEngine);
  }

  @Override
  public RowStatements statements(TargetSession writing, TargetTable table) {
    return new RowStatements(writing, table) {
      @Override
      public RowAddresses addresses() {
        return new RowIds(this, "rowid");
      }
    };
  }

  /** One statement of the source's can be many here, so what it checked at its end must wait. */
  @Override
  public void prepare(Connection open) throws SQLException {
    Sql.execute(open, "alter session set constraints = deferred");
  }

  @Override
  public Code classify(SQLException failure) {
    return failure.getErrorCode() == DUPLICATE
        ? Code.TARGET_ROW_EXISTS
        : MISFIT.contains(failure.getErrorCode())
            ? Code.VALUE_DOES_NOT_FIT
            : Code.TARGET_REJECTED_ROW;
  }

  @Override
  public String triggerGuard() {
    return "sys_context('USERENV', 'CLIENT_IDENTIFIER') like 'strait %'";
  }

  /** No user can be called PUBLIC. */
  @Override
  public Optional<String> schemaInPlaceOf(String sourceSchema) {
    return Optional.of(login).filter(any -> sourceSchema.equalsIgnoreCase("public"));
  }

  @Override
  public List<Finding> check(Connection open, Set<String> schemas) throws SQLException {
    List<Finding> findings = new ArrayList<>();
    if (open.getMetaData().getDatabaseMajorVersion() < 19) {
      findings.add(new Finding("The server is older than Oracle 19c.", "Upgrade it", true));
    }
    for (String schema : schemas) {
      if (Sql.number(open, "select count(*) from all_users where username = ?", schema) == 0) {
        findings.add(
            new Finding(
                "There is no schema " + schema + ".",
                "CREATE USER \"" + schema + "\" NO AUTHENTICATION QUOTA UNLIMITED ON users",
                true));
      }
    }
    List<String> views = List.of("GV_$SESSION");
    if (!OracleSessions.mayEnd(open, views)) {
      findings.add(
          new Finding(
              "After a node freezes, the replicat must wait for the server to drop that node's locks.",
              OracleSessions.grants(open, views),
              false));
    }
    return findings;
  }

  @Override
  public List<SequenceValue> follow(
      Connection open, List<SequenceValue> values, Consumer<String> notes) throws SQLException {
    return sequences.follow(open, values, notes);
  }
}

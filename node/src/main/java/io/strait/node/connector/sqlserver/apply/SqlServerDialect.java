package io.strait.node.connector.sqlserver.apply;

import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.RowStatements;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.connector.sqlserver.session.SqlServerVendor;
import io.strait.node.spi.sql.OwnTableDialect;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** SQL Server as a target. No ordinary session can switch its triggers or foreign keys off. */
public class SqlServerDialect implements Dialect {
  public static final Kind KIND = new Kind(new SqlServerVendor(), SqlServerDialect::new);

  private static final String OF_TABLE =
      "(select t.object_id from sys.tables t where schema_name(t.schema_id) = ? and t.name = ?)";

  private static final Queries QUERIES =
      new Queries(
          """
          select schema_name(schema_id), name,
            case when durability <> 0 then 'no durable rows' end
          from sys.tables where schema_name(schema_id) = ? and name = ?""",
          """
          select schema_name(schema_id), name from sys.tables
          where lower(schema_name(schema_id)) = lower(?) and lower(name) = lower(?)""",
          """
          select c.name, y.name,
            y.name + case
              when y.name in ('decimal', 'numeric') then concat('(', c.precision, ',', c.scale, ')')
              when y.name in ('time', 'datetime2', 'datetimeoffset') then concat('(', c.scale, ')')
              when y.sized = 0 then ''
              when c.max_length = -1 then '(max)'
              else concat('(', c.max_length / y.sized, ')') end,
            case when y.sized > 0 then nullif(c.max_length, -1) / y.sized else nullif(c.precision, 0) end,
            c.scale, case when y.sized > 0 then nullif(c.max_length, -1) end,
            cast(collationproperty(c.collation_name, 'CodePage') as varchar(10)), c.collation_name,
            1 - c.is_nullable,
            case when c.is_computed = 1 or y.name = 'timestamp' or c.generated_always_type <> 0
              then 1 else 0 end,
            cast(c.is_identity as int),
            case when c.default_object_id <> 0 or c.is_identity = 1 then 1 else 0 end
          from sys.columns c
          cross apply (select coalesce(type_name(c.system_type_id), type_name(c.user_type_id))) n (name)
          cross apply (select n.name, case when n.name in ('nchar', 'nvarchar') then 2
            when n.name in ('char', 'varchar', 'binary', 'varbinary') then 1 else 0 end) y (name, sized)
          where c.object_id = %s order by c.column_id"""
              .formatted(OF_TABLE),
          """
          select i.name, cast(i.is_primary_key as int),
            case when i.is_unique = 1 and (i.has_filter = 0
              or (i.filter_definition like '%%IS NOT NULL%%' and i.filter_definition not like '%%[=<>,]%%'
                  and i.filter_definition not like '%%IS NULL%%')) then 1 else 0 end,
            cast(i.is_primary_key | i.is_unique_constraint as int), col_name(k.object_id, k.column_id)
          from sys.indexes i
          join sys.index_columns k on k.object_id = i.object_id and k.index_id = i.index_id
          where i.object_id = %s and i.is_disabled = 0 and k.key_ordinal > 0
          order by i.index_id, k.key_ordinal"""
              .formatted(OF_TABLE),
          """
          select object_schema_name(k.parent_object_id), object_name(k.parent_object_id), k.name,
            col_name(c.parent_object_id, c.parent_column_id),
            object_schema_name(k.referenced_object_id), object_name(k.referenced_object_id),
            col_name(c.referenced_object_id, c.referenced_column_id),
            k.delete_referential_action_desc, k.update_referential_action_desc
          from sys.foreign_keys k join sys.foreign_key_columns c on c.constraint_object_id = k.object_id
          where k.is_disabled = 0 order by k.object_id, c.constraint_column_id""",
          """
          select name, object_definition(object_id) from sys.triggers
          where parent_id = %s and is_disabled = 0"""
              .formatted(OF_TABLE));

  private static final Set<Integer> DUPLICATE = Set.of(2601, 2627);

  /** Overflows, failed conversions, and values that are too long for a column or an index. */
  private static final Set<Integer> MISFIT =
      Set.of(220, 232, 241, 242, 245, 1946, 2628, 8114, 8115, 8152, 8169);

  private final String defaultSchema;
  private final SqlServerTypes types = new SqlServerTypes();
  private final DdlDialect ddl;

  private SqlServerDialect(JdbcSession session) {
    this(
        session.vendor(),
        session.call(open -> Sql.text(open, "select coalesce(schema_name(), 'dbo')")));
  }

  protected SqlServerDialect(Vendor vendor, String defaultSchema) {
    this.defaultSchema = defaultSchema;
    ddl = new SqlServerDdl(vendor, types);
  }

  @Override
  public Queries queries() {
    return QUERIES;
  }

  @Override
  public OwnTableDialect ownTables() {
    return new OwnTableDialect("strait", "", "bigint", "nvarchar(%s)", "varbinary(max)", "");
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
    return new SqlServerStatements(writing, table);
  }

  /** In a deadlock, it is the replicat that is sure to try again. */
  @Override
  public void prepare(Connection open) throws SQLException {
    Sql.execute(open, "set deadlock_priority low");
  }

  /**
   * The driver's own call does nothing, in silence, once an error has undone the whole transaction.
   */
  @Override
  public String undoTo(String savepoint) {
    return "rollback transaction " + savepoint;
  }

  @Override
  public Code classify(SQLException failure) {
    return DUPLICATE.contains(failure.getErrorCode())
        ? Code.TARGET_ROW_EXISTS
        : MISFIT.contains(failure.getErrorCode())
            ? Code.VALUE_DOES_NOT_FIT
            : Code.TARGET_REJECTED_ROW;
  }

  @Override
  public String triggerGuard() {
    return "app_name() like 'strait %'";
  }

  /** The name public is a role's. */
  @Override
  public Optional<String> schemaInPlaceOf(String sourceSchema) {
    return Optional.of(defaultSchema).filter(any -> sourceSchema.equalsIgnoreCase("public"));
  }

  @Override
  public List<Finding> check(Connection open, Set<String> schemas) throws SQLException {
    List<Finding> findings = new ArrayList<>();
    // Azure's editions give version 12, however new they are.
    if (open.getMetaData().getDatabaseMajorVersion() < 13
        && Sql.number(open, "select cast(serverproperty('EngineEdition') as int)") < 5) {
      findings.add(new Finding("The server is older than SQL Server 2016.", "Upgrade it", true));
    } else if (Sql.number(
            open, "select delayed_durability from sys.databases where database_id = db_id()")
        == 2) {
      findings.add(
          new Finding(
              "A crash of the server can lose its last commits, which are then applied again only if the trail still has them.",
              "ALTER DATABASE CURRENT SET DELAYED_DURABILITY = ALLOWED",
              false));
    }
    String mayEndSessions =
        "select has_perms_by_name(null, null, 'VIEW SERVER STATE') & has_perms_by_name(null, null, 'ALTER ANY CONNECTION')";
    if (Sql.number(open, mayEndSessions) == 0) {
      findings.add(
          new Finding(
              "After a node freezes, the replicat must wait for the server to drop that node's locks.",
              "GRANT VIEW SERVER STATE, ALTER ANY CONNECTION TO the login, in master",
              false));
    }
    return findings;
  }

  @Override
  public List<SequenceValue> follow(
      Connection open, List<SequenceValue> values, Consumer<String> notes) throws SQLException {
    return new SequenceAdvancer(KIND.vendor(), open).follow(values, notes);
  }
}

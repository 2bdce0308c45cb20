package io.strait.node.connector.mysql.apply;

import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.RowStatements;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.connector.mysql.session.Grants;
import io.strait.node.connector.mysql.session.MariaDbSequences;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.sql.OwnTableDialect;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * MySQL and MariaDB as targets. A session writes with foreign keys off, so that it can write sets
 * in any order and no cascade runs twice.
 */
public final class MySqlDialect implements Dialect {
  public static final Kind KIND = new Kind(new MySqlVendor(), MySqlDialect::new);

  private static final Queries QUERIES =
      new Queries(
          """
          select table_schema, table_name,
            case when transactions <> 'YES' then concat('the storage engine ', t.engine) end
          from information_schema.tables t join information_schema.engines e on e.engine = t.engine
          where table_schema = ? and table_name = ? and table_type <> 'SEQUENCE'""",
          """
          select table_schema, table_name from information_schema.tables
          where lower(table_schema) = lower(?) and lower(table_name) = lower(?)
            and table_type in ('BASE TABLE', 'SYSTEM VERSIONED')""",
          """
          select column_name, data_type, column_type,
            coalesce(character_maximum_length, numeric_precision),
            coalesce(numeric_scale, datetime_precision, if(data_type = 'date', 0, null)),
            character_octet_length, character_set_name, collation_name, is_nullable = 'NO',
            coalesce(generation_expression, '') <> '', 0,
            coalesce(column_default, 'NULL') <> 'NULL' or extra like '%auto_increment%'
          from information_schema.columns where table_schema = ? and table_name = ?
          order by ordinal_position""",
          """
          select index_name, index_name in ('PRIMARY', 'strait_key'), non_unique = 0, 0, column_name
          from information_schema.statistics where table_schema = ? and table_name = ?
          order by index_name, seq_in_index""",
          """
          select k.table_schema, k.table_name, k.constraint_name, k.column_name,
            k.referenced_table_schema, k.referenced_table_name, k.referenced_column_name,
            r.delete_rule, r.update_rule
          from information_schema.key_column_usage k
          join information_schema.referential_constraints r
            using (constraint_schema, table_name, constraint_name)
          where k.referenced_table_name is not null
          order by 1, 2, 3, k.ordinal_position""",
          """
          select trigger_name, action_statement from information_schema.triggers
          where event_object_schema = ? and event_object_table = ?""");

  private static final Set<Integer> DUPLICATE = Set.of(1022, 1062, 1586, 1761, 1762, 1859);
  private static final Set<Integer> MISFIT = Set.of(1265, 1300, 1366, 1977, 3140, 3988);

  private final String database;
  private final MySqlTypes types;
  private final MySqlDdl ddl;
  private final long largestPacket;
  private final JdbcSession session;
  private @Nullable Grants grants;

  private MySqlDialect(JdbcSession session) {
    this.session = session;
    database = session.url().database();
    types =
        session.call(MySqlVendor::isMariaDb)
            ? new MySqlTypes(true)
            : MySqlTypes.ofMySql(
                text ->
                    session.call(
                        open -> Sql.text(open, "select cast(cast(? as json) as char)", text)));
    ddl = new MySqlDdl(session, types);
    largestPacket = session.call(open -> Sql.number(open, "select @@max_allowed_packet"));
  }

  @Override
  public Queries queries() {
    return QUERIES;
  }

  @Override
  public OwnTableDialect ownTables() {
    return new OwnTableDialect(
        database.isEmpty() ? "strait" : database,
        "strait_",
        "bigint",
        "varchar(%s)",
        "longblob",
        " engine = InnoDB row_format = dynamic character set utf8mb4 collate utf8mb4_bin");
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
    return new MySqlStatements(writing, table, types.isMariaDb(), largestPacket, false);
  }

  /** A server that logs statements refuses to write in READ COMMITTED. */
  @Override
  public void prepare(Connection open) throws SQLException {
    Sql.execute(
        open,
        "set foreign_key_checks = 0, @strait_replicat = 1"
            + (types.isMariaDb()
                ? ", max_error_count = 65535, in_predicate_conversion_threshold = 0"
                : " /*!80030 , show_gipk_in_create_table_and_information_schema = 1 */"));
    if (!Sql.holds(open, "select @@log_bin and @@binlog_format = 'STATEMENT'")) {
      open.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    }
  }

  @Override
  public boolean switchesForeignKeys() {
    return true;
  }

  @Override
  public Code classify(SQLException failure) {
    if (DUPLICATE.contains(failure.getErrorCode())) {
      return Code.TARGET_ROW_EXISTS;
    }
    return MISFIT.contains(failure.getErrorCode())
            || String.valueOf(failure.getSQLState()).startsWith("22")
        ? Code.VALUE_DOES_NOT_FIT
        : Code.TARGET_REJECTED_ROW;
  }

  @Override
  public String triggerGuard() {
    return "@strait_replicat is set and give the login the TRIGGER right, to read that";
  }

  /** MariaDB lists a trigger for any login that may write its table. */
  @Override
  public Optional<Finding> hiddenTriggers(TableName table) {
    if (types.isMariaDb()) {
      return Optional.empty();
    }
    return grants().allow("TRIGGER", table)
        ? Optional.empty()
        : Optional.of(
            new Finding(
                "The login cannot see the triggers in "
                    + TableName.readable(table.schema())
                    + ", and one would do again what the source has done.",
                "GRANT TRIGGER ON " + session.vendor().quote(table.schema()) + ".* TO the login",
                true));
  }

  private Grants grants() {
    if (grants == null) {
      grants = Grants.of(session);
    }
    return grants;
  }

  @Override
  public Optional<String> schemaInPlaceOf(String sourceSchema) {
    return Optional.of(database).filter(name -> !name.isEmpty());
  }

  @Override
  public List<Finding> check(Connection open, Set<String> schemas) throws SQLException {
    List<Finding> findings = new ArrayList<>();
    String version = Sql.text(open, "select version()");
    int[] parts = Stream.of(version.split("\\D+")).limit(3).mapToInt(Integer::parseInt).toArray();
    if (Arrays.compare(parts, types.isMariaDb() ? new int[] {10, 5} : new int[] {8, 0, 19}) < 0) {
      findings.add(
          new Finding(
              "The server's version is " + version + ".",
              "Upgrade it to MariaDB 10.5 or MySQL 8.0.19, or later",
              true));
    }
    TableName checkpoint = new TableName(database, "strait_checkpoint");
    boolean hasOwnTables =
        Sql.holds(
            open,
            "select true from information_schema.tables where table_schema = ? and table_name = ?",
            checkpoint.schema(),
            checkpoint.name());
    List<String> lacking =
        Stream.of("CREATE", "SELECT", "INSERT", "UPDATE", "DELETE")
            .skip(hasOwnTables ? 1 : 0)
            .filter(right -> !database.isEmpty() && !grants().allow(right, checkpoint))
            .toList();
    if (!lacking.isEmpty()) {
      findings.add(
          new Finding(
              "The login cannot keep Strait's own tables in " + TableName.readable(database) + ".",
              "GRANT "
                  + String.join(", ", lacking)
                  + " ON "
                  + session.vendor().quote(database)
                  + ".* TO the login",
              true));
    }
    if (Sql.holds(open, "select @@innodb_flush_log_at_trx_commit <> 1")) {
      findings.add(
          new Finding(
              "A crash of the server can lose its last commits, which are then applied again only if the trail still has them.",
              "SET GLOBAL innodb_flush_log_at_trx_commit = 1",
              false));
    }
    return findings;
  }

  @Override
  public Optional<String> release(String savepoint) {
    return Optional.of("release savepoint " + savepoint);
  }

  /** An auto-increment follows its rows by itself, and SETVAL never sets a sequence back. */
  @Override
  public List<SequenceValue> follow(
      Connection open, List<SequenceValue> values, Consumer<String> notes) throws SQLException {
    List<SequenceValue> found = new ArrayList<>();
    Set<TableName> sequences = new HashSet<>();
    for (String schema : values.stream().map(value -> value.name().schema()).collect(toSet())) {
      sequences.addAll(MariaDbSequences.in(open, schema));
    }
    for (SequenceValue value : values) {
      if (!sequences.contains(value.name())) {
        continue;
      }
      String statement =
          "select setval(%s, %s, %s)"
              .formatted(KIND.vendor().quote(value.name()), value.number(), value.drawn() ? 1 : 0);
      MariaDbSequences.ask(open, statement, row -> value)
          .ifPresentOrElse(
              found::add,
              () ->
                  notes.accept(
                      "Sequence "
                          + value.name()
                          + " does not keep up with the source's. GRANT INSERT on it."));
    }
    return found;
  }
}

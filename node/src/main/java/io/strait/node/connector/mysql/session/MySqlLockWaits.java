package io.strait.node.connector.mysql.session;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.spi.apply.LockWait;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a session waits for. A login sees its own statements, and so the table; who holds the lock
 * takes rights that applying does not need.
 */
record MySqlLockWaits(Connection connection, MySqlVendor vendor) {
  /** At the start of one of Strait's statements, before any value. */
  private static final Pattern TABLE =
      Pattern.compile("[^'`]*+`((?:[^`]|``)++)`\\.`((?:[^`]|``)++)`");

  private static final String ROW_HOLDERS_OF_MARIADB =
      """
      select b.trx_mysql_thread_id from information_schema.innodb_lock_waits w
        join information_schema.innodb_trx r on r.trx_id = w.requesting_trx_id
        join information_schema.innodb_trx b on b.trx_id = w.blocking_trx_id
      where r.trx_mysql_thread_id = ?""";

  private static final String ROW_HOLDERS_OF_MYSQL =
      """
      select b.trx_mysql_thread_id from performance_schema.data_lock_waits w
        join information_schema.innodb_trx r on r.trx_id = w.requesting_engine_transaction_id
        join information_schema.innodb_trx b on b.trx_id = w.blocking_engine_transaction_id
      where r.trx_mysql_thread_id = ?""";

  private static final String WAITS_FOR_A_ROW =
      "select trx_id from information_schema.innodb_trx where trx_mysql_thread_id = ? and trx_state = 'LOCK WAIT'";

  /** Sessions that only read or write rows do not hold each other up. */
  private static final String TABLE_HOLDERS =
      """
      select b.processlist_id from performance_schema.metadata_locks w
        join performance_schema.threads r on r.thread_id = w.owner_thread_id
        join performance_schema.metadata_locks h on h.object_type = w.object_type
          and h.object_schema <=> w.object_schema and h.object_name <=> w.object_name
        join performance_schema.threads b on b.thread_id = h.owner_thread_id
      where r.processlist_id = ? and w.lock_status = 'PENDING' and b.thread_id <> r.thread_id
        and (h.object_type <> 'BACKUP' or h.lock_type regexp '^BACKUP_(FTWRL|START|FLUSH|WAIT)')
        and (h.lock_type not in ('SHARED_READ', 'SHARED_WRITE', 'SHARED_UPGRADABLE', 'INTENTION_EXCLUSIVE')
          or (w.lock_type not in ('SHARED_WRITE', 'INTENTION_EXCLUSIVE') and h.lock_status = 'GRANTED'))""";

  private record Statement(String state, long seconds, String text) {}

  List<LockWait> of(long session) throws SQLException {
    Statement running =
        Sql.first(
                connection,
                "select state, time, left(info, 600) from information_schema.processlist where id = ? and info is not null",
                row -> new Statement(Sql.orEmpty(row, 1), row.getLong(2), row.getString(3)),
                session)
            .orElse(null);
    if (running == null) {
      return List.of();
    }
    Matcher name = TABLE.matcher(running.text());
    String table =
        name.lookingAt()
            ? new TableName(name.group(1).replace("``", "`"), name.group(2).replace("``", "`"))
                .toString()
            : "";
    boolean mariaDb = MySqlVendor.isMariaDb(connection);
    boolean forTable =
        running.state().startsWith("Waiting for") && running.state().endsWith("lock");
    Optional<List<String>> holders =
        ifAllowed(
            forTable ? TABLE_HOLDERS : mariaDb ? ROW_HOLDERS_OF_MARIADB : ROW_HOLDERS_OF_MYSQL,
            session);
    List<LockWait> waits = new ArrayList<>();
    for (String holder : new TreeSet<>(holders.orElse(List.of()))) {
      waits.add(new LockWait(table, blocker(holder), ""));
    }
    if (waits.isEmpty() && forTable) {
      waits.add(
          new LockWait(
              table,
              null,
              "the server says \""
                  + running.state()
                  + "\". To see who holds it, switch on performance_schema with its instrument wait/lock/metadata/sql/mdl, and grant the login PROCESS and SELECT on performance_schema.*"
                  + (mariaDb
                      ? ". Even then MariaDB does not tell who has given LOCK TABLES with READ"
                      : "")));
    } else if (waits.isEmpty()
        && ifAllowed(WAITS_FOR_A_ROW, session).filter(found -> !found.isEmpty()).isPresent()) {
      waits.add(
          new LockWait(
              table,
              null,
              "it needs a locked row"
                  + (mariaDb
                      ? ""
                      : ". To see who holds it, switch on performance_schema, and grant the login SELECT on performance_schema.*")));
    } else if (holders.isEmpty() && running.seconds() > 0) {
      waits.add(
          new LockWait(
              table,
              null,
              "to see whether for a lock and whose, grant the login PROCESS"
                  + (mariaDb ? "" : " and SELECT on performance_schema.*")));
    }
    return waits;
  }

  /** A prepared XA transaction whose session has gone has the id 0. */
  private LockWait.Blocker blocker(String id) throws SQLException {
    String application =
        ifAllowed(
                "select attr_value from performance_schema.session_connect_attrs where processlist_id = ? and attr_name in ('program_name', '_client_name') order by attr_name = 'program_name' desc",
                Long.parseLong(id))
            .orElse(List.of())
            .stream()
            .findFirst()
            .orElse("");
    return Sql.first(
            connection,
            "select user, host from information_schema.processlist where id = ?",
            row -> new LockWait.Blocker(id, Sql.orEmpty(row, 1), application, Sql.orEmpty(row, 2)),
            Long.parseLong(id))
        .orElse(
            new LockWait.Blocker(
                id.equals("0") ? "of a prepared XA transaction" : id, "", application, ""));
  }

  private Optional<List<String>> ifAllowed(String query, long session) throws SQLException {
    try {
      return Optional.of(
          Sql.list(connection, query, row -> requireNonNullElse(row.getString(1), "0"), session));
    } catch (SQLException e) {
      if (vendor.isTransient(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }
}

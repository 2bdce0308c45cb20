package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.binlog.LogServer;
import io.strait.node.connector.mysql.capture.ddl.Dialect;
import io.strait.node.connector.mysql.capture.rows.Encodings;
import io.strait.node.spi.connection.Access;
import io.strait.node.support.run.Scope;
import io.strait.persistence.sql.Sql;

/**
 * What the parts of this source share: one session for questions, and what it has answered.
 *
 * @param logsCascades whether the rows that foreign keys change are logged as the server now runs;
 *     each event says whether they were in its time
 */
record MySqlServer(
    Access access,
    JdbcSession session,
    Dialect dialect,
    MySqlCatalog catalog,
    Encodings encodings,
    LogServer log,
    String instance,
    boolean logsCascades) {
  static MySqlServer on(Access access, JdbcSession session) {
    Dialect dialect = session.call(MySqlCatalog::dialectOf);
    return new MySqlServer(
        access,
        session,
        dialect,
        new MySqlCatalog(session, dialect),
        new Encodings(session, dialect),
        new LogServer(access, session),
        session.instance(),
        session.call(
            open ->
                Sql.first(
                        open,
                        "show global variables like 'innodb_native_foreign_keys'",
                        row -> row.getString(2).equals("OFF"))
                    .orElse(false)));
  }

  /** The same, with streams that this scope can end. */
  MySqlServer within(Scope scope) {
    Access scoped = new Access(access.endpoint(), access.owner(), scope);
    return new MySqlServer(
        scoped,
        session,
        dialect,
        catalog,
        encodings,
        new LogServer(scoped, session),
        instance,
        logsCascades);
  }
}

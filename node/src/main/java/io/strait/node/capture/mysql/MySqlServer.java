package io.strait.node.capture.mysql;

import io.strait.node.capture.mysql.log.LogServer;
import io.strait.node.capture.mysql.row.Encodings;
import io.strait.node.capture.mysql.table.Dialect;
import io.strait.node.database.Access;
import io.strait.node.database.Scope;
import io.strait.node.jdbc.JdbcSession;

/** What the parts of this source share: one session for questions, and what it has answered. */
record MySqlServer(
    Access access,
    JdbcSession session,
    Dialect dialect,
    MySqlCatalog catalog,
    Encodings encodings,
    LogServer log,
    String instance) {
  static MySqlServer on(Access access, JdbcSession session) {
    Dialect dialect = session.call(MySqlCatalog::dialectOf);
    return new MySqlServer(
        access,
        session,
        dialect,
        new MySqlCatalog(session, dialect),
        new Encodings(session, dialect),
        new LogServer(access, session),
        session.instance());
  }

  /** The same, with streams that this scope can end. */
  MySqlServer within(Scope scope) {
    Access scoped = new Access(access.endpoint(), access.owner(), scope);
    return new MySqlServer(
        scoped, session, dialect, catalog, encodings, new LogServer(scoped, session), instance);
  }
}

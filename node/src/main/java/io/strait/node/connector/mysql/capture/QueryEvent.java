package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.mysql.capture.binlog.ByteCursor;
import io.strait.node.connector.mysql.capture.binlog.LogEvent;
import io.strait.node.connector.mysql.capture.ddl.Dialect;
import io.strait.node.connector.mysql.capture.ddl.SqlText;
import io.strait.node.connector.mysql.capture.ddl.TemporaryTables;

/** A statement in the log, with what its session had set. */
record QueryEvent(SqlText sql, String serverCollation, TemporaryTables.Session session) {
  private static final int FLAGS = 0;
  private static final int SQL_MODE = 1;
  private static final int AUTO_INCREMENT = 3;
  private static final int CHARACTER_SETS = 4;
  private static final int CATALOG = 6;

  static QueryEvent of(LogEvent event, MySqlServer server) {
    ByteCursor in = event.body();
    TemporaryTables.Session session =
        new TemporaryTables.Session(
            event.serverId(), in.number(4), event.seconds(), event.isThreadSpecific());
    in.take(4);
    int schemaLength = in.octet();
    in.take(2);
    ByteCursor settings = in.slice((int) in.number(2));
    String schema = in.text(schemaLength);
    in.take(1);
    long sqlMode = 0;
    String client = "utf8mb4_bin";
    String serverCollation = client;
    // Those that matter come first. The others have no lengths by which to pass them.
    for (boolean known = true; known && settings.left() > 0; ) {
      switch (settings.octet()) {
        case FLAGS, AUTO_INCREMENT -> settings.take(4);
        case SQL_MODE -> sqlMode = settings.number(8);
        case CATALOG -> settings.take(settings.octet());
        case CHARACTER_SETS -> {
          client = server.dialect().collation((int) settings.number(2));
          settings.take(2);
          serverCollation = server.dialect().collation((int) settings.number(2));
        }
        default -> known = false;
      }
    }
    byte[] utf8 = server.encodings().statement(in.copy(in.left()), Dialect.charsetOf(client));
    return new QueryEvent(
        new SqlText(utf8, schema, sqlMode, server.dialect()), serverCollation, session);
  }
}

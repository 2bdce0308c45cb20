package io.strait.node.connector.mysql.warehouse;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.spi.sql.ChangeRecorder;

/** Plain SQL on MySQL or MariaDB. */
public final class MySqlDatabase extends JdbcDatabase {
  public MySqlDatabase(JdbcSession session, Dialect dialect) {
    super(session, dialect);
  }

  @Override
  public Flavor flavor() {
    return Flavor.MYSQL;
  }

  @Override
  public ChangeRecorder changeRecorder() {
    return new MySqlRecorder(this);
  }

  @Override
  public String expiredRowsDeletion(long seconds) {
    return "delete from %s where %s < now(6) - interval " + seconds + " second limit 20000";
  }

  @Override
  protected boolean schemasAreCatalogs() {
    return true;
  }

  @Override
  protected void createOwnSchema() {
    if (session.url().database().isEmpty()) {
      execute("create database if not exists strait");
    }
  }
}

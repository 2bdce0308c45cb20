package io.strait.node.connector.sqlserver.warehouse;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.spi.sql.ChangeRecorder;
import io.strait.node.spi.sql.SqlColumn;

/** Plain SQL on SQL Server. */
public final class SqlServerDatabase extends JdbcDatabase {
  public SqlServerDatabase(JdbcSession session, Dialect dialect) {
    super(session, dialect);
  }

  @Override
  public Flavor flavor() {
    return Flavor.SQL_SERVER;
  }

  @Override
  public ChangeRecorder changeRecorder() {
    return new SqlServerRecorder(this);
  }

  @Override
  public String expiredRowsDeletion(long seconds) {
    return "delete top (4000) from %s where %s < dateadd(second, -"
        + seconds % 60
        + ", dateadd(minute, -"
        + seconds / 60
        + ", sysutcdatetime()))";
  }

  /** Its timestamp is a counter. */
  @Override
  public boolean holdsTimes(SqlColumn column) {
    return super.holdsTimes(column) && !column.type().equals("timestamp");
  }

  @Override
  protected void createOwnSchema() {
    execute("if schema_id('strait') is null exec('create schema [strait]')");
  }
}

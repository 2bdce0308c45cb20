package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.EndToEndContract;
import io.strait.node.connector.jdbc.session.JdbcSession;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/**
 * On a real server whose Agent runs. The login must be a sysadmin, and the database only for tests:
 * the tables of the schema captured are dropped.
 */
@EnabledIfEnvironmentVariable(
    named = "STRAIT_TEST_SQLSERVER_URL",
    matches = ".+",
    disabledReason = "STRAIT_TEST_SQLSERVER_URL is not set")
class SqlServerSourceIT extends EndToEndContract {
  @Override
  protected String url() {
    return System.getenv("STRAIT_TEST_SQLSERVER_URL");
  }

  @Override
  protected String emptySchema(JdbcSession source) {
    source.execute(SqlServerChecks.ALLOW_SNAPSHOTS);
    source.execute("if object_id('cdc.change_tables') is null exec sys.sp_cdc_enable_db");
    source.execute("drop table if exists captured.account, captured.ledger, captured.fresh");
    source.execute("if schema_id('captured') is null exec ('create schema captured')");
    return "captured";
  }
}

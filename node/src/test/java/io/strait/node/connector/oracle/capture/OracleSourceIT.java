package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.EndToEndContract;
import io.strait.node.connector.jdbc.session.JdbcSession;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/**
 * On a real server that is set up for capture. The login must be a DBA of a database that is only
 * for tests: the user CAPTURED is dropped.
 */
@EnabledIfEnvironmentVariable(
    named = "STRAIT_TEST_ORACLE_URL",
    matches = ".+",
    disabledReason = "STRAIT_TEST_ORACLE_URL is not set")
class OracleSourceIT extends EndToEndContract {
  @Override
  protected String url() {
    return System.getenv("STRAIT_TEST_ORACLE_URL");
  }

  @Override
  protected String emptySchema(JdbcSession source) {
    source.execute(
        """
        begin
          for old in (select 1 from all_users where username = 'CAPTURED') loop
            execute immediate 'drop user captured cascade';
          end loop;
        end;""");
    source.execute("create user captured no authentication");
    source.execute("grant unlimited tablespace to captured");
    return "captured";
  }
}

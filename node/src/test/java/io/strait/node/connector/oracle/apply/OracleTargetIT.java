package io.strait.node.connector.oracle.apply;

import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.EnforcedKeysContract;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.connection.Owner;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/**
 * On a real server. The login must be a DBA of a database that is only for tests: the user CONTRACT
 * and the login's own tables of Strait are dropped.
 */
@EnabledIfEnvironmentVariable(
    named = "STRAIT_TEST_ORACLE_URL",
    matches = ".+",
    disabledReason = "STRAIT_TEST_ORACLE_URL is not set")
class OracleTargetIT extends EnforcedKeysContract {
  @Override
  protected Dialect.Kind kind() {
    return OracleDialect.KIND;
  }

  @Override
  protected String url() {
    return System.getenv("STRAIT_TEST_ORACLE_URL");
  }

  @Override
  protected void startAfresh() {
    try (JdbcSession session =
        new JdbcSession(access(Owner.admin("cluster")), new OracleVendor())) {
      session.execute(
          """
          begin
            for old in (select 'drop user contract cascade' text from all_users where username = 'CONTRACT'
                        union all select 'drop table ' || table_name || ' purge' from user_tables
                        where table_name in ('STRAIT_CHECKPOINT', 'STRAIT_TABLE_STATE', 'STRAIT_AFTER_LOAD', 'STRAIT_ALTERED')) loop
              execute immediate old.text;
            end loop;
          end;""");
      session.execute("create user contract no authentication");
      session.execute("grant unlimited tablespace to contract");
    }
  }
}

package io.strait.node.connector.sqlserver.apply;

import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.EnforcedKeysContract;
import org.junit.jupiter.api.AfterEach;

/**
 * A smoke test on H2's MSSQLServer mode. It leaves out what H2 has nothing like: the catalog, the
 * digests of rows with no key, IDENTITY_INSERT, and DDL within a transaction.
 */
class SqlServerOnH2Test extends EnforcedKeysContract {
  private final SqlServerOnH2 h2 = new SqlServerOnH2();

  @AfterEach
  void dropDatabase() {
    h2.execute("shutdown");
  }

  @Override
  protected Dialect.Kind kind() {
    return h2.kind();
  }

  @Override
  protected int seeds() {
    return 10;
  }

  @Override
  protected String url() {
    return "jdbc:h2:";
  }

  @Override
  protected void startAfresh() {}
}

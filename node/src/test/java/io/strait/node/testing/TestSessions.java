package io.strait.node.testing;

import io.strait.node.connector.jdbc.JdbcConnector;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;

/** Sessions on whichever JDBC database a URL names. */
public final class TestSessions {
  public static Vendor vendorOf(Endpoint endpoint) {
    return ((JdbcConnector) Connectors.of(endpoint)).vendor();
  }

  public static JdbcSession open(Access access) {
    return new JdbcSession(access, vendorOf(access.endpoint()));
  }

  private TestSessions() {}
}

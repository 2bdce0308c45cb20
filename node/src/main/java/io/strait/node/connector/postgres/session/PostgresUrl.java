package io.strait.node.connector.postgres.session;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.value.BinaryType;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.socket.LinkSocketFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.postgresql.Driver;

/** Turns an endpoint into a connection. The options that Strait depends on override the URL's. */
public final class PostgresUrl {
  public static final String PREFIX = "jdbc:postgresql:";

  private static final Driver DRIVER = new Driver();

  /** Held here, since the level of a logger that is collected is forgotten. */
  private static final java.util.logging.Logger DRIVER_LOG = DRIVER.getParentLogger();

  static {
    // The driver would log a URL that it cannot parse, password and all.
    DRIVER_LOG.setLevel(java.util.logging.Level.OFF);
  }

  /** Throws a fault that does not quote the URL if it is malformed. */
  public static Properties parse(Endpoint endpoint) {
    String url = endpoint.url();
    boolean loginBeforeHost = url.split("\\?", 2)[0].contains("@");
    Properties parsed = loginBeforeHost ? null : Driver.parseURL(url, null);
    if (parsed == null) {
      throw new Fault(
          Code.CONNECTION_REFUSED,
          "The URL is malformed.",
          "Write it as jdbc:postgresql://host:5432/database?user=name&password=secret, with"
              + " special characters percent-encoded.");
    }
    return parsed;
  }

  static Connection connect(Endpoint endpoint, String label, Map<String, String> options)
      throws SQLException {
    Properties properties = new Properties();
    properties.put("connectTimeout", "5");
    properties.put("tcpKeepAlive", "true");
    properties.put("targetServerType", "preferPrimary");
    properties.putAll(parse(endpoint));
    if (endpoint.user() != null) {
      properties.put("user", endpoint.user());
    }
    if (endpoint.password() != null) {
      properties.put("password", endpoint.password());
    }
    properties.put("ApplicationName", label);
    properties.put("assumeMinServerVersion", "10");
    properties.put("socketFactory", LinkSocketFactory.class.getName());
    properties.put("socketTimeout", "15"); // until the session is set up
    properties.put("loginTimeout", "0"); // any other value connects on another thread
    properties.put("preferQueryMode", "extended");
    properties.put("autosave", "never");
    properties.put("readOnly", "false");
    properties.put("maxSendBufferSize", String.valueOf(128 << 10));
    properties.put("binaryTransferDisable", "");
    properties.put("binaryTransferEnable", BinaryType.arrayTypeIds());
    properties.putAll(options);
    return requireNonNull(DRIVER.connect(endpoint.url().split("\\?", 2)[0], properties));
  }

  private PostgresUrl() {}
}

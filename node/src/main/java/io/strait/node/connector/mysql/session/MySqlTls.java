package io.strait.node.connector.mysql.session;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.export.SslMode;

/**
 * Decides whether a session on MySQL or MariaDB uses TLS. A URL that says so is obeyed. Otherwise
 * TLS is preferred, as by MySQL's own clients: only a server that offers none gets a plain session.
 * The driver has no such mode.
 */
final class MySqlTls {
  private static final String MODE = "sslMode";
  private static final String PREFERRED = "preferred";
  private static final String NOT_OFFERED = "ssl not enabled in the server";

  /** The server logs each attempt that finds no TLS as an aborted connection, so they are rare. */
  private static final Duration ASK_AGAIN_AFTER = Duration.ofMinutes(1);

  /** When each address last offered no TLS, by {@link System#nanoTime}. */
  private static final Map<String, Long> WITHOUT_TLS = new ConcurrentHashMap<>();

  private MySqlTls() {}

  static void check(JdbcUrl url) {
    String mode = url.option(MODE, PREFERRED);
    try {
      if (!mode.equalsIgnoreCase(PREFERRED)) {
        SslMode.from(mode);
      }
    } catch (IllegalArgumentException e) {
      throw new Fault(
          Code.CONNECTION_REFUSED,
          "The URL has an sslMode that Strait does not know.",
          "Use verify-full, verify-ca, trust, preferred or disable.");
    }
  }

  static Connection connect(JdbcUrl url, Properties properties) throws SQLException {
    String address = url.host() + ":" + url.port();
    String mode = properties.getProperty(MODE, impliedMode(properties));
    if (!mode.equalsIgnoreCase(PREFERRED)) {
      return connect(url, properties, mode);
    }
    Long asked = WITHOUT_TLS.get(address);
    if (asked != null && System.nanoTime() - asked < ASK_AGAIN_AFTER.toNanos()) {
      try {
        return connect(url, properties, "disable");
      } catch (SQLException e) {
        WITHOUT_TLS.remove(address);
        if (e.getErrorCode() <= 0 && JdbcSession.isLinkFailure(e)) {
          throw e;
        }
        // The server answered, and may have come to require TLS.
      }
    }
    try {
      return connect(url, properties, "trust");
    } catch (SQLException e) {
      if (!says(e, NOT_OFFERED)) {
        throw e;
      }
      WITHOUT_TLS.put(address, System.nanoTime());
      return connect(url, properties, "disable");
    }
  }

  /** Whoever names a certificate to trust wants it checked. */
  private static String impliedMode(Properties properties) {
    if (properties.containsKey("useSSL")) {
      return "disable"; // the driver makes that verify-full if useSSL is true
    }
    return properties.containsKey("serverSslCert") || properties.containsKey("trustStore")
        ? "verify-ca"
        : PREFERRED;
  }

  private static Connection connect(JdbcUrl url, Properties properties, String mode)
      throws SQLException {
    Properties withMode = new Properties();
    withMode.putAll(properties);
    withMode.put(MODE, mode);
    String host = hostForTls(url.host());
    return new Driver().connect("jdbc:mariadb://" + host + ":" + url.port() + "/", withMode);
  }

  /**
   * The driver fails on a name that TLS cannot carry, such as a container's with an underscore. So
   * such a host is called by its address, which verify-full then expects in the certificate.
   */
  private static String hostForTls(String host) throws SQLException {
    try {
      return new SNIHostName(host).getAsciiName();
    } catch (IllegalArgumentException notForTls) {
      try {
        String address = InetAddress.getByName(host).getHostAddress();
        return address.contains(":") ? "[" + address + "]" : address;
      } catch (UnknownHostException e) {
        throw new SQLException("the host " + host + " is unknown", "08000", e);
      }
    }
  }

  /** The driver reports most of these as a lost connection, which would be tried again for ever. */
  static Optional<String> remedy(SQLException failure) {
    if (says(failure, NOT_OFFERED)) {
      return Optional.of("The URL asks for TLS. Give the server a certificate and a key.");
    }
    if (says(failure, "RSA public key is not available")) {
      return Optional.of(
          "This login sends its password only over TLS or under the server's public key. Use TLS,"
              + " or give a copy of the server's public_key.pem as serverRsaPublicKeyFile.");
    }
    if (says(failure, "hostname verification failed")) {
      return Optional.of("Write the host in the URL as the server's certificate names it.");
    }
    if (says(failure, "Self signed certificates")
        || says(failure, "certificates are not explicitly passed")
        || causes(failure).anyMatch(CertificateException.class::isInstance)) {
      return Optional.of(
          "Check that the server's certificate is valid, and give the file of the authority that"
              + " signed it as serverSslCert.");
    }
    return Optional.empty();
  }

  private static boolean says(SQLException failure, String words) {
    return causes(failure).anyMatch(cause -> String.valueOf(cause.getMessage()).contains(words));
  }

  private static Stream<Throwable> causes(SQLException failure) {
    return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause);
  }
}

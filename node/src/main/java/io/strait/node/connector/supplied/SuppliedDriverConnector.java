package io.strait.node.connector.supplied;

import io.strait.node.spi.Connector;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.warehouse.PreparedQuery;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.libraries.SuppliedDrivers;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Any database whose JDBC driver the user has supplied. A mapping can read it, and nothing more.
 */
public final class SuppliedDriverConnector implements Connector {
  private static final Pattern SECRET_OPTION =
      Pattern.compile("(?i)(password|pwd|secret|token|key)\\w*\\s*=");

  @Override
  public String name() {
    return "A database with a supplied driver";
  }

  @Override
  public boolean takes(String url) {
    return SuppliedDrivers.accepting(url).isPresent();
  }

  /** Viewers see a URL's location, and where its options begin is up to the driver. */
  @Override
  public void checkUrl(Endpoint endpoint) {
    if (SECRET_OPTION.matcher(endpoint.location()).find()) {
      throw new Fault(
          Code.CONNECTION_REFUSED,
          "The URL has a password where INFO CONNECTION would show it.",
          "Take it out, and give it with PASSWORD.");
    }
  }

  @Override
  public String describe(Access access) {
    try (DriverSession session = new DriverSession(access.endpoint())) {
      return session.call(
          open ->
              open.getMetaData().getDatabaseProductName()
                  + " "
                  + open.getMetaData().getDatabaseProductVersion());
    }
  }

  @Override
  public Warehouse openWarehouse(Access access) {
    throw new Fault(
        Code.CONNECTION_REFUSED,
        "Through a supplied driver, Strait only runs a mapping's QUERY.",
        "Name " + access.endpoint() + " only as the SOURCEALIAS in a mapping's file.");
  }

  @Override
  public boolean onlyAnswersQueries() {
    return true;
  }

  @Override
  public PreparedQuery openQuery(Access access, String query, List<@Nullable String> parameters) {
    DriverSession session = new DriverSession(access.endpoint());
    try {
      return new DriverQuery(session, access.scope(), query, parameters);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }
}

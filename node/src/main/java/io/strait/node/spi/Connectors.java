package io.strait.node.spi;

import static java.util.stream.Collectors.joining;

import io.strait.config.props.HandlerProps;
import io.strait.node.spi.apply.HandlerFactory;
import io.strait.node.spi.capture.Inquiry;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.libraries.SuppliedDrivers;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** Finds the {@link Connector} for a URL or a handler. The first on the class path wins. */
public final class Connectors {
  private static final List<Connector> ALL =
      ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  /** Fails for a URL that no connector can use. Connects to nothing. */
  public static Connector of(Endpoint endpoint) {
    return find(endpoint)
        .orElseThrow(
            () ->
                new Fault(
                    Code.CONNECTION_REFUSED,
                    "The URL is not that of a database that Strait supports.",
                    ALL.stream()
                        .flatMap(connector -> connector.urlPrefixes().stream())
                        .distinct()
                        .collect(
                            joining(
                                ", ",
                                "Write it as jdbc:postgresql://host:5432/database?user=name&password=secret. A URL begins with one of ",
                                ". For a mapping to read another database, put its JDBC driver into "
                                    + SuppliedDrivers.folder()
                                    + " on every node."))));
  }

  /** Empty if the URL is no connector's. Fails if it is one's, and is malformed. */
  public static Optional<Connector> find(Endpoint endpoint) {
    Optional<Connector> found =
        ALL.stream().filter(connector -> connector.takes(endpoint.url())).findFirst();
    found.ifPresent(connector -> connector.checkUrl(endpoint));
    return found;
  }

  public static HandlerFactory of(HandlerProps props) {
    return ALL.stream()
        .flatMap(connector -> connector.handler(props).stream())
        .findFirst()
        .orElseThrow();
  }

  public static SqlIdiom idiomOf(String engine) {
    return ALL.stream()
        .flatMap(connector -> connector.idiomOf(engine).stream())
        .findFirst()
        .orElseThrow();
  }

  public static List<Class<? extends Inquiry<?>>> inquiries() {
    return ALL.stream().flatMap(connector -> connector.inquiries().stream()).toList();
  }

  private Connectors() {}
}

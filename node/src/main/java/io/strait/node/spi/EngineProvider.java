package io.strait.node.spi;

import io.strait.node.spi.connection.Endpoint;
import java.util.List;
import java.util.ServiceLoader;

/** An engine that is found on the class path as a service. It comes before the built-in ones. */
public interface EngineProvider {
  List<EngineProvider> ALL =
      ServiceLoader.load(EngineProvider.class, EngineProvider.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  boolean takes(Endpoint endpoint);

  Connector engine(Endpoint endpoint);
}

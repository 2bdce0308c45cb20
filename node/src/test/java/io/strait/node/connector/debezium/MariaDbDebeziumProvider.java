package io.strait.node.connector.debezium;

import io.strait.node.connector.mysql.apply.MySqlDialect;
import io.strait.node.spi.Connector;
import io.strait.node.spi.EngineProvider;
import io.strait.node.spi.connection.Endpoint;

/** Makes a node read MariaDB through the Debezium adapter, if a service file names this class. */
public final class MariaDbDebeziumProvider implements EngineProvider {
  @Override
  public boolean takes(Endpoint endpoint) {
    return MySqlDialect.KIND.vendor().takes(endpoint.url());
  }

  @Override
  public Connector engine(Endpoint endpoint) {
    return new DebeziumEngine(endpoint, MySqlDialect.KIND, MariaDbThroughDebezium::new);
  }
}

package io.strait.node.engine;

import io.strait.node.apply.mysql.MySqlDialect;
import io.strait.node.capture.debezium.MariaDbThroughDebezium;
import io.strait.node.database.Endpoint;

/** Makes a node read MariaDB through the Debezium adapter, if a service file names this class. */
public final class MariaDbDebeziumProvider implements EngineProvider {
  @Override
  public boolean takes(Endpoint endpoint) {
    return MySqlDialect.KIND.vendor().takes(endpoint.url());
  }

  @Override
  public Engine engine(Endpoint endpoint) {
    return new DebeziumEngine(endpoint, MySqlDialect.KIND, MariaDbThroughDebezium::new);
  }
}

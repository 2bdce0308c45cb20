package io.strait.node.warehouse.mapping;

import io.strait.node.connector.sqlserver.SqlServerConnector;
import io.strait.node.connector.sqlserver.apply.SqlServerOnH2;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.run.Scope;
import org.junit.jupiter.api.AfterEach;

/** A smoke test on H2's mode for SQL Server. */
class SqlServerMappingOnH2Test extends BadRowsContract {
  private final SqlServerOnH2 h2 = new SqlServerOnH2();

  @Override
  Warehouse open(Owner owner) {
    return new SqlServerConnector(h2.kind())
        .openWarehouse(new Access(new Endpoint("jdbc:h2:", null, null), owner, new Scope()));
  }

  @Override
  String schema() {
    return "public";
  }

  @Override
  void execute(String sql) {
    h2.execute(sql);
  }

  @AfterEach
  void shutDown() {
    h2.execute("shutdown");
  }

  @Override
  String microseconds() {
    return "datetime2(6)";
  }
}

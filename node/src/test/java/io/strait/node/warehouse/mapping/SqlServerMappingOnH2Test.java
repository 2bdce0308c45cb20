package io.strait.node.warehouse.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.connector.sqlserver.SqlServerConnector;
import io.strait.node.connector.sqlserver.apply.SqlServerOnH2;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.sql.OnH2;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.spi.warehouse.Triggers;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.TableName;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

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

  @Test
  void noTriggerIsPutInTheWayOfEntityFramework() {
    OnH2.Database database = OnH2.SQL_SERVER.create();
    TableName item = new TableName("shop", "item");
    database.execute("create table shop.item (id int primary key)");
    try (SqlDatabase session = database.open(0)) {
      session.changeRecorder().requireFit(item);
      database.execute("create table shop.\"__EFMigrationsHistory\" (id int)");

      assertThatThrownBy(() -> session.changeRecorder().requireFit(item))
          .hasMessageContainingAll(
              "HasTrigger", "CREATE TRIGGER [item_takes_triggers] ON [shop].[item]");
    }
  }

  /** The application has no right to the notes that it writes. */
  @Test
  void aFollowedTablesTriggerRunsAsStrait() {
    try (Warehouse db = open(owner(1))) {
      db.triggers("m_")
          .add(
              new Triggers.Watch(
                  new TableName("public", "a"),
                  List.of(),
                  new TableName("public", "m_notes"),
                  false));
    }
    assertThat(h2.sent())
        .filteredOn(sql -> sql.startsWith("create trigger"))
        .singleElement()
        .asString()
        .contains(" with execute as self ");
  }
}

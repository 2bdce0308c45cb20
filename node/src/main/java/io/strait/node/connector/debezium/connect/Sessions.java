package io.strait.node.connector.debezium.connect;

import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.jdbc.JdbcConnection;
import io.strait.node.connector.debezium.DebeziumTask;
import java.sql.Connection;
import java.sql.SQLException;

/** Gives a connector Strait's sessions, which are labelled, and can be fenced and ended. */
public final class Sessions implements JdbcConnection.ConnectionFactory {
  @Override
  public Connection connect(JdbcConfiguration config) throws SQLException {
    DebeziumTask.Work work = Settings.work(config.getString(Settings.ID));
    return work.reading().adapt(work.sessions().get());
  }
}

package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.capture.PostgresInquiry;
import io.strait.node.spi.capture.Disclosure;
import java.sql.Connection;
import java.sql.SQLException;

/** The source's major version. */
public record SourceServer() implements PostgresInquiry<Integer> {
  @Override
  public Integer read(Connection source) throws SQLException {
    return source.getMetaData().getDatabaseMajorVersion();
  }

  @Override
  public Integer narrow(Integer version, Disclosure disclosure) {
    return version;
  }
}

package io.strait.node.connector.debezium;

import io.strait.node.support.libraries.OnDemand;
import java.util.Optional;

/** Debezium's parsers of DDL, with no connector around them. */
public interface DdlParsing {
  static DdlParsing load() {
    return OnDemand.create(
        "io.strait.node.connector.debezium.connect.TableParser", DdlParsing.class);
  }

  /**
   * Empty if the statement does not alter or drop the table. Throws {@link
   * IllegalArgumentException} if it cannot be parsed.
   */
  Optional<ConnectorRecord.Statement> parse(String parserClass, CapturedTable table, String sql);
}

package io.strait.node.api.selftest;

import io.strait.node.spi.Connector;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.selftest.SelfTestDialect;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.persistence.journal.Journal;

/** One of the two databases that the user has named. */
record Server(String option, Endpoint endpoint, SelfTestDialect dialect) {
  private static final String CLUSTER = "selftest";

  /** Logs in once, so that a wrong URL is said with its option. */
  static Server reach(String option, Endpoint endpoint, Scope scope) {
    try {
      Access access = new Access(endpoint, Owner.admin(CLUSTER), scope);
      Connector connector = Connectors.of(endpoint);
      connector.describe(access);
      SelfTestDialect dialect = connector.selfTest(access);
      return new Server(option, dialect.keepingOwnTablesIn("", endpoint), dialect);
    } catch (Fault fault) {
      throw new CheckFailure(fault.describeFor(option));
    }
  }

  /** A session like an application's. */
  SqlDatabase open(Scope scope) {
    SqlDatabase session =
        Connectors.of(endpoint).openDatabase(new Access(endpoint, Owner.admin(CLUSTER), scope));
    dialect.texts("session").forEach(session::execute);
    return session;
  }

  SourceDatabase asSource(Journal journal, Scope scope) {
    return Connectors.of(endpoint)
        .openSource(new Access(endpoint, Owner.admin(CLUSTER), scope), journal);
  }

  /** As the pipeline reaches a target whose scratch schema this is. */
  Server within(String schema) {
    return new Server(option, dialect.keepingOwnTablesIn(schema, endpoint), dialect);
  }

  TargetDatabase asTarget(Scope scope) {
    return asTargetOf(Owner.admin(CLUSTER), scope);
  }

  TargetDatabase asTargetOf(Owner replicat, Scope scope) {
    return Connectors.of(endpoint).openTargetDatabase(new Access(endpoint, replicat, scope));
  }
}

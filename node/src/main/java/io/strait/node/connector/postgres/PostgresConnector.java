package io.strait.node.connector.postgres;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.postgres.apply.PostgresTarget;
import io.strait.node.connector.postgres.apply.PostgresTargetDatabase;
import io.strait.node.connector.postgres.capture.PostgresRules;
import io.strait.node.connector.postgres.capture.PostgresSourceDatabase;
import io.strait.node.connector.postgres.schemacopy.SourceSchema;
import io.strait.node.connector.postgres.schemacopy.SourceServer;
import io.strait.node.connector.postgres.schemacopy.Survey;
import io.strait.node.connector.postgres.schemacopy.TablesWith;
import io.strait.node.connector.postgres.session.PostgresErrors;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.PostgresVendor;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.connector.postgres.transfer.LargeObjectReads;
import io.strait.node.connector.postgres.warehouse.PostgresDatabase;
import io.strait.node.connector.postgres.warehouse.PostgresWarehouse;
import io.strait.node.spi.Connector;
import io.strait.node.spi.JournalDatabase;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.capture.Inquiry;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.PostgresJournal;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** PostgreSQL 14 and later. */
public final class PostgresConnector implements Connector {
  @Override
  public String name() {
    return "PostgreSQL";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of(PostgresVendor.PREFIX);
  }

  @Override
  public void checkUrl(Endpoint endpoint) {
    PostgresVendor.PLAIN.parse(endpoint);
  }

  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new PostgresSourceDatabase(access, journal);
  }

  @Override
  public String describe(Access access) {
    try (Session session = Session.open(access)) {
      return session.product();
    }
  }

  @Override
  public Optional<Endpoint> withUncheckedText(Access access) {
    Endpoint given = access.endpoint();
    try (Session session = Session.open(access)) {
      return session.call(
              open -> Sql.holds(open, "select current_setting('server_encoding') = 'SQL_ASCII'"))
          ? Optional.of(
              new Endpoint(
                  given.url().contains(PostgresVendor.UNCHECKED_TEXT)
                      ? given.url()
                      : given.url()
                          + (given.url().contains("?") ? "&" : "?")
                          + PostgresVendor.UNCHECKED_TEXT
                          + "=true",
                  given.user(),
                  given.password()))
          : Optional.empty();
    }
  }

  @Override
  public SqlDatabase openDatabase(Access access) {
    return new PostgresDatabase(access);
  }

  @Override
  public TargetDatabase openTargetDatabase(Access access) {
    return new PostgresTargetDatabase(access);
  }

  @Override
  public Warehouse openWarehouse(Access access) {
    return new PostgresWarehouse(access);
  }

  @Override
  public TargetSessions openTarget(Access access, ApplySettings settings) {
    return TargetSessions.of(new PostgresTarget(access, settings));
  }

  @Override
  public CutoverDatabase openCutover(Access access) {
    return new PostgresCutover(access);
  }

  @Override
  public List<Class<? extends Inquiry<?>>> inquiries() {
    List<Class<? extends Inquiry<?>>> all = new ArrayList<>(LargeObjectReads.ALL);
    all.addAll(List.of(SourceServer.class, TablesWith.class, Survey.class, SourceSchema.class));
    return all;
  }

  @Override
  public Optional<SqlIdiom> idiomOf(String engine) {
    return engine.equals(PostgresTypes.ENGINE)
        ? Optional.of(PostgresRules.IDIOM)
        : Optional.empty();
  }

  @Override
  public Optional<JournalDatabase> journalDatabase(Endpoint endpoint) {
    return Optional.of(
        new JournalDatabase(
            () -> new PostgresJournal(endpoint.url()),
            PostgresErrors::isTransient,
            PostgresErrors::reason));
  }
}

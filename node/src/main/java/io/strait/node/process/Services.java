package io.strait.node.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.params.Params;
import io.strait.config.params.ParamsParser;
import io.strait.config.settings.ClusterSettings;
import io.strait.node.capture.SourceDatabase;
import io.strait.node.catalog.Catalog;
import io.strait.node.catalog.CatalogAccess;
import io.strait.node.catalog.Group;
import io.strait.node.database.Access;
import io.strait.node.database.Endpoint;
import io.strait.node.database.Owner;
import io.strait.node.database.Scope;
import io.strait.node.engine.Engine;
import io.strait.node.security.Secret;
import io.strait.node.security.Vault;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.store.ParamStore;
import io.strait.persistence.store.Reports;
import io.strait.persistence.trail.TrailSignals;
import io.strait.persistence.trail.TrailStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one incarnation of a node gives its processes and its commands. */
public record Services(
    String clusterId,
    ClusterSettings settings,
    Journal journal,
    Secret secret,
    Vault vault,
    CatalogAccess catalog,
    TrailSignals signals) {

  private static final int REPORT_LINES = 1000;
  private static final Logger LOG = LoggerFactory.getLogger(Services.class);

  public ParamStore params() {
    return new ParamStore(journal);
  }

  public TrailStore trails() {
    return new TrailStore(journal);
  }

  /** Writes to the log and, unless the journal is away, to the subject's report. */
  public void report(String subject, String line) {
    LOG.info("{}: {}", subject, line.replaceAll("\\p{Cntrl}", " "));
    try {
      new Reports(journal).add(subject, line, REPORT_LINES);
    } catch (JournalException e) {
      LOG.debug("The line is not in the report", e);
    }
  }

  public Access access(Catalog known, @Nullable String connection, Owner owner, Scope scope) {
    return new Access(known.connection(requireNonNull(connection)).open(vault), owner, scope);
  }

  /** For a command, which nothing fences or breaks off. */
  public Access adminAccess(Endpoint endpoint) {
    return new Access(endpoint, Owner.admin(clusterId), new Scope());
  }

  public SourceDatabase openSource(Catalog known, @Nullable String connection) {
    Access access = access(known, connection, Owner.admin(clusterId), new Scope());
    return Engine.of(access.endpoint()).openSource(access);
  }

  /** The parameters that a process was started with. */
  public <T extends Params> T paramsInForce(Group group, Class<T> type) {
    return parse(params().version(group.name(), group.order().paramsVersion()).orElseThrow(), type);
  }

  public static <T extends Params> T parse(ParamStore.Stored file, Class<T> type) {
    Params params = ParamsParser.parse(file.name() + ".prm", file.text());
    if (!type.isInstance(params)) {
      throw new InputException(
          file.name()
              + ".prm is the file of another type of process; change it with EDIT PARAMS "
              + file.name());
    }
    return type.cast(params);
  }
}

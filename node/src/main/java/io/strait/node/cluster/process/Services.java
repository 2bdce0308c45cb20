package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.names.Login;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.Library;
import io.strait.config.params.Params;
import io.strait.config.params.ReplicatParams;
import io.strait.config.settings.ClusterSettings;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogAccess;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.remote.RequestBoard;
import io.strait.node.cluster.secrets.Aliases;
import io.strait.node.cluster.secrets.Secret;
import io.strait.node.cluster.secrets.Vault;
import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.HiddenColumns;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.support.memory.RowTurn;
import io.strait.node.support.run.Discard;
import io.strait.node.support.run.Scope;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.store.CaptureStore;
import io.strait.persistence.store.CredentialStore;
import io.strait.persistence.store.DiscardStore;
import io.strait.persistence.store.ParamStore;
import io.strait.persistence.store.Reports;
import io.strait.persistence.trail.TrailReader;
import io.strait.persistence.trail.TrailSignals;
import io.strait.persistence.trail.TrailStore;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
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
    TrailSignals signals,
    RequestBoard requests) {

  private static final int REPORT_LINES = 1000;
  private static final Logger LOG = LoggerFactory.getLogger(Services.class);

  public ParamStore params() {
    return new ParamStore(journal);
  }

  public TrailStore trails() {
    return new TrailStore(journal, vault.trailCipher());
  }

  /** A reader for the calling thread, whose large events wait their turn for memory. */
  public TrailReader readTrail(String trail) {
    return new TrailReader(trail, trails(), signals, new RowTurn());
  }

  /** Writes to the log and, unless the journal is away, to the subject's report. */
  public void report(String subject, String line) {
    report(subject, line, line);
  }

  /** For a line that the log, which is not encrypted, must have in other words. */
  void report(String subject, String line, String logged) {
    LOG.atInfo()
        .addKeyValue("subject", subject)
        .log("{}: {}", subject, logged.replaceAll("\\p{Cntrl}", " "));
    try {
      new Reports(journal).add(subject, line, REPORT_LINES);
    } catch (JournalException e) {
      LOG.debug("The line is not in the report", e);
    }
  }

  /** For a command, which nothing fences or breaks off. */
  public Access adminAccess(Endpoint endpoint) {
    return new Access(endpoint, Owner.admin(clusterId), new Scope());
  }

  public StoredFiles files() {
    return new StoredFiles(params(), vault);
  }

  public Aliases aliases() {
    return new Aliases(new CredentialStore(journal), vault);
  }

  public Logins logins(Catalog known) {
    return new Logins(known, vault, aliases());
  }

  /** The parameters that a process was started with. */
  public <T extends Params> T paramsInForce(Group group, Class<T> type) {
    return files().parse(files().inForce(group), type);
  }

  /** For a process that has never run, those that it would start with, if it has any that parse. */
  public <T extends Params> Optional<T> paramsInForceOrNewest(Group group, Class<T> type) {
    try {
      return group.order().paramsVersion() == 0
          ? files().newest(group.name(), type)
          : Optional.of(paramsInForce(group, type));
    } catch (InputException unusable) {
      return Optional.empty();
    }
  }

  /**
   * The TABLE statements in force between a replicat and its source. A process that has never run
   * counts with its latest.
   */
  public Upstream upstreamOf(Catalog known, Group replicat) {
    return upstreamOf(known, replicat, writer -> writer.order().paramsVersion() == 0);
  }

  /** The same, as the latest parameters of each process have them. */
  Upstream upstreamOnceStarted(Catalog known, Group replicat) {
    return upstreamOf(known, replicat, writer -> true);
  }

  private Upstream upstreamOf(Catalog known, Group replicat, Predicate<Group> takesLatest) {
    Deque<Upstream.Stage> stages = new ArrayDeque<>();
    Group reader = replicat;
    for (Group writer : known.upstreamOf(replicat)) {
      String trail = requireNonNull(reader.placement()).trail();
      ExtractParams params =
          asRun(
              known,
              writer,
              takesLatest.test(writer)
                  ? files().parse(files().latest(writer.name()), ExtractParams.class)
                  : paramsInForce(writer, ExtractParams.class));
      params.outputs().stream()
          .filter(output -> output.trail().equals(trail))
          .findFirst()
          .ifPresent(
              output ->
                  stages.addFirst(
                      new Upstream.Stage(
                          params, output, () -> HiddenColumns.readFrom(memoryOf(writer)))));
      reader = writer;
    }
    Placement place = replicat.placement();
    return new Upstream(
        List.copyOf(stages),
        Upstream.OtherSite.NONE,
        () ->
            place == null
                ? Long.MAX_VALUE
                : endOf(place.trail()).map(last -> last.position().csn()).orElse(0L));
  }

  /** A pipeline's extract takes sequences that its file does not name. */
  static ExtractParams asRun(Catalog known, Group writer, ExtractParams written) {
    return writer.captures() && known.isOfPipeline(writer) ? written.withSequences() : written;
  }

  /** The last batch of a trail, if it has any. */
  public Optional<Batch> endOf(String trail) {
    return trails().event(trail, trails().extent(trail).last()).map(TrailEvent::batch);
  }

  /** What a process remembers of its tables, until it is deleted. */
  public CaptureStore memoryOf(Group process) {
    return new CaptureStore(journal, process.entityId());
  }

  /** The other stored files, as they were when the process was started. */
  public Library libraryInForce(Group group) {
    return files().library(files().inForce(group).revision());
  }

  /** The connection that a process's stored file names; empty if it names none. */
  public Optional<String> connectionOf(Catalog known, Params params, String name) {
    return logins(known)
        .connection(
            Logins.of(params),
            params().latest(name).map(file -> file.content().connection()).orElse(null));
  }

  /** A process's database, as the user that its parameters name. */
  public Access access(Catalog known, Group group, Owner owner, Scope scope) {
    String connection = requireNonNull(group.order().connection());
    Login login =
        group.order().paramsVersion() == 0
            ? loginBeforeStart(known, group)
            : Logins.of(paramsInForce(group, Params.class));
    return new Access(logins(known).endpoint(connection, login), owner, scope);
  }

  /** For a command on the database that a replicat writes with these parameters, in its name. */
  public Access accessOnceStarted(Catalog known, Group replicat, ReplicatParams params) {
    String connection =
        logins(known)
            .required(params.login(), files().latest(replicat.name()).content().connection());
    return new Access(
        logins(known).endpoint(connection, params.login()),
        new Owner(clusterId, replicat.name(), 0),
        new Scope());
  }

  /** The file may be for another database, or wrong; neither keeps DELETE from the source. */
  private Login loginBeforeStart(Catalog known, Group group) {
    try {
      return files()
          .newest(group.name(), Params.class)
          .filter(
              params ->
                  connectionOf(known, params, group.name())
                      .equals(Optional.ofNullable(group.order().connection())))
          .map(Logins::of)
          .orElse(Login.NONE);
    } catch (InputException unusable) {
      return Login.NONE;
    }
  }

  /** For a command on an extract's source. */
  public SourceDatabase openSource(Catalog known, Group extract) {
    return openSource(access(known, extract, Owner.admin(clusterId), new Scope()).endpoint());
  }

  public SourceDatabase openSource(Endpoint endpoint) {
    return Connectors.of(endpoint).openSource(adminAccess(endpoint), journal);
  }

  /** Returns once they are durable. Fails, and so stops the process, if its store is full. */
  public void discard(Group group, List<Discard> discards) {
    Map<String, String> texts = new LinkedHashMap<>();
    discards.forEach(each -> texts.put(group.addedAt() + " " + each.id(), each.text()));
    if (!new DiscardStore(journal).add(group.name(), texts)) {
      throw new Fault(
          Code.TARGET_REJECTED_ROW,
          group
              + " has "
              + Words.size(DiscardStore.MOST_CHARS)
              + " of discarded records, and can store no more.",
          "Save them with VIEW DISCARD, delete them with PURGE DISCARD, and START it.");
    }
  }
}

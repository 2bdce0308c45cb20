package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.remote.Sender;
import io.strait.node.replication.remote.RemoteSource;
import io.strait.node.replication.remote.RemoteStatements;
import io.strait.node.replication.remote.Site;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The way from a process back to the source of its changes, in this cluster or through a pump's
 * link.
 */
public final class SourcePath {
  private final Services services;
  private final Catalog catalog;
  private final Group process;
  private final String capture;

  /** An extract, or else the reader of a trail that another site sends. */
  private final Group first;

  private final @Nullable String sender;

  private SourcePath(
      Services services,
      Catalog catalog,
      Group process,
      Group first,
      String capture,
      @Nullable String sender) {
    this.services = services;
    this.catalog = catalog;
    this.process = process;
    this.first = first;
    this.capture = capture;
    this.sender = sender;
  }

  /** Empty if the trail comes from a task or a file, or from a sender that answers no requests. */
  public static Optional<SourcePath> of(Services services, Catalog catalog, Group process) {
    List<Group> chain = catalog.chainOf(process);
    Group first = chain.get(chain.size() - 1);
    if (first.captures()) {
      return Optional.of(
          new SourcePath(services, catalog, process, first, requireNonNull(first.capture()), null));
    }
    return Optional.ofNullable(first.placement())
        .flatMap(place -> new Sender(place.trail(), services.journal()).writer())
        .filter(writer -> !writer.capture().isEmpty())
        .map(
            writer ->
                new SourcePath(services, catalog, process, first, writer.capture(), writer.name()));
  }

  /** For a command that cannot do without. */
  public static SourcePath required(Services services, Catalog catalog, Group process) {
    return of(services, catalog, process)
        .orElseThrow(
            () ->
                new InputException(
                    "the source of "
                        + process
                        + " is out of reach: no extract of this cluster feeds it, and no pump that answers requests has opened its trail; START that pump, which must be of this release and have no NOREMOTEREQUESTS"));
  }

  public String capture() {
    return capture;
  }

  /** Empty if it is at another site. */
  public Optional<Group> extract() {
    return Optional.of(first).filter(any -> sender == null);
  }

  /** What the extract asks for. Another site shows nothing else. */
  public Selection selection() {
    return sender != null
        ? Selection.ALL
        : Selection.of(services.paramsInForce(first, ExtractParams.class));
  }

  public SourceView open(Owner owner, Scope scope) {
    return sender != null ? link(scope) : openHere(owner, scope);
  }

  /** For a command. */
  public SourceView open(Scope scope) {
    return open(Owner.admin(services.clusterId()), scope);
  }

  public CutoverSource openCutover(Scope scope) {
    if (sender != null) {
      return link(scope);
    }
    Access access = services.access(catalog, first, Owner.admin(services.clusterId()), scope);
    return Connectors.of(access.endpoint()).openCutover(access);
  }

  /** The TABLE statements that are in force now. */
  public Upstream upstream(Scope scope) {
    return services.upstreamOf(services.catalog().read(), process).behind(otherSite(scope));
  }

  Upstream.OtherSite otherSite(Scope scope) {
    return sender == null ? Upstream.OtherSite.NONE : new RemoteStatements(() -> link(scope));
  }

  /** Sends a barrier through the source's log, behind all that has been committed. */
  public Site.Mark mark(Scope scope) {
    if (sender != null) {
      try (RemoteSource source = link(scope)) {
        Site.Mark mark = source.mark();
        NamedTables.require(services, catalog, process, source);
        return mark;
      }
    }
    try (SourceDatabase source = openHere(Owner.admin(services.clusterId()), scope)) {
      NamedTables.require(services, catalog, process, source);
      // Tables that are new must join first, so that their loads come before the barrier.
      if (!source.align(capture, selection(), line -> services.report(first.name(), line))) {
        throw new Fault(
            Code.SOURCE_TABLE_BUSY,
            "A new table cannot be captured while a long transaction uses it.",
            "");
      }
      return new Site.Mark(capture, source.barrier(capture));
    }
  }

  /** Of the processes at other sites. */
  public Site.Standing standingElsewhere(Scope scope) {
    if (sender == null) {
      return new Site.Standing(null, "");
    }
    try (RemoteSource source = link(scope)) {
      return source.standing();
    }
  }

  private SourceDatabase openHere(Owner owner, Scope scope) {
    Access access = services.access(catalog, first, owner, scope);
    return Connectors.of(access.endpoint()).openSource(access, services.journal());
  }

  private RemoteSource link(Scope scope) {
    return new RemoteSource(
        services
            .requests()
            .linkTo(requireNonNull(first.placement()).trail(), requireNonNull(sender), scope));
  }
}

package io.strait.node.api.commands;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.params.MappingParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.MappingRuns;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Scope;
import io.strait.node.support.run.Steering;
import io.strait.node.support.threads.Waiting;
import io.strait.node.warehouse.mapping.Barrier;
import io.strait.node.warehouse.mapping.Mapper;
import io.strait.persistence.store.ParamStore;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Adds, starts, runs and waits for mappings. */
final class Mappings {
  private static final Duration FOR_EVER = Duration.ofDays(365);

  private final Incarnation.Joined node;
  private final Services services;
  private final MappingRuns runs;
  private final RunStore history;

  Mappings(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
    runs = new MappingRuns(services);
    history = new RunStore(services.journal());
  }

  Reply add(String name) {
    String does = latest(services.catalog().read(), name).check();
    Group added =
        services
            .catalog()
            .propose(new CatalogEvent.GroupAdded(Group.withoutTrail(name, Group.Kind.MAPPING)))
            .group(name);
    services.report(name, "Added. " + does);
    return Results.of(added + " added. " + does);
  }

  Reply rejects(String name) {
    Catalog catalog = services.catalog().read();
    Group group = catalog.group(name);
    if (group.kind() != Group.Kind.MAPPING) {
      throw new InputException(group + " is no mapping; VIEW DISCARD shows what it has set aside");
    }
    return inForceOrLatest(catalog, group).rejects();
  }

  private Mapper inForceOrLatest(Catalog catalog, Group group) {
    return group.order().paramsVersion() > 0
        ? runs.inForce(catalog, group, admin(), new Scope())
        : latest(catalog, group.name());
  }

  private Mapper latest(Catalog catalog, String name) {
    ParamStore.Stored file = services.files().latest(name);
    MappingParams params = services.files().parse(file, MappingParams.class);
    return runs.mapper(
        catalog, params, runs.connection(catalog, file, params), admin(), new Scope());
  }

  private Owner admin() {
    return Owner.admin(services.clusterId());
  }

  /** Whether a START would keep it running, and not only run it once. */
  boolean follows(Group group) {
    try {
      return services
          .files()
          .newest(group.name(), MappingParams.class)
          .map(MappingParams::follows)
          .isPresent();
    } catch (InputException unusable) {
      return true; // START then says what is wrong
    }
  }

  /** With variables, or with no FOLLOW, the order is for one run. */
  Group order(Group group, @Nullable Map<String, String> variables, @Nullable String request) {
    Catalog catalog = services.catalog().read();
    ParamStore.Stored file = services.files().forStart(group.name());
    MappingParams params = services.files().parse(file, MappingParams.class);
    String connection = runs.connection(catalog, file, params);
    Map<String, String> values = params.values(requireNonNullElse(variables, Map.of()));
    String id = requireNonNullElse(request, UUID.randomUUID().toString());
    boolean once = variables != null || params.follows() == null;
    if (once) {
      history.begin(group.name(), id, MappingRuns.request(values));
    } else {
      requireLeader(catalog, params);
    }
    Group.Order order = group.order().start(file.version(), connection, Steering.NONE).givenBy(id);
    Group started =
        services
            .catalog()
            .propose(new CatalogEvent.Ordered(group.name(), order))
            .group(group.name());
    services.report(group.name(), "Started with version " + file.version() + " of its parameters.");
    return started;
  }

  private void requireLeader(Catalog catalog, MappingParams params) {
    Set<String> chain = new HashSet<>(Set.of(params.name()));
    for (String name = params.follows(); name != null; ) {
      Group leader = catalog.group(name);
      if (leader.kind() != Group.Kind.REPLICAT && leader.kind() != Group.Kind.MAPPING) {
        throw new InputException(
            "FOLLOW names "
                + leader
                + "; name the replicat or the mapping that writes the query's tables");
      } else if (!chain.add(name)) {
        throw new InputException("through FOLLOW it would follow itself; name a replicat");
      }
      name =
          leader.kind() == Group.Kind.MAPPING
              ? services
                  .files()
                  .newest(name, MappingParams.class)
                  .map(MappingParams::follows)
                  .orElse(null)
              : null;
    }
  }

  /** A request that is sent again only waits for its run. */
  Reply run(Group group, Map<String, String> variables, @Nullable String request)
      throws InterruptedException {
    String id = requireNonNullElse(request, UUID.randomUUID().toString());
    boolean ordered =
        id.equals(group.order().request())
            || history
                .find(group.name(), id)
                .filter(run -> run.status() != Status.RUNNING)
                .isPresent();
    if (!ordered && group.order().run() && !node.processes().inspectPatiently(group).isIdle()) {
      if (runOf(group).isPresent() || !variables.isEmpty()) {
        throw new InputException(group + " is running; WAIT for it or STOP it first");
      }
      return awaitPass(group, true, null);
    } else if (!ordered) {
      order(group, variables, id);
    }
    return awaitRun(group, id, null);
  }

  private Optional<RunStore.Run> runOf(Group group) {
    return Optional.ofNullable(group.order().request())
        .flatMap(id -> history.find(group.name(), id));
  }

  /** WAIT. */
  Reply await(Group group, @Nullable Duration timeout) throws InterruptedException {
    Optional<RunStore.Run> run = runOf(group);
    return run.isPresent()
        ? awaitRun(group, run.get().id(), timeout)
        : awaitPass(group, false, timeout);
  }

  private Reply awaitRun(Group group, String id, @Nullable Duration timeout)
      throws InterruptedException {
    if (!Waiting.until(requireNonNullElse(timeout, FOR_EVER), () -> hasEnded(group.name(), id))) {
      return new Reply.Failure(group + " has not ended in time.");
    }
    RunStore.Run run = history.find(group.name(), id).orElseThrow();
    return run.status() == Status.DONE
        ? Results.of(group + " has run: " + run.counts() + ".")
        : new Reply.Failure(
            group
                + (run.status() == Status.FAILED
                    ? " abended. " + run.error()
                    : " was stopped before its end."));
  }

  /** The actor's end is waited for too, so that the next command finds it idle. */
  private boolean hasEnded(String name, String id) {
    Group group = services.catalog().read().group(name);
    ProcessReport report = node.processes().inspect(List.of(group)).get(name);
    boolean superseded = group.order().run() && !id.equals(group.order().request());
    if (!superseded
        && (report == null || report.order() < group.order().number() || !report.isIdle())) {
      return false;
    }
    String error = superseded || report == null ? null : report.error();
    history.end(name, id, error == null ? Status.STOPPED : Status.FAILED, error);
    return true;
  }

  private Reply awaitPass(Group group, boolean whole, @Nullable Duration timeout)
      throws InterruptedException {
    Instant deadline = Instant.now().plus(requireNonNullElse(timeout, FOR_EVER));
    requireRunning(group.name());
    String leader = services.paramsInForce(group, MappingParams.class).follows();
    if (!whole
        && leader != null
        && new CatchUp(node, leader).await(timeout) instanceof Reply.Failure behind) {
      return behind;
    }
    Mapper mapper = runs.inForce(services.catalog().read(), group, admin(), new Scope());
    while (true) {
      try (Barrier barrier = mapper.barrier(whole)) {
        boolean passed =
            Waiting.until(
                Duration.between(Instant.now(), deadline),
                () -> barrier.hasPassed() || !requireRunning(group.name()));
        return passed
            ? Results.of(
                group
                    + (whole ? " has recomputed all rows." : " has caught up with " + leader + "."))
            : new Reply.Failure(group + " has not caught up in time.");
      } catch (Fault fault) {
        if (fault.needsOperator() || Instant.now().isAfter(deadline)) {
          throw fault;
        }
        Thread.sleep(500);
      }
    }
  }

  /** True, or else it fails. */
  private boolean requireRunning(String name) {
    Group group = services.catalog().read().group(name);
    ProcessReport report = node.processes().inspect(List.of(group)).get(name);
    if (!group.order().run()
        || (report != null && report.order() >= group.order().number() && report.isIdle())) {
      throw new InputException(
          group
              + (report != null && report.phase() == Phase.ABENDED
                  ? " has abended. " + report.error()
                  : " is stopped; START it first"));
    }
    return true;
  }

  /** What INFO says of it; null unless it follows. */
  @Nullable String detail(Group group) {
    return history
        .find(group.name(), MappingRuns.followingId(group))
        .map(RunStore.Run::request)
        .filter(text -> !text.isEmpty())
        .orElse(null);
  }

  /** Before DELETE. Its target and its error table stay. */
  void cleanUp(Catalog catalog, Group group, boolean force, Results results) {
    try {
      inForceOrLatest(catalog, group).remove();
    } catch (Fault | InputException fault) {
      if (!force) {
        throw new InputException(
            fault.getMessage()
                + " Its triggers and tables could stay behind; try again, or add FORCE.");
      }
      results.say(
          "Drop what is left of its triggers strait_m_* and their tables yourself: "
              + fault.getMessage());
    }
  }
}

package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.params.Library;
import io.strait.config.params.ReplicatParams;
import io.strait.config.props.HandlerProps;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.load.Loader;
import io.strait.node.replication.replicat.ApplyLoop;
import io.strait.node.replication.replicat.Halts;
import io.strait.node.replication.tables.OtherWriters;
import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.LetterCase;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.warehouse.retention.FilledTables;
import io.strait.node.warehouse.retention.Sweeper;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.ParamStore;
import io.strait.persistence.trail.TrailReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies one trail to one target, and loads the tables whose earlier rows the trail lacks. */
public final class Replicat extends ProcessActor {
  Replicat(ProcessActor.Setup setup) {
    super(setup);
  }

  /** The database that a replicat is to be started on; null if a handler is its target. */
  public static @Nullable String connection(
      Services services, Catalog catalog, ParamStore.Stored file, ReplicatParams params) {
    return params.handler() != null
        ? null
        : services.logins(catalog).required(params.login(), file.content().connection());
  }

  @Override
  void work(Worker.Attempt attempt) throws InterruptedException {
    Group group = attempt.group();
    ReplicatParams params = services.paramsInForce(group, ReplicatParams.class);
    StartPositions.requireAhead(services, attempt, params);
    StoredHalts halts = new StoredHalts(services, group);
    try (Chores chores = new Chores(services, processes, attempt, params.options())) {
      Halts.Halt halt =
          apply(attempt, params, params.events().isEmpty() ? Halts.NONE : halts).orElse(null);
      if (attempt.run().stopping()) {
        return;
      } else if (halt != null && halt.suspends()) {
        halts.suspend(halt, attempt.run());
        throw new Fault(Code.PLAN_OUTDATED, "It was resumed, or is stopping.", "");
      } else if (halt != null) {
        chores.stop(halt.why());
      } else if (params.options().endsAt() != null) {
        chores.end();
      } else {
        chores.exit();
      }
    }
  }

  /** Returns the event that halts it, if one does. Its sessions are closed by then. */
  private Optional<Halts.Halt> apply(Worker.Attempt attempt, ReplicatParams params, Halts halts)
      throws InterruptedException {
    Group group = attempt.group();
    Placement placement = requireNonNull(group.placement());
    Supplier<Optional<Loader.Origin>> origin =
        () -> SourcePath.of(services, attempt.catalog(), group).map(path -> origin(attempt, path));
    TableMap map = new TableMap(params, letterCase(attempt, params, origin));
    try (TargetSessions target = openTarget(attempt, params);
        TrailReader reader = services.readTrail(placement.trail());
        Sweeper sweeper =
            new Sweeper(
                params,
                () -> openDatabase(attempt),
                new FilledTables(
                    map,
                    () -> openTargetDatabase(attempt),
                    database -> peers(attempt, params, database::otherWritersOf)),
                attempt.run()::note)) {
      boolean readsOnce = group.task() || params.options().endsAtStart();
      new NamedTables(services, attempt.catalog(), group)
          .requireInTrail(attempt, reader, readsOnce);

      sweeper.start();
      reader.skipPast(placement.startEvent(), placement.startCsn());
      int sessions = params.handler() == null ? services.settings().loadSessions() : 1;
      Loader loader =
          new Loader(
              origin,
              map,
              target.loading(),
              peers(attempt, params, target.applying()::otherWritersOf),
              sessions,
              attempt.run());
      ApplyLoop loop =
          new ApplyLoop(placement, map, target.applying(), reader, loader, halts, attempt.run());
      if (readsOnce) {
        new ReplicatTask(placement, services.trails()).run(loop, reader, attempt.known());
      } else {
        loop.recounting(Outputs.recountOf(attempt, services)).run(attempt.known());
      }
      return loop.halt();
    }
  }

  private OtherWriters peers(
      Worker.Attempt attempt, ReplicatParams params, Function<TableName, List<Owner>> recorded) {
    return params.handler() != null
        ? OtherWriters.NONE
        : new TargetWriters(
            services, params, access(attempt, attempt.group()).endpoint(), recorded);
  }

  private SourceDatabase openToRead(Access access) {
    return Connectors.of(access.endpoint()).openSource(access, services.journal());
  }

  private LetterCase letterCase(
      Worker.Attempt attempt, ReplicatParams params, Supplier<Optional<Loader.Origin>> origin) {
    LetterCase letterCase =
        new LetterCase(table -> origin.get().filter(from -> isAtSource(from, table)).isPresent());
    if (params.handler() == null
        && params.maps().stream().anyMatch(rule -> rule.target().table().isWildcard())) {
      try (TargetDatabase target = openTargetDatabase(attempt)) {
        target
            .tableStates()
            .forEach(state -> letterCase.claim(state.definition().name(), state.target()));
      }
    }
    return letterCase;
  }

  private static boolean isAtSource(Loader.Origin origin, TableName table) {
    try (SourceView source = origin.source().get()) {
      return !source.tables(new Selection(List.of(Selection.exactly(table)), List.of())).isEmpty();
    }
  }

  private SqlDatabase openDatabase(Worker.Attempt attempt) {
    Access access = access(attempt, attempt.group());
    return Connectors.of(access.endpoint()).openDatabase(access);
  }

  private TargetDatabase openTargetDatabase(Worker.Attempt attempt) {
    Access access = access(attempt, attempt.group());
    return Connectors.of(access.endpoint()).openTargetDatabase(access);
  }

  private TargetSessions openTarget(Worker.Attempt attempt, ReplicatParams params) {
    if (params.handler() == null) {
      Access access = access(attempt, attempt.group());
      return Connectors.of(access.endpoint()).openTarget(access, params.settings());
    }
    Library library = services.libraryInForce(attempt.group());
    HandlerProps props = HandlerSetup.readProps(params.handler(), library);
    return Connectors.of(props)
        .open(
            new HandlerSetup(
                props, library, attempt.owner(), attempt.scope(), attempt.run()::note));
  }

  private Loader.Origin origin(Worker.Attempt attempt, SourcePath path) {
    String capture = path.capture();
    Upstream.OtherSite otherSite = path.otherSite(attempt.scope());
    return new Loader.Origin(
        capture,
        capture.equals(attempt.group().capture()),
        capture + " " + attempt.group().order().paramsVersion(),
        () -> path.open(attempt.owner(), attempt.scope()),
        () -> openTargetDatabase(attempt),
        () -> openToRead(access(attempt, attempt.group())),
        () -> services.upstreamOf(services.catalog().read(), attempt.group()).behind(otherSite),
        new StoredTableOrigins(services.memoryOf(attempt.group())));
  }

  private Access access(Worker.Attempt attempt, Group whose) {
    return services.access(attempt.catalog(), whose, attempt.owner(), attempt.scope());
  }
}

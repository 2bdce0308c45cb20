package io.strait.node.warehouse.mapping;

import static java.util.Objects.requireNonNull;

import io.strait.config.api.Rejects;
import io.strait.config.params.DelimitedFile;
import io.strait.config.params.MappingParams;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.node.warehouse.file.SourceFiles;
import io.strait.persistence.store.RunStore.Counts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What can be done with one mapping. Each call opens its own sessions, blocks, and fails with a
 * fault.
 */
public final class Mapper {
  private final MappingParams params;
  private final Owner owner;
  private final Supplier<Warehouse> targets;
  private final Origin origin;

  public Mapper(MappingParams params, Owner owner, Supplier<Warehouse> targets, Origin origin) {
    this.params = params;
    this.owner = owner;
    this.targets = targets;
    this.origin = origin;
  }

  /** Checks the file against the tables, and writes nothing. Returns what it will do. */
  public String check() {
    Map<String, @Nullable String> defaults = new HashMap<>();
    params.variables().forEach(variable -> defaults.put(variable.name(), variable.byDefault()));
    DelimitedFile file = params.file();
    if (file != null
        && origin instanceof Origin.Folder folder
        && SourceFiles.find(folder.path(), file.path(), defaults).isEmpty()) {
      try (Warehouse target = targets.get()) {
        return "It fills %s, %s. %s is not in %s now, so its fields are checked when it runs."
            .formatted(
                Binding.one(target, params.target()).name(),
                params.strategy(),
                file.path(),
                folder.path());
      }
    }
    try (MappingSession session = open(defaults)) {
      Pass pass = new Pass(session);
      pass.rehearse();
      Binding binding = session.binding();
      List<String> key = binding.key().columns();
      return "It fills %s, %s%s."
              .formatted(
                  binding.target().name(),
                  params.strategy(),
                  key.isEmpty() ? "" : " by " + String.join(", ", key))
          + (params.follows() == null ? deletes() : " " + new FollowPlan(session).description())
          + others();
    }
  }

  private String deletes() {
    if (!params.strategy().findsRowsByKey()) {
      return "";
    } else if (params.deletesMissing()) {
      return params.ownsAllRows()
          ? ""
          : " Each run deletes the rows that it gave before and gives no longer.";
    }
    return params.deletesWhere() == null
        ? " It deletes no row, as its file has no DELETES."
        : " It deletes only the rows that meet DELETES WHERE.";
  }

  private String others() {
    if (params.ownsAllRows()) {
      return " It deletes every row that it does not give, whoever wrote it.";
    }
    return params.strategy().findsRowsByKey()
            && (params.deletesMissing() || params.follows() != null)
        ? " Rows that it never gave stay, such as another mapping's; if the table is this mapping's alone, write DELETES MISSING, ALLROWS."
        : "";
  }

  /** Runs it, unless a run of this id has landed. Either way it returns that run's counts. */
  public Counts once(String run, Map<String, String> variables) {
    Map<String, String> values = params.values(variables);
    // A file may be gone by the time that a new owner asks about its run.
    Optional<Counts> landed = params.file() == null ? Optional.empty() : settle(run);
    return landed
        .or(() -> attempt(run, values, true))
        .or(() -> attempt(run, values, false))
        .orElseThrow();
  }

  /** Empty if it went straight to the target, and a row broke a constraint. */
  private Optional<Counts> attempt(String run, Map<String, String> values, boolean mayGoStraight) {
    try (MappingSession session = open(values)) {
      Pass pass = new Pass(session);
      pass.createTables();
      RunRecords ledger = new RunRecords(session.target(), owner, params.name());
      ledger.hold();
      Optional<Counts> earlier = ledger.landed(run);
      if (earlier.isPresent()) {
        return earlier;
      }
      boolean straight = mayGoStraight && pass.canGoStraight();
      try {
        Counts counts = straight ? pass.straight() : pass.checked();
        ledger.land(run, counts);
        session.target().commit();
        return Optional.of(counts);
      } catch (Pass.OverLimit over) {
        session.target().commit();
        throw over.fault();
      } catch (Fault fault) {
        if (straight && (session.target().wasViolation() || session.source().wasViolation())) {
          return Optional.empty();
        }
        throw fault;
      }
    }
  }

  /** For a run that was broken off: its counts if it has landed. From here on it cannot land. */
  public Optional<Counts> settle(String run) {
    try (Warehouse target = targets.get()) {
      return new RunRecords(target, owner, params.name()).landed(run);
    }
  }

  /** Ends the owner's sessions up to an epoch, which could hold locks for minutes. */
  public void endSessionsThrough(long epoch) {
    Stream.of(targets, sources())
        .distinct()
        .forEach(
            sessions -> {
              try (Warehouse db = sessions.get()) {
                db.endSessionsThrough(epoch);
              }
            });
  }

  /**
   * Keeps the target current until the run stops.
   *
   * @param start the same again if it may go on from the notes of an earlier call
   */
  public void follow(String start, Run run, Follower.Listener listener)
      throws InterruptedException {
    Map<String, String> values = params.values(Map.of());
    new Follower(() -> open(values), start, run, listener).run();
  }

  public Rejects rejects() {
    try (Warehouse target = targets.get()) {
      return RejectListing.of(target, params);
    }
  }

  /** Removes the triggers, whose notes would otherwise pile up. */
  public void unfollow() {
    try (Warehouse source = sources().get()) {
      source.triggers(names().notesPrefix()).removeAll();
    }
  }

  /** Also forgets which rows it has written. */
  public void remove() {
    unfollow();
    try (Warehouse target = targets.get()) {
      target.triggers(names().prefix()).removeAll();
    }
  }

  /** Asks whoever follows to say when all that has been committed so far is in the target. */
  public Barrier barrier(boolean whole) {
    return new Barrier(sources().get(), names(), whole);
  }

  private OwnNames names() {
    return new OwnNames(owner, params.name());
  }

  /** Where its triggers would be. */
  private Supplier<Warehouse> sources() {
    return origin instanceof Origin.Database other ? other.sessions() : targets;
  }

  private MappingSession open(Map<String, ? extends @Nullable String> values) {
    Warehouse target = targets.get();
    Warehouse source = target;
    Input input = null;
    try {
      input = input(values);
      if (input != null) {
        return new MappingSession(
            owner, target, target, Binding.of(params, values, target, input), input);
      }
      source = origin instanceof Origin.Database other ? other.sessions().get() : target;
      Binding binding = Binding.of(params, values, target, source);
      SubscriberFilters.check(binding.query(), source);
      return new MappingSession(owner, target, source, binding);
    } catch (RuntimeException e) {
      if (input != null) {
        input.close();
      } else if (source != target) {
        source.close();
      }
      target.close();
      throw e;
    }
  }

  private @Nullable Input input(Map<String, ? extends @Nullable String> values) {
    if (origin instanceof Origin.Folder folder) {
      DelimitedFile file = requireNonNull(params.file());
      return new FileInput(SourceFiles.require(folder.path(), file.path(), values), file);
    }
    return origin instanceof Origin.Driver driver ? new DriverInput(params, values, driver) : null;
  }
}

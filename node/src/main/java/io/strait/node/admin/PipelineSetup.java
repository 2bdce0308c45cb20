package io.strait.node.admin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.names.TablePattern;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.ReplicatParams;
import io.strait.node.apply.TableState;
import io.strait.node.apply.TargetDatabase;
import io.strait.node.capture.Selection;
import io.strait.node.capture.SourceDatabase;
import io.strait.node.catalog.Catalog;
import io.strait.node.catalog.CatalogEvent;
import io.strait.node.catalog.Group;
import io.strait.node.catalog.StoredConnection;
import io.strait.node.database.Endpoint;
import io.strait.node.problem.Finding;
import io.strait.node.problem.Words;
import io.strait.node.process.Peers;
import io.strait.node.process.Services;
import io.strait.node.run.Placement;
import io.strait.node.transform.Destination;
import io.strait.node.transform.TableMap;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.ParamStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code strait replicate}. Both ends are checked before either is changed, and the
 * target's tables are made before the source is asked to keep any log. The replicat does the load.
 */
final class PipelineSetup {
  private final Pipeline pipeline;
  private final SourceDatabase source;
  private final TargetDatabase target;
  private final Services services;
  private final Setup setup;
  private final Control control;
  private final Results results = new Results();
  private final Catalog before;
  private final @Nullable Group extract;
  private final Map<String, String> newParams = new LinkedHashMap<>();

  PipelineSetup(
      Pipeline pipeline,
      SourceDatabase source,
      TargetDatabase target,
      Services services,
      Setup setup,
      Control control) {
    this.pipeline = pipeline;
    this.source = source;
    this.target = target;
    this.services = services;
    this.setup = setup;
    this.control = control;
    before = services.catalog().read();
    extract = before.groups().get(pipeline.extract());
  }

  Reply run() throws InterruptedException {
    refuseOtherEnds();
    List<SourceDatabase.Candidate> tables = selectedTables();
    TableMap map = new TableMap(replicatParams(), true);
    List<TableName> existing = new ArrayList<>();
    Map<TableName, TableName> names = new LinkedHashMap<>();
    for (SourceDatabase.Candidate table : tables) {
      map.destinations(table.lineage(), target.names()).stream()
          .filter(Destination::exists)
          .forEach(to -> existing.add(to.target()));
      names.putAll(map.namesToCreate(table.lineage()));
    }
    // On MySQL an instance is a server, which can hold both ends.
    if (source.instance().equals(target.instance())
        && names.entrySet().stream().anyMatch(name -> name.getKey().equals(name.getValue()))) {
      throw new InputException(
          "--from and --to are the same database, where each table would feed itself; name another target");
    }
    results.weigh(
        "source",
        source.check(
            tables.stream().map(SourceDatabase.Candidate::name).toList(), extract == null));
    List<Finding> onTarget =
        target.check(Stream.concat(names.values().stream(), existing.stream()).distinct().toList());
    results.weigh("target", onTarget);
    Set<TableName> ours = tablesAlreadyOurs();
    List<TableName> occupied =
        onTarget.stream().anyMatch(Finding::blocking)
            ? List.of()
            : existing.stream()
                .distinct()
                .filter(table -> !ours.contains(table) && !target.isEmpty(table))
                .toList();
    Peers peers = new Peers(services, map.params(), pipeline.to(), target::otherWritersOf);
    TableHandover handover = new TableHandover(services, results);
    handover.refuseIfWritten(peers, occupied);
    if (!occupied.isEmpty() && !pipeline.overwrite()) {
      results.fail(
          "On the target: there are rows in "
              + Words.some(occupied, "table")
              + " to be loaded.\n    Empty them, leave them out with --exclude, or add --overwrite.");
    }
    if (results.hasFailed()) {
      results.say("Nothing was changed.");
      return results.reply();
    }
    // One that was loaded and is gone is not made again: it would stay empty.
    names.values().removeAll(ours);
    target.create(source, withAncestors(names, tables, map), true).forEach(results::say);
    if (pipeline.overwrite()) {
      handover.takeOver(
          peers, target, existing.stream().filter(table -> !ours.contains(table)).toList());
    }
    install(occupied);
    return results.reply();
  }

  private static Map<TableName, TableName> withAncestors(
      Map<TableName, TableName> names, List<SourceDatabase.Candidate> tables, TableMap map) {
    Map<TableName, TableName> needed = new LinkedHashMap<>();
    tables.stream()
        .filter(table -> names.containsKey(table.name()))
        .forEach(table -> needed.putAll(map.namesToCreate(table.lineage())));
    return needed;
  }

  private void refuseOtherEnds() {
    refuseOtherEnd(
        pipeline.extract(), Group.Kind.EXTRACT, pipeline.sourceConnection(), pipeline.from());
    refuseOtherEnd(
        pipeline.replicat(), Group.Kind.REPLICAT, pipeline.targetConnection(), pipeline.to());
  }

  private void refuseOtherEnd(String process, Group.Kind kind, String connection, Endpoint given) {
    Group group = before.groups().get(process);
    if (group != null
        && (group.kind() != kind
            || (kind == Group.Kind.REPLICAT && !group.reads(pipeline.name())))) {
      throw new InputException(
          group + " exists and is no part of this pipeline; choose another name");
    }
    StoredConnection stored = before.connections().get(connection);
    boolean inUse =
        before.groups().values().stream()
            .anyMatch(any -> connection.equals(any.order().connection()));
    if (stored != null
        && inUse
        && !stored.open(services.vault()).location().equals(given.location())) {
      throw new InputException(
          "pipeline "
              + pipeline.name()
              + " exists, and its connection "
              + connection
              + " is to "
              + stored.open(services.vault())
              + "; choose another name or, if that database has moved, use ALTER CONNECTION");
    }
  }

  private List<SourceDatabase.Candidate> selectedTables() {
    List<SourceDatabase.Candidate> tables = source.tables(pipeline.selection());
    for (TablePattern pattern : pipeline.selection().included()) {
      if (tables.stream().noneMatch(table -> Selection.matches(pattern, table.lineage()))) {
        results.fail(
            "On the source: no table matches "
                + pattern
                + ".\n    Check its spelling in --tables; views and foreign tables have no log.");
      }
    }
    return tables;
  }

  /** The stored parameters stand, edits and all, for as long as the same tables are asked for. */
  private ReplicatParams replicatParams() {
    Optional<ParamStore.Stored> replicat = services.params().latest(pipeline.replicat());
    boolean sameTables =
        extract != null
            && services
                .params()
                .latest(pipeline.extract())
                .filter(
                    file ->
                        Selection.of(services.files().parse(file, ExtractParams.class))
                            .equals(pipeline.selection()))
                .isPresent();
    if (sameTables && replicat.isPresent()) {
      return services.files().parse(replicat.get(), ReplicatParams.class);
    }
    newParams.put(pipeline.extract(), pipeline.extractParams());
    newParams.put(pipeline.replicat(), pipeline.replicatParams(target));
    return services
        .files()
        .parse(
            new ParamStore.Stored(pipeline.replicat(), 0, pipeline.replicatParams(target)),
            ReplicatParams.class);
  }

  private Set<TableName> tablesAlreadyOurs() {
    return extract == null
        ? Set.of()
        : target.tableStates().stream()
            .filter(state -> state.capture().equals(extract.capture()))
            .map(TableState::target)
            .collect(toSet());
  }

  private void install(List<TableName> toEmpty) throws InterruptedException {
    if (!newParams.isEmpty() || !toEmpty.isEmpty()) {
      control.stop(groups(before), new Results());
    }
    services.catalog().propose(pipeline.connectionsSaved(services.vault()));
    services.params().save(newParams);
    services.catalog().propose(new CatalogEvent.TrailClaimed(pipeline.name(), pipeline.extract()));
    String capture = registeredExtract().capture();
    Group replicat = before.groups().get(pipeline.replicat());
    Placement start = new Placement(pipeline.name(), 1, 0);
    if (replicat == null) {
      services
          .catalog()
          .propose(
              new CatalogEvent.GroupAdded(
                  Group.reader(pipeline.replicat(), Group.Kind.REPLICAT, start, capture)));
    } else if (!Objects.equals(replicat.capture(), capture)) {
      Placement end =
          new Placement(
              pipeline.name(),
              services.trails().extent(pipeline.name()).last() + 1,
              System.currentTimeMillis());
      control.stop(List.of(services.catalog().read().group(replicat.name())), new Results());
      services.catalog().propose(new CatalogEvent.ReaderMoved(replicat.name(), end, capture));
    }
    if (!toEmpty.isEmpty()) {
      target.empty(toEmpty);
      results.say("Emptied " + Words.some(toEmpty, "table") + " on the target.");
    }
    control
        .order(groups(services.catalog().read()), results)
        .forEach(group -> results.say(group + " started."));
  }

  private Group registeredExtract() {
    if (extract == null) {
      return setup.addExtract(
          Group.extract(pipeline.extract(), pipeline.sourceConnection()),
          source,
          pipeline.selection(),
          results);
    }
    if (extract.registeredAt() == null) {
      return setup.register(extract, source, pipeline.selection(), results);
    }
    if (!newParams.isEmpty()) {
      // Now, so that the replicat finds the new tables as it starts, and is LOADING until they are
      // in.
      source.align(requireNonNull(extract.capture()), pipeline.selection(), results::say);
    }
    return extract;
  }

  private List<Group> groups(Catalog catalog) {
    return Pipeline.processesOf(pipeline.name()).stream()
        .flatMap(name -> Stream.ofNullable(catalog.groups().get(name)))
        .toList();
  }
}

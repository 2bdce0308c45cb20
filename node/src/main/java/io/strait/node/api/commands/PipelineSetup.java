package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.rules.Conversion;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.catalog.StoredConnection;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.process.StoredTableOrigins;
import io.strait.node.cluster.process.TargetWriters;
import io.strait.node.replication.extract.WholeRows;
import io.strait.node.replication.load.TableOrigins;
import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.HiddenColumns;
import io.strait.node.replication.transform.LetterCase;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.spi.apply.NewTables;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.ParamStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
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
  private final Supplier<TargetSessions> targetToAsk;
  private final Services services;
  private final Setup setup;
  private final Control control;
  private final Results results = new Results();
  private final Catalog before;
  private final @Nullable Group extract;

  PipelineSetup(
      Pipeline pipeline,
      SourceDatabase source,
      TargetDatabase target,
      Supplier<TargetSessions> targetToAsk,
      Services services,
      Setup setup,
      Control control) {
    this.pipeline = pipeline;
    this.source = source;
    this.target = target;
    this.targetToAsk = targetToAsk;
    this.services = services;
    this.setup = setup;
    this.control = control;
    before = services.catalog().read();
    extract = before.groups().get(pipeline.extract());
  }

  Reply run() throws InterruptedException {
    refuseOtherEnds();
    PipelineFiles files =
        new PipelineFiles(
            pipeline, source, target, services.files(), !groups(before).isEmpty(), results);
    PipelineColumns columns =
        new PipelineColumns(pipeline, files, source, this::hiddenSoFar, results);
    columns.hideAsAsked();
    List<PipelineFiles.Table> tables = files.tables();
    List<TableState> loaded = statesOfCapture();
    Set<TableName> loadedSources =
        loaded.stream().flatMap(state -> state.definition().lineage().stream()).collect(toSet());
    Results shaping = new Results();
    new PipelineShaping(pipeline, files, source, shaping).shapeAsAsked(loadedSources);
    if (shaping.reply() instanceof Reply.Failure failure) {
      results.fail(failure.error());
      return unchanged();
    }
    List<PipelineFiles.Table> fresh =
        tables.stream().filter(table -> !loadedSources.contains(table.name())).toList();
    if (!source.engine().equals(target.engine())
        && !files.replicatParams().conversions().contains(Conversion.ZERO_DATES_NULL)) {
      columns.refuseZeroDates(fresh);
    }
    TableMap map = new TableMap(files.replicatParams(), letterCase(tables, loaded));
    Map<PipelineFiles.Table, List<Destination>> found = new LinkedHashMap<>();
    Map<TableName, TableName> names = new LinkedHashMap<>();
    for (PipelineFiles.Table table : tables) {
      found.put(
          table,
          map.destinations(table.arriving(), target.names()).stream()
              .filter(Destination::exists)
              .toList());
      // One that the extract renames is made by the replicat, from what the trail shows of it.
      if (table.arriving().equals(table.lineage())) {
        names.putAll(map.namesToCreate(table.lineage(), target.names()));
      }
    }
    List<TableName> existing =
        found.values().stream().flatMap(List::stream).map(Destination::target).toList();
    // On MySQL an instance is a server, which can hold both ends.
    if (source.instance().equals(target.instance())
        && names.entrySet().stream().anyMatch(name -> name.getKey().equals(name.getValue()))) {
      throw new InputException(
          "--from and --to are the same database, where each table would feed itself; name another target");
    }
    if (!files.changed().isEmpty()) {
      refuseMerges(found, loaded);
    }
    results.weigh(
        "source",
        source.check(tables.stream().map(PipelineFiles.Table::name).toList(), extract == null));
    List<Finding> onTarget =
        target.check(Stream.concat(names.values().stream(), existing.stream()).distinct().toList());
    results.weigh("target", onTarget);
    Set<TableName> ours = loaded.stream().map(TableState::target).collect(toSet());
    boolean readable = onTarget.stream().noneMatch(Finding::blocking);
    Map<PipelineFiles.Table, List<Destination>> narrowed =
        only(found, (table, to) -> ours.contains(to.target()) && columns.narrows(table));
    Map<PipelineFiles.Table, List<Destination>> unloaded =
        only(found, (table, to) -> !ours.contains(to.target()));
    if (readable && !(narrowed.isEmpty() && unloaded.isEmpty())) {
      try (TargetSessions asked = targetToAsk.get()) {
        columns.refuseStale(narrowed, asked.applying());
        columns.refuseLacking(unloaded, asked.applying());
      }
    }
    List<TableName> occupied = readable ? occupiedAmong(existing, ours) : List.of();
    TargetWriters peers =
        new TargetWriters(services, map.params(), pipeline.to(), target::otherWritersOf);
    TableHandover handover = new TableHandover(services, results);
    handover.refuseIfWritten(peers, occupied);
    boolean echoes =
        refuseEchoes(
            peers.echoesOf(
                Stream.concat(names.values().stream(), existing.stream())
                    .distinct()
                    .filter(table -> !ours.contains(table))
                    .toList(),
                pipeline.from(),
                files.stage(HiddenColumns::new).params()));
    if (!echoes && !occupied.isEmpty() && !pipeline.options().overwrite()) {
      results.fail(
          "On the target: there are rows in "
              + Words.some(occupied, "table")
              + " to be loaded.\n    Empty them, leave them out with --exclude, or add --overwrite.");
    }

    // One that was loaded and is gone is not made again: it would stay empty.
    names.values().removeAll(ours);
    Function<NewTables.Occasion, NewTables> newTables =
        occasion ->
            new NewTables(
                withAncestors(names, tables, map),
                occasion,
                columns.withheldOf(
                    tables.stream().filter(table -> names.containsKey(table.name())).toList()),
                map.params().conversions(),
                map.settings().foldsNames());
    if (results.hasFailed() || pipeline.options().dryRun()) {
      if (readable) {
        rehearse(newTables, files, fresh);
      }
      return unchanged();
    }
    // Before the tables are made, so that the load notices any change from here on.
    List<Entry.Ddl> origins = source.describe(files.selection());
    target.create(source, newTables.apply(NewTables.Occasion.COMMAND)).forEach(results::say);
    files.notes().forEach(results::say);
    if (pipeline.options().overwrite()) {
      handover.takeOver(
          peers, target, existing.stream().filter(table -> !ours.contains(table)).toList());
    }
    install(files, occupied, narrowed.keySet(), origins);
    return results.reply();
  }

  private Reply unchanged() {
    results.say("Nothing was changed.");
    return results.reply();
  }

  /** Also when other checks have failed, so that all obstacles are listed at once. */
  private void rehearse(
      Function<NewTables.Occasion, NewTables> newTables,
      PipelineFiles files,
      List<PipelineFiles.Table> toLoad) {
    try {
      List<String> creation = target.create(source, newTables.apply(NewTables.Occasion.DRY_RUN));
      if (pipeline.options().dryRun()) {
        creation.forEach(results::say);
        files.notes().forEach(results::say);
        results.say(sizeOf(toLoad));
      }
    } catch (Fault refused) {
      results.fail(String.valueOf(refused.getMessage()));
    }
  }

  private String sizeOf(List<PipelineFiles.Table> tables) {
    try (Snapshot view =
        source.view(
            new Selection(
                tables.stream().map(table -> Selection.exactly(table.name())).toList(),
                List.of()))) {
      return "Would load %s, with about %s in %s, by the source's statistics."
          .formatted(
              Words.count(tables.size(), "table"),
              Words.count(
                  view.tables().stream()
                      .mapToLong(table -> Math.max(0, table.estimatedRows()))
                      .sum(),
                  "row"),
              Words.size(view.tables().stream().mapToLong(Snapshot.Table::bytes).sum()));
    }
  }

  /**
   * Where a target has one schema for all of the source's, a new table can have a loaded one's
   * name.
   */
  private void refuseMerges(
      Map<PipelineFiles.Table, List<Destination>> found, List<TableState> loaded) {
    Map<TableName, Set<TableName>> sources = new TreeMap<>();
    found.values().stream()
        .flatMap(List::stream)
        .filter(to -> to.rule().target().table().isWildcard())
        .forEach(
            to -> sources.computeIfAbsent(to.target(), any -> new TreeSet<>()).add(to.standsFor()));
    Set<TableName> known =
        loaded.stream().flatMap(state -> state.definition().lineage().stream()).collect(toSet());
    sources.forEach(
        (table, merged) -> {
          if (merged.size() > 1 && !known.containsAll(merged)) {
            results.fail(
                "On the target: "
                    + Words.some(merged, "table")
                    + " would all go into "
                    + table
                    + ".\n    Leave all but one out with --exclude, or give each its own MAP with EDIT PARAMS "
                    + pipeline.replicat()
                    + ".");
          }
        });
  }

  /** Emptying such a table would empty the source's too, so nothing may suggest that. */
  private boolean refuseEchoes(Map<Group, List<TableName>> echoes) {
    echoes.forEach(
        (back, tables) ->
            results.fail(
                "On the target: %s takes the changes of %s back to the source, so each would go round for ever.\n    Leave them out with --exclude, or DELETE that replicat once it has caught up. To turn a pipeline round, give CUTOVER with REVERSE. Two-way replication is set up by hand, with EXCLUDETAG."
                    .formatted(back, Words.some(tables, "table"))));
    return !echoes.isEmpty();
  }

  /** The tables that hold rows which this pipeline did not write. */
  private List<TableName> occupiedAmong(List<TableName> tables, Set<TableName> ours) {
    List<TableName> filled =
        new ArrayList<>(
            tables.stream()
                .distinct()
                .filter(table -> !ours.contains(table) && !target.isEmpty(table))
                .toList());
    // A replicat that runs may have created and filled one meanwhile.
    statesOfCapture().forEach(state -> filled.remove(state.target()));
    return filled;
  }

  private HiddenColumns hiddenSoFar() {
    return extract == null
        ? new HiddenColumns()
        : HiddenColumns.readFrom(services.memoryOf(extract));
  }

  private LetterCase letterCase(List<PipelineFiles.Table> tables, List<TableState> loaded) {
    Set<TableName> names =
        tables.stream().flatMap(table -> table.arriving().stream()).collect(toSet());
    LetterCase letterCase = new LetterCase(names::contains);
    names.forEach(letterCase::expect);
    loaded.forEach(state -> letterCase.claim(state.definition().name(), state.target()));
    return letterCase;
  }

  private static Map<PipelineFiles.Table, List<Destination>> only(
      Map<PipelineFiles.Table, List<Destination>> all,
      BiPredicate<PipelineFiles.Table, Destination> wanted) {
    Map<PipelineFiles.Table, List<Destination>> some = new LinkedHashMap<>(all);
    some.replaceAll(
        (table, destinations) ->
            destinations.stream().filter(to -> wanted.test(table, to)).toList());
    some.values().removeIf(List::isEmpty);
    return some;
  }

  private Map<TableName, TableName> withAncestors(
      Map<TableName, TableName> names, List<PipelineFiles.Table> tables, TableMap map) {
    Map<TableName, TableName> needed = new LinkedHashMap<>();
    tables.stream()
        .filter(table -> names.containsKey(table.name()))
        .forEach(table -> needed.putAll(map.namesToCreate(table.lineage(), target.names())));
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

  private List<TableState> statesOfCapture() {
    return extract == null
        ? List.of()
        : target.tableStates().stream()
            .filter(state -> state.capture().equals(extract.capture()))
            .toList();
  }

  private void install(
      PipelineFiles files,
      List<TableName> toEmpty,
      Set<PipelineFiles.Table> narrowed,
      List<Entry.Ddl> origins)
      throws InterruptedException {
    Map<String, ParamStore.Content> newParams = files.changed();
    boolean changes =
        !newParams.isEmpty() || groups(before).stream().anyMatch(this::hasLaterParams);
    if (changes || !toEmpty.isEmpty()) {
      control.stop(groups(before), new Results());
    }
    reload(narrowed);
    services.catalog().propose(pipeline.connectionsSaved(services.vault()));
    services.params().saveAll(newParams);
    if (changes && !newParams.containsKey(pipeline.replicat())) {
      // A new version makes the replicat look for tables to load.
      services.params().renew(pipeline.replicat());
    }
    services.catalog().propose(new CatalogEvent.TrailClaimed(pipeline.name(), pipeline.extract()));
    // Before any change is kept, since a filter needs the whole of each.
    new WholeRows(source).askFor(files.extract().params());
    String capture = registeredExtract(files.selection(), changes).capture();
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
    if (changes || replicat == null || !Objects.equals(replicat.capture(), capture)) {
      remember(origins);
    }
    if (!toEmpty.isEmpty()) {
      target.empty(toEmpty);
      results.say("Emptied " + Words.some(toEmpty, "table") + " on the target.");
    }
    control
        .order(groups(services.catalog().read()), results)
        .forEach(started -> results.say(started + " started."));
  }

  /** The target's tables are as old as the first run that found or made them. */
  private void remember(List<Entry.Ddl> origins) {
    TableOrigins stored =
        new StoredTableOrigins(
            services.memoryOf(services.catalog().read().group(pipeline.replicat())));
    Set<Long> known = stored.all().stream().map(each -> each.table().sourceId()).collect(toSet());
    stored.put(origins.stream().filter(each -> !known.contains(each.table().sourceId())).toList());
  }

  /** The checks were made with the latest files, so those must be the ones that run. */
  private boolean hasLaterParams(Group group) {
    return services
        .params()
        .latest(group.name())
        .filter(file -> file.version() != group.order().paramsVersion())
        .isPresent();
  }

  /** The trail may hold changes that still have a column which the target has lost. */
  private void reload(Set<PipelineFiles.Table> tables) {
    Group replicat = before.groups().get(pipeline.replicat());
    if (replicat != null && !tables.isEmpty()) {
      String names =
          tables.stream()
              .map(table -> Selection.exactly(table.name()).toString())
              .collect(joining(","));
      long id = Math.max(replicat.order().steering().lastReload() + 1, System.currentTimeMillis());
      services
          .catalog()
          .propose(
              new CatalogEvent.ReloadAsked(replicat.name(), new Steering.Reload(id, names), 0));
    }
  }

  private Group registeredExtract(Selection selection, boolean hasChanged) {
    if (extract == null) {
      return setup.addExtract(
          Group.extract(pipeline.extract(), pipeline.sourceConnection()),
          source,
          selection,
          results);
    }
    if (extract.registeredAt() == null) {
      return setup.register(extract, source, selection, results);
    }
    if (hasChanged) {
      // Now, so that the replicat finds the new tables as it starts, and is LOADING until they are
      // in.
      source.align(requireNonNull(extract.capture()), selection, results::say);
    }
    return extract;
  }

  private List<Group> groups(Catalog catalog) {
    return Pipeline.processesOf(pipeline.name()).stream()
        .flatMap(name -> Stream.ofNullable(catalog.groups().get(name)))
        .toList();
  }
}

package io.strait.node.replication.refit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.config.names.TablePattern;
import io.strait.node.replication.apply.RowLoader;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.NewTables;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.SchemaDiff;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Creates the tables that a load needs and the target lacks. */
public record TableMaker(TableMap map, Loading.Supply supply, Run run) {
  /**
   * Returns false, with nothing made, if the source's tables are no longer as described.
   *
   * @param described as the source has them, with the tables that they are partitions of
   * @param likeDdl whether a new partition of a table that is there is made as the trail would make
   *     it
   */
  public boolean create(SourceView source, List<Entry.Ddl> described, boolean likeDdl) {
    LoadTarget target = supply.target();
    Upstream.Passage passage = supply.upstream().open();
    Set<TableName> parents =
        described.stream().flatMap(each -> each.table().ancestors().stream()).collect(toSet());
    Map<TableName, TableName> names = new LinkedHashMap<>();
    Set<TableName> reshaped = source.departures().reshaped();
    for (Entry.Ddl each : described) {
      TableDefinition table = passage.outputOf(each.table()).orElse(null);
      if (table == null || parents.contains(each.table().name())) {
        continue;
      }
      Map<TableName, TableName> own = map.namesToCreate(table.lineage(), target.names());
      if (table.name().equals(each.table().name())
          && table.columns().equals(each.table().columns())
          && !reshaped.contains(table.name())) {
        names.putAll(own);
      } else if (!own.isEmpty()) {
        // A table that the extract reshapes is made from what the trail shows of it, and no more.
        follow(requireNonNull(own.get(table.root())), new Alteration.CreateTable(), table);
      }
    }
    if (likeDdl) {
      List<Entry.Ddl> partitions =
          passage.pass(missing(described, names)).stream()
              .filter(
                  each ->
                      !each.table().ancestors().isEmpty()
                          && target.names().exists(requireNonNull(names.get(each.table().root()))))
              .toList();
      build(partitions, names)
          .ifPresent(
              rejection -> {
                throw RowLoader.refused(
                    requireNonNull(names.get(partitions.get(0).table().root())), rejection);
              });
      partitions.forEach(each -> names.remove(each.table().name()));
    }
    return copy(source, described, names);
  }

  /** The copy reads the source's catalog by name, so it is checked before and after. */
  private boolean copy(
      SourceView source, List<Entry.Ddl> described, Map<TableName, TableName> names) {
    List<Entry.Ddl> missing = missing(described, names);
    if (missing.isEmpty() || !isCurrent(source, described)) {
      return missing.isEmpty();
    }
    try (TargetDatabase database = supply.targetDatabase().get()) {
      database
          .create(
              source,
              new NewTables(
                  names,
                  NewTables.Occasion.REPLICAT,
                  Map.of(),
                  map.params().conversions(),
                  map.settings().foldsNames()))
          .forEach(run::note);
    } catch (Fault fault) {
      if (!fault.needsOperator()
          || missing.stream()
              .anyMatch(
                  each ->
                      each.has(Alteration.Inherit.class)
                          || each.has(Alteration.SetForeignKey.class))
          || build(supply.upstream().open().pass(missing), names).isPresent()) {
        throw fault;
      }
      return true;
    }
    if (isCurrent(source, described)) {
      return true;
    }
    for (int i = missing.size() - 1; i >= 0; i--) {
      TableDefinition table = missing.get(i).table();
      follow(requireNonNull(names.get(table.name())), new Alteration.DropTable(), table);
    }
    return false;
  }

  private List<Entry.Ddl> missing(List<Entry.Ddl> described, Map<TableName, TableName> names) {
    return described.stream()
        .filter(
            each ->
                Optional.ofNullable(names.get(each.table().name()))
                    .filter(name -> !supply.target().names().exists(name))
                    .isPresent())
        .toList();
  }

  /**
   * As a followed CREATE TABLE does, which can rebuild a formula that a copy may not run. Returns
   * the target's refusal, if any.
   */
  private Optional<Rejection> build(List<Entry.Ddl> missing, Map<TableName, TableName> names) {
    SchemaEditor editor = supply.target().schema();
    try {
      for (Entry.Ddl each : missing) {
        TableName name = requireNonNull(names.get(each.table().name()));
        Entry.Ddl change =
            new Entry.Ddl(
                each.table(),
                each.table(),
                each.alterations().stream()
                    .map(
                        alteration ->
                            alteration instanceof Alteration.Attach attach
                                ? new Alteration.Attach(
                                    requireNonNull(names.get(attach.parent())), attach.bound())
                                : alteration)
                    .toList());
        // A parent with no partitions on the target takes the rows itself.
        if (change.alterations().stream()
            .noneMatch(
                alteration ->
                    alteration instanceof Alteration.Attach
                        && editor.statements(name, alteration, change).isEmpty())) {
          // Its refit attaches a partition that a stale default partition keeps out for now.
          change.alterations().stream()
              .filter(alteration -> !(alteration instanceof Alteration.Attach))
              .forEach(alteration -> editor.follow(name, alteration, change, run::note));
        }
      }
    } catch (Rejection rejection) {
      supply.target().rollback();
      return Optional.of(rejection);
    }
    supply.target().commitLoad(List.of());
    return Optional.empty();
  }

  private static boolean isCurrent(SourceView source, List<Entry.Ddl> described) {
    List<TablePattern> names =
        described.stream().map(each -> Selection.exactly(each.table().name())).toList();
    Map<TableName, Entry.Ddl> now = new HashMap<>();
    source
        .describe(new Selection(names, List.of()))
        .forEach(each -> now.put(each.table().name(), each));
    return described.stream()
        .allMatch(
            each ->
                Optional.ofNullable(now.get(each.table().name()))
                    .filter(found -> SchemaDiff.createTheSame(each, found))
                    .isPresent());
  }

  private void follow(TableName name, Alteration alteration, TableDefinition table) {
    try {
      supply
          .target()
          .schema()
          .follow(name, alteration, new Entry.Ddl(table, table, List.of(alteration)), run::note);
    } catch (Rejection rejection) {
      throw RowLoader.refused(name, rejection);
    }
    supply.target().commitLoad(List.of());
  }
}

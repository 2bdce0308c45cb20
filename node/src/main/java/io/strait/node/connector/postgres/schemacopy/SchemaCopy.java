package io.strait.node.connector.postgres.schemacopy;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.capture.SourceView;
import io.strait.persistence.change.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Creates the tables that a target lacks, with the types and functions that they need.
 *
 * <p>Nothing that exists on the target is altered, except that a table may gain a partition or a
 * child. The source is only read.
 */
public final class SchemaCopy {
  /**
   * What was done, and what is left to do.
   *
   * @param created target names, a partitioned table before its partitions
   * @param afterLoad for each created table, what to run in order once its rows are in. A
   *     partitioned table's statements follow those of all its leaves, and the topmost one that was
   *     created holds them for the levels below it
   * @param statements those that were run
   * @param notes what was left out or changed, for the operator
   */
  public record Result(
      List<TableName> created,
      Map<TableName, List<String>> afterLoad,
      List<String> statements,
      List<String> notes) {}

  /**
   * Creates what is missing.
   *
   * @param target inside a transaction, which the caller must roll back if this throws
   * @param tables source tables, with their partitioned ancestors, and their names on the target
   * @param withExpressions false if no expression or function written on the source may run there
   * @throws SchemaException if something that the rows need cannot be made
   */
  public static Result create(
      SourceView source,
      Connection target,
      Map<TableName, TableName> tables,
      boolean withExpressions)
      throws SQLException {
    int sourceVersion = source.ask(new SourceServer());
    int targetVersion = target.getMetaData().getDatabaseMajorVersion();
    Options options = new Options(withExpressions, sourceVersion, targetVersion);
    TargetCatalog existing = Catalog.read(target, options, TargetCatalog::read);
    if (tables.values().stream().allMatch(existing::hasTable)) {
      return new Result(List.of(), Map.of(), List.of(), List.of());
    }

    Survey.Found found = source.ask(new Survey(tables, existing, options));
    List<String> notes = new ArrayList<>(found.notes());
    Blueprint blueprint =
        new Blueprint(
            found.tables(),
            found.parts(),
            found.objects(),
            existing,
            new FreeNames(existing, tables.values()),
            options);
    Plan plan = new Plan(existing);
    SequenceSteps sequences = new SequenceSteps(blueprint, plan);
    new ObjectSteps(blueprint, plan).add();
    sequences.add();
    Map<TableName, Step> creations = new TableSteps(blueprint, sequences, plan).add();
    AfterLoadSteps afterLoad = new AfterLoadSteps(blueprint, plan);
    afterLoad.add();

    Execution execution = Execution.run(target, plan);
    notes.addAll(execution.notes());
    List<NewTable> made =
        blueprint.tables().stream()
            .filter(table -> execution.succeeded(requireNonNull(creations.get(table.name()))))
            .toList();

    List<TableName> created = made.stream().map(NewTable::name).toList();
    return new Result(
        created,
        afterLoad.statements(created, execution),
        execution.statements(),
        List.copyOf(notes));
  }

  private SchemaCopy() {}
}

package io.strait.node.replication.tables;

import io.strait.config.rules.MapRule;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.Truncates;
import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.FilterScope;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The one rule for which of a target table's rows a replicat may delete without having seen their
 * deletes: in a load or a reload, a truncate, followed DDL, or a repair.
 *
 * @param pipeline whether the replicat loads all that it maps, and so has a state for each table
 * @param statesOf the replicat's own states that name a target table
 * @param upstream empty if the source is out of reach
 */
public record Ownership(
    RowTarget target,
    OtherWriters others,
    boolean pipeline,
    Function<TableName, List<TableState>> statesOf,
    Supplier<Optional<Upstream>> upstream) {

  /** What a target table is to one source table. */
  public sealed interface Standing {}

  /** It has the source table's rows and no others. */
  public record ExactCopy() implements Standing {}

  /** Its rows that pass the filters are the source's. Others may be anybody's. */
  public record FilteredCopy(FilterScope scope) implements Standing {}

  /** The parameters say that it keeps rows which the source has let go. */
  public record Archive() implements Standing {}

  /** Its rows from this source table cannot be told from others. {@code why} follows "because". */
  public record Shared(String why) implements Standing {}

  public static Function<TableName, List<TableState>> byTarget(List<TableState> states) {
    Map<TableName, List<TableState>> grouped =
        states.stream().collect(Collectors.groupingBy(TableState::target));
    return table -> grouped.getOrDefault(table, List.of());
  }

  /** {@code table} is the source's, as the trail has it. */
  public Standing of(TableDefinition table, Destination to) {
    boolean onlyAppends = target.onlyAppends();
    MapRule rule = to.rule();
    Optional<List<List<Shaping>>> stages =
        table.partial() && !onlyAppends
            ? upstream.get().flatMap(known -> known.shapingsOf(table))
            : Optional.of(List.of());
    if (!onlyAppends
        && (rule.keepsHistory()
            || rule.shaping().keepsRows()
            || stages.orElse(List.of()).stream()
                .flatMap(List::stream)
                .anyMatch(Shaping::keepsRows))) {
      return new Archive();
    }
    Optional<String> rivals = rivalsAt(to);
    if (rivals.isPresent()) {
      return new Shared(rivals.get());
    } else if (target.records().isPresent() || (rule.copiesAllRows() && !table.partial())) {
      // Nobody else writes a handler's table, so all that a filter kept out stays out.
      return new ExactCopy();
    }
    return stages
        .filter(any -> to.exists() && !rule.changesOperations())
        .flatMap(
            known ->
                FilterScope.of(
                    Stream.concat(known.stream(), Stream.of(List.of(rule.shaping()))).toList(),
                    heldOf(table, to)))
        .<Standing>map(FilteredCopy::new)
        .orElseGet(
            () ->
                new Shared(
                    "only some changes of "
                        + table.name()
                        + " reach it, and its rows do not show which"));
  }

  public boolean isExactCopy(TableDefinition table, Destination to) {
    return of(table, to) instanceof ExactCopy;
  }

  /** Whether a reload can tell the source table's rows, and so may delete them all. */
  public boolean mayReplace(TableDefinition table, Destination to) {
    Standing standing = of(table, to);
    return standing instanceof ExactCopy || standing instanceof FilteredCopy;
  }

  /** Why a reload of a database's table could neither delete its rows nor find them, if so. */
  public Optional<String> obstacleToReload(
      TableDefinition table, Destination to, Predicate<TableName> isEmpty) {
    if (!to.exists()) {
      return Optional.of("the target has no such table");
    } else if (mayReplace(table, to) || isEmpty.test(to.target())) {
      return Optional.empty();
    } else if (to.rule().keepsHistory()) {
      return Optional.of("it keeps a history");
    }
    return target
        .describe(to.target())
        .filter(shape -> shape.key().isEmpty())
        .map(
            keyless ->
                "it has no key, and "
                    + (of(table, to) instanceof Shared shared
                        ? shared.why()
                        : "it keeps deleted rows"));
  }

  /** Who else writes the table, as words that follow "because"; empty if nobody does. */
  public Optional<String> rivalsAt(Destination to) {
    boolean alone =
        to.soleSource()
            || (pipeline
                && to.truncates() == Truncates.GET
                && to.rule().target().table().isWildcard()
                && statesOf.apply(to.target()).stream()
                    .allMatch(state -> state.definition().lineage().contains(to.standsFor())));
    return alone
        ? otherProcessesAt(to.target())
        : Optional.of("other source tables are mapped to it too");
  }

  /** As {@link #rivalsAt}, without the replicat's own other source tables. */
  public Optional<String> otherProcessesAt(TableName table) {
    List<String> names = others.of(table);
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            String.join(" and ", names)
                + (names.size() == 1 ? " also writes it" : " also write it"));
  }

  /**
   * In two-way replication, why a snapshot of the source must not be put in the table's place: the
   * target may have changes that the source has yet to get. The source's own statements still
   * apply.
   */
  public Optional<String> otherSiteAt(TableName table) {
    return others
        .siteOf(table)
        .map(process -> process + " takes the target's own changes of it to the source");
  }

  private TableDefinition heldOf(TableDefinition table, Destination to) {
    List<Column> there = target.describe(to.target()).map(Table::columns).orElse(List.of());
    return table
        .with(TableDefinition.Encoding.TEXT)
        .with(
            table.columns().stream()
                .filter(column -> ColumnNames.counterpart(column.name(), there).isPresent())
                .toList(),
            table.key());
  }
}

package io.strait.node.warehouse.mapping;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.Dictionary;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Triggers;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Words;
import io.strait.node.warehouse.mapping.query.Reach;
import io.strait.node.warehouse.mapping.query.Sources;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which tables a mapping must watch, and what a change to each of them calls for. */
final class FollowPlan {
  /**
   * A watched table.
   *
   * @param probes lead from its notes to keys; none if any change calls for all rows
   * @param reasons those for which a change to it can fix a rejected row
   */
  record Followed(Triggers.Watch watch, List<Reach.Probe> probes, Set<String> reasons) {}

  private final MappingSession session;
  private final Warehouse source;
  private final Binding binding;
  private final Sources sources;
  private final Set<TableName> read = new TreeSet<>();
  private final Set<TableName> untraced = new TreeSet<>();
  private final Map<TableName, Set<String>> reasons = new TreeMap<>();
  private final List<Followed> followed = new ArrayList<>();
  private final Set<String> unseen = new TreeSet<>();
  private final Reach.Outcome outcome;

  FollowPlan(MappingSession session) {
    this.session = session;
    source = session.source();
    binding = session.binding();
    sources = new Sources(source);
    sources.readBy(binding.query()).forEach(table -> read.add(table.name()));
    if (binding.deletesWhere() != null) {
      sources.readBy(binding.deletesWhere()).forEach(table -> untraced.add(table.name()));
      read.addAll(untraced);
    }
    untraced.addAll(sources.behindRoutines());
    Sources checked = session.isLocal() ? sources : new Sources(session.target());
    Set<TableName> ofChecks = new TreeSet<>();
    binding
        .checks()
        .forEach(
            check ->
                checked.readBy(check.condition()).forEach(table -> ofChecks.add(table.name())));
    ofChecks.remove(binding.target().name());
    unseen.addAll(sources.unseen());
    unseen.addAll(checked.unseen());
    outcome = trace();
    Reach reach = outcome.reach();
    untraced.addAll(reach == null ? read : reach.untraced());
    if (reach != null) {
      reach.probes().stream()
          .filter(probe -> !runs(probe))
          .forEach(probe -> untraced.add(probe.table()));
    }
    if (session.isLocal()) {
      untraced.addAll(ofChecks);
      addLinkedTables();
    } else {
      ofChecks.forEach(table -> unseen.add(table.toString()));
    }
    Stream.concat(read.stream(), reasons.keySet().stream()).distinct().forEach(this::watch);
    if (read.isEmpty() && unseen.isEmpty()) {
      throw new InputException(
          "the query reads no table that can be followed; remove FOLLOW, and use RUN");
    }
  }

  private Reach.Outcome trace() {
    if (!binding.params().strategy().findsRowsByKey()) {
      return new Reach.Outcome(null, "its strategy is " + binding.params().strategy());
    } else if (!sources.unseen().isEmpty()) {
      return new Reach.Outcome(null, "not all that it reads can have triggers");
    }
    List<String> key =
        binding.fields(binding.key().columns()).stream()
            .map(field -> requireNonNull(binding.outputs().get(field)).name())
            .toList();
    return Reach.of(binding.query(), key, sources, source.sqlDialect());
  }

  /** A condition can name what it may in its place in the query, and not in a probe. */
  private boolean runs(Reach.Probe probe) {
    SqlDialect sql = source.sqlDialect();
    String none =
        "(select %s from %s where 1 = 0)"
            .formatted(
                sql.list("", Field.names(List.copyOf(probe.fields()))), sql.quote(probe.table()));
    return source.runs(probe.query().apply(none));
  }

  /** The target itself is not watched, or each pass would call for another. */
  private void addLinkedTables() {
    binding
        .parents()
        .forEach(
            link ->
                reasons
                    .computeIfAbsent(link.key().parent(), any -> new TreeSet<>())
                    .add(link.key().name()));
    binding
        .children()
        .forEach(
            link ->
                reasons
                    .computeIfAbsent(link.child(), any -> new TreeSet<>())
                    .add(link.key().name()));
    // A parent's delete that cascades changes the target behind the mapping's back.
    binding.parents().stream()
        .filter(Table.Reference::actsOnDelete)
        .forEach(link -> untraced.add(link.key().parent()));
    read.addAll(untraced);
    Stream.of(read, untraced, reasons.keySet())
        .forEach(tables -> tables.remove(binding.target().name()));
  }

  private void watch(TableName table) {
    Reach reach = outcome.reach();
    List<Reach.Probe> probes =
        reach == null || untraced.contains(table)
            ? List.of()
            : reach.probes().stream().filter(probe -> probe.table().equals(table)).toList();
    List<Field> fields =
        probes.stream().flatMap(probe -> probe.fields().stream()).distinct().toList();
    TableName notes = source.own(session.names().notesPrefix() + followed.size());
    followed.add(
        new Followed(
            new Triggers.Watch(table, fields, notes, read.contains(table)),
            probes,
            reasons.getOrDefault(table, Set.of())));
  }

  /** Null if every change calls for all rows. */
  @Nullable Reach reach() {
    return outcome.reach();
  }

  List<Followed> followed() {
    return followed;
  }

  List<Triggers.Watch> watches() {
    return followed.stream().map(Followed::watch).toList();
  }

  /** The reasons for which a pass of the mapping itself can fix a rejected row. */
  Set<String> ownReasons() {
    Stream<String> links =
        binding.parents().stream()
            .filter(Table.Reference::isToItself)
            .map(link -> link.key().name());
    return Stream.concat(binding.otherKeys().stream().map(Table.Index::name), links)
        .collect(Collectors.toSet());
  }

  /** All whose definitions the plan rests on, in the query's database. */
  Set<TableName> foundations() {
    Set<TableName> all = new TreeSet<>(sources.views());
    watches().forEach(watch -> all.add(watch.table()));
    return all;
  }

  /** The functions that it has read, as they are now. */
  List<Dictionary.Routine> routines() {
    return sources.routines().stream()
        .flatMap(name -> source.routines(name.schema(), name.name()).stream())
        .toList();
  }

  /** Whether its rows can change with no note. */
  boolean readsUnseen() {
    return !unseen.isEmpty();
  }

  /** For the operator. */
  String description() {
    Reach reach = outcome.reach();
    String how;
    if (reach == null) {
      how = "Each change recomputes it in full, because " + outcome.obstacle() + ".";
    } else {
      how =
          "A change recomputes only the affected keys, by "
              + String.join(", ", reach.keys().keySet())
              + "."
              + (untraced.isEmpty()
                  ? ""
                  : " A change to " + Words.some(untraced, "table") + " recomputes it in full.");
    }
    return "It follows %s. %s".formatted(binding.params().follows(), how)
        + (unseen.isEmpty()
            ? ""
            : " For "
                + Words.some(unseen, "object")
                + ", whose changes no trigger notes, it also recomputes in full at each WAIT and at intervals.");
  }
}

package io.strait.node.replication.transform;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.ApplySettings;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Shaping;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A replicat's MAP statements. All that match a table apply, in order, and of two with the same
 * target the first, unless ALLOWDUPTARGETMAP says otherwise. A partition goes to its own
 * counterpart if the target has one, and else through the nearest partitioned table that has.
 */
public final class TableMap {
  private final ReplicatParams params;
  private final LetterCase letterCase;

  /** For work that creates no table, and so meets no new contest for a name. */
  public TableMap(ReplicatParams params) {
    this(params, new LetterCase(table -> false));
  }

  public TableMap(ReplicatParams params, LetterCase letterCase) {
    this.params = params;
    this.letterCase = letterCase;
  }

  public boolean maps(List<TableName> lineage) {
    return rulesFor(lineage).stream().anyMatch(rule -> !rule.has(ApplyMode.EXCEPTIONSONLY));
  }

  public boolean excludes(List<TableName> lineage) {
    return Selection.matchesAny(params.excluded(), lineage);
  }

  public List<Shaping> shapingsOf(List<TableName> lineage) {
    return rulesFor(lineage).stream().map(MapRule::shaping).toList();
  }

  /** Its targets as the statements spell them, whatever the target has. */
  public List<TableName> targetsAsWritten(List<TableName> lineage) {
    return rulesFor(lineage).stream()
        .map(rule -> spelledOut(rule.target(), lineage.get(0)))
        .toList();
  }

  /** Whether a statement keeps a history of the table. */
  public boolean keepsHistoryOf(List<TableName> lineage) {
    return rulesFor(lineage).stream()
        .anyMatch(rule -> rule.keepsHistory() && !rule.has(ApplyMode.EXCEPTIONSONLY));
  }

  public String process() {
    return params.name();
  }

  public ApplySettings settings() {
    return params.settings();
  }

  public ReplicatParams params() {
    return params;
  }

  public List<Destination> destinations(List<TableName> lineage, TargetNames target) {
    List<MapRule> rules = rulesFor(lineage);
    List<Destination> destinations = new ArrayList<>();
    for (int i = 0; i < rules.size(); i++) {
      MapRule rule = rules.get(i);
      if (rule.has(ApplyMode.EXCEPTIONSONLY)) {
        continue;
      }
      Destination to = destination(rule, lineage, target);
      Destination earlier =
          destinations.stream()
              .filter(each -> each.target().equals(to.target()))
              .findFirst()
              .orElse(null);
      if (earlier != null && !rule.has(ApplyMode.ALLOWDUPTARGETMAP)) {
        refuseIgnoredClauses(rule, earlier, lineage);
      } else {
        MapRule exceptions = exceptionsOf(rules, i);
        destinations.add(
            to.guardedBy(exceptions == null ? null : destination(exceptions, lineage, target)));
      }
    }
    return destinations;
  }

  /**
   * A statement gives way only to a narrower one, or to one that names a partition of its table.
   */
  private static void refuseIgnoredClauses(
      MapRule skipped, Destination used, List<TableName> lineage) {
    boolean overruled =
        skipped.source().isWildcard()
            ? used.rule().source().covers(skipped.source())
            : used.rule().source().isWildcard()
                || levelOf(used.rule(), lineage) >= levelOf(skipped, lineage);
    if (overruled && skipped.losesClausesTo(used.rule())) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "The filter or COLMAP of MAP %s would be ignored, since MAP %s above it already sends %s to %s."
              .formatted(skipped.source(), used.rule().source(), lineage.get(0), used.target()),
          "Put the statement that is to apply first, and remove the other unless it serves further tables. Then START the replicat.");
    }
  }

  private static long levelOf(MapRule rule, List<TableName> lineage) {
    return lineage.stream()
        .takeWhile(table -> !Selection.matches(rule.source(), List.of(table)))
        .count();
  }

  /** Whether a MAP statement is skipped, since an earlier one has the same target. */
  public boolean skipsSome(List<TableName> lineage, List<Destination> destinations) {
    return rulesFor(lineage).stream().filter(rule -> !rule.has(ApplyMode.EXCEPTIONSONLY)).count()
        > destinations.size();
  }

  /** Its own MAPEXCEPTION, or else the nearest EXCEPTIONSONLY statement below it, or else above. */
  private static @Nullable MapRule exceptionsOf(List<MapRule> rules, int guarded) {
    MapRule found = rules.get(guarded).exceptions();
    for (int i = guarded + 1; found == null && i < rules.size(); i++) {
      found = rules.get(i).has(ApplyMode.EXCEPTIONSONLY) ? rules.get(i) : null;
    }
    for (int i = guarded - 1; found == null && i >= 0; i--) {
      found = rules.get(i).has(ApplyMode.EXCEPTIONSONLY) ? rules.get(i) : null;
    }
    return found;
  }

  /**
   * The names that a table and its ancestors would have if the target were made like the source.
   */
  public Map<TableName, TableName> namesToCreate(List<TableName> lineage, TargetNames target) {
    Map<TableName, TableName> names = new LinkedHashMap<>();
    rulesFor(lineage).stream()
        .filter(rule -> !rule.has(ApplyMode.EXCEPTIONSONLY))
        .filter(rule -> rule.target().table().isWildcard() || lineage.size() == 1)
        .findFirst()
        .ifPresent(rule -> lineage.forEach(table -> names.put(table, nameOf(rule, table, target))));
    return names;
  }

  private List<MapRule> rulesFor(List<TableName> lineage) {
    return excludes(lineage)
        ? List.of()
        : params.maps().stream().filter(rule -> Selection.matches(rule.source(), lineage)).toList();
  }

  private Destination destination(MapRule rule, List<TableName> lineage, TargetNames target) {
    TableName table = lineage.get(0);
    boolean keepsNames = rule.target().table().isWildcard();
    List<TableName> named =
        lineage.stream()
            .filter(each -> keepsNames || Selection.matches(rule.source(), List.of(each)))
            .toList();
    List<TableName> missing = new ArrayList<>();
    for (TableName source : named) {
      LetterCase.Found match = resolve(rule, source, target);
      Optional<TableName> found = Optional.of(match.name()).filter(any -> match.exists());
      if (found.isPresent()) {
        Optional<TableName> counterpart =
            source.equals(table) ? found : target.partitionOf(found.get(), table.name());
        return new Destination(
            counterpart.orElse(found.get()),
            true,
            counterpart.isPresent() ? table : source,
            rule,
            params.maps().stream().noneMatch(any -> feedsFromElsewhere(any, found.get(), source)),
            null);
      }
      missing.add(match.name());
    }
    return new Destination(missing.get(0), false, table, rule, false, null);
  }

  /** The table that a statement sends a source table to, whether or not the target has it yet. */
  public TableName nameOf(MapRule rule, TableName source, TargetNames target) {
    return resolve(rule, source, target).name();
  }

  private LetterCase.Found resolve(MapRule rule, TableName source, TargetNames target) {
    return letterCase.resolve(rule.target(), source, target, settings().foldsNames());
  }

  /** The key as it refers to the target's table for its parent, if that is mapped. */
  public Optional<Alteration.SetForeignKey> withTargetOf(
      Alteration.SetForeignKey key, TargetNames target) {
    return destinations(List.of(key.parent()), target).stream()
        .findFirst()
        .map(parent -> key.referringTo(parent.target()));
  }

  /** The target's table for the one that a partition belongs to, if it has one. */
  public Optional<TableName> parentOf(TableDefinition partition, MapRule rule, TargetNames target) {
    if (partition.ancestors().isEmpty()) {
      return Optional.empty();
    }
    return destinations(partition.ancestors(), target).stream()
        .filter(parent -> parent.exists() && parent.rule().equals(rule))
        .map(Destination::target)
        .findFirst()
        .or(
            () ->
                Optional.ofNullable(
                        namesToCreate(partition.lineage(), target)
                            .get(partition.ancestors().get(0)))
                    .filter(target::exists));
  }

  static TableName spelledOut(TablePattern target, TableName source) {
    return new TableName(
        target.schema().filledWith(source.schema()), target.table().filledWith(source.name()));
  }

  /** Whose rows one part of a MAP statement can send to a name. */
  private enum Feed {
    NOBODY,
    SAME,
    OTHERS
  }

  private static boolean feedsFromElsewhere(MapRule rule, TableName target, TableName source) {
    List<Feed> parts =
        List.of(
            feed(rule.source().schema(), rule.target().schema(), target.schema(), source.schema()),
            feed(rule.source().table(), rule.target().table(), target.name(), source.name()));
    return !parts.contains(Feed.NOBODY) && parts.contains(Feed.OTHERS);
  }

  private static Feed feed(NamePattern from, NamePattern to, String target, String source) {
    if (!to.matches(target)) {
      return Feed.NOBODY;
    }
    if (to.isWildcard() && SubstituteNames.match(to.filledWith(source), target)) {
      return from.matches(source) ? Feed.SAME : Feed.NOBODY;
    }
    if (to.equals(NamePattern.ANY)) {
      return from.matches(target) ? Feed.OTHERS : Feed.NOBODY;
    }
    return !from.isWildcard() && from.matches(source) ? Feed.SAME : Feed.OTHERS;
  }
}

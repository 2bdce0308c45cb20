package io.strait.node.transform;

import io.strait.config.names.NamePattern;
import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.MapRule;
import io.strait.node.capture.Selection;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.persistence.change.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A replicat's MAP statements. All that match a table apply, in order, and of two with the same
 * target the first. A partition goes to its own counterpart if the target has one, and else through
 * the nearest partitioned table that has.
 */
public final class TableMap {
  private final ReplicatParams params;
  private final boolean keepsCase;

  /** With {@code keepsCase}, a name that comes from the source is never matched in another case. */
  public TableMap(ReplicatParams params, boolean keepsCase) {
    this.params = params;
    this.keepsCase = keepsCase;
  }

  public boolean maps(List<TableName> lineage) {
    return !rulesFor(lineage).isEmpty();
  }

  public boolean excludes(List<TableName> lineage) {
    return Selection.matchesAny(params.excluded(), lineage);
  }

  public List<Destination> destinations(List<TableName> lineage, TargetNames target) {
    Map<TableName, Destination> byTarget = new LinkedHashMap<>();
    for (MapRule rule : rulesFor(lineage)) {
      Destination destination = destination(rule, lineage, target);
      byTarget.putIfAbsent(destination.target(), destination);
    }
    return List.copyOf(byTarget.values());
  }

  /**
   * The names that a table and its ancestors would have if the target were made like the source.
   */
  public Map<TableName, TableName> namesToCreate(List<TableName> lineage) {
    Map<TableName, TableName> names = new LinkedHashMap<>();
    rulesFor(lineage).stream()
        .filter(rule -> rule.target().table().isWildcard() || lineage.size() == 1)
        .findFirst()
        .ifPresent(rule -> lineage.forEach(table -> names.put(table, spelledOut(rule, table))));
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
    for (TableName source : named) {
      Optional<TableName> found = find(rule, source, target);
      if (found.isPresent()) {
        Optional<TableName> counterpart =
            source.equals(table) ? found : target.partitionOf(found.get(), table.name());
        return new Destination(
            counterpart.orElse(found.get()),
            true,
            counterpart.isPresent() ? table : source,
            rule.truncates(),
            params.maps().stream().noneMatch(any -> feedsFromElsewhere(any, found.get(), source)));
      }
    }
    return new Destination(spelledOut(rule, named.get(0)), false, table, rule.truncates(), false);
  }

  private Optional<TableName> find(MapRule rule, TableName source, TargetNames target) {
    TableName name = spelledOut(rule, source);
    if (target.exists(name)) {
      return Optional.of(name);
    }
    List<TableName> alike =
        target.spelledLike(name).stream()
            .filter(each -> anyCase(rule.target().schema()) || each.schema().equals(name.schema()))
            .filter(each -> anyCase(rule.target().table()) || each.name().equals(name.name()))
            .toList();
    if (alike.size() > 1) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "The target of " + source + " could be any of " + alike + ".",
          "Put the one that is meant in double quotes in a MAP statement, then START the replicat.");
    }
    return alike.stream().findFirst();
  }

  private boolean anyCase(NamePattern part) {
    return !part.quoted() && !(keepsCase && part.isWildcard());
  }

  private static TableName spelledOut(MapRule rule, TableName source) {
    return new TableName(
        rule.target().schema().filledWith(source.schema()),
        rule.target().table().filledWith(source.name()));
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
    if (to.isWildcard() && to.filledWith(source).equalsIgnoreCase(target)) {
      return from.matches(source) ? Feed.SAME : Feed.NOBODY;
    }
    if (to.equals(NamePattern.ANY)) {
      return from.matches(target) ? Feed.OTHERS : Feed.NOBODY;
    }
    return !from.isWildcard() && from.matches(source) ? Feed.SAME : Feed.OTHERS;
  }
}

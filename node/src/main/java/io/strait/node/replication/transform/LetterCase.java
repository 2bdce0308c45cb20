package io.strait.node.replication.transform;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Finds a target table whose name differs from the wanted one only in letter case.
 *
 * <p>Invariant: two source tables whose names differ only in letter case never share a target table
 * by accident. Each keeps the table that is spelt as it is, and any other contest is refused.
 */
public final class LetterCase {
  private final Predicate<TableName> isAtSource;
  private final Map<TableName, Set<TableName>> sourcesByTarget = new ConcurrentHashMap<>();
  private final Set<TableName> sources = ConcurrentHashMap.newKeySet();
  private final Set<String> sourceSchemas = ConcurrentHashMap.newKeySet();

  /** {@code isAtSource} is asked only when two tables contest a name, as after a rename. */
  public LetterCase(Predicate<TableName> isAtSource) {
    this.isAtSource = isAtSource;
  }

  /** Records that a source table feeds a target table, or is about to. */
  public void claim(TableName source, TableName target) {
    sourcesByTarget.computeIfAbsent(target, any -> ConcurrentHashMap.newKeySet()).add(source);
    expect(source);
  }

  /** Records a source table, which has the first claim to the name that is spelt as its own. */
  public void expect(TableName source) {
    sources.add(source);
    sourceSchemas.add(source.schema());
  }

  /** The table that the target has, or else the name to create it under. */
  record Found(TableName name, boolean exists) {}

  Found resolve(TablePattern pattern, TableName source, TargetNames target, boolean folds) {
    TableName spelt = TableMap.spelledOut(pattern, source);
    TableName name = new TableName(target.fitted(spelt.schema()), target.fitted(spelt.name()));
    boolean exists = target.exists(name);
    if (!exists) {
      List<TableName> alike = tablesLike(name, pattern, source, target);
      exists = !alike.isEmpty();
      name = exists ? only(alike, source) : toCreate(name, pattern, source, target, folds);
    }
    if (pattern.table().isWildcard()) {
      refuseContest(pattern, source, name);
      claim(source, name);
    }
    return new Found(name, exists);
  }

  /** Names that differ from another of the source's only in letter case keep theirs. */
  private TableName toCreate(
      TableName name, TablePattern pattern, TableName source, TargetNames target, boolean folds) {
    boolean foldsSchema =
        folds
            && !pattern.schema().quoted()
            && sourceSchemas.stream()
                .noneMatch(
                    other ->
                        !other.equals(source.schema()) && other.equalsIgnoreCase(source.schema()));
    boolean foldsTable =
        folds
            && !pattern.table().quoted()
            && rivalsOf(source, sources).stream().noneMatch(isAtSource);
    return new TableName(
        schemaLike(name.schema(), pattern, source, target)
            .orElse(foldsSchema ? target.folded(name.schema()) : name.schema()),
        foldsTable ? target.folded(name.name()) : name.name());
  }

  private List<TableName> tablesLike(
      TableName name, TablePattern pattern, TableName source, TargetNames target) {
    List<TableName> alike =
        target.spelledLike(name).stream()
            .filter(each -> mayStandFor(each.schema(), name.schema(), pattern, source))
            .toList();
    List<TableName> exact = alike.stream().filter(each -> each.name().equals(name.name())).toList();
    if (!exact.isEmpty() || pattern.table().quoted()) {
      return exact;
    }
    return alike.stream()
        .filter(
            each ->
                sourcesOf(each).contains(source)
                    || rivalsOf(source, sources).stream()
                        .noneMatch(rival -> isSpeltAs(each, rival, pattern)))
        .toList();
  }

  private static boolean isSpeltAs(TableName target, TableName source, TablePattern pattern) {
    return pattern.table().isWildcard()
        && pattern.table().filledWith(source.name()).equals(target.name());
  }

  private Optional<String> schemaLike(
      String schema, TablePattern pattern, TableName source, TargetNames target) {
    List<String> alike =
        target.schemasSpelledLike(schema).stream()
            .filter(each -> mayStandFor(each, schema, pattern, source))
            .toList();
    return alike.isEmpty()
        ? Optional.empty()
        : Optional.of(alike.contains(schema) ? schema : only(alike, source));
  }

  /** A schema that is spelt as another of the source's is that one's. */
  private boolean mayStandFor(String found, String wanted, TablePattern pattern, TableName source) {
    NamePattern schema = pattern.schema();
    return found.equals(wanted)
        || (!schema.quoted()
            && !(schema.isWildcard()
                && sourceSchemas.stream()
                    .anyMatch(
                        other ->
                            !other.equals(source.schema())
                                && schema.filledWith(other).equals(found))));
  }

  /** Tables that a MAP merges on purpose would do so in any letter case, and are no contest. */
  private void refuseContest(TablePattern pattern, TableName source, TableName name) {
    for (TableName rival : rivalsOf(source, sourcesOf(name))) {
      if (!TableMap.spelledOut(pattern, rival).equals(TableMap.spelledOut(pattern, source))
          && isAtSource.test(rival)) {
        throw new Fault(
            Code.BAD_PARAMETERS,
            "Tables %s and %s of the source differ only in letter case, and both would go to the target's %s."
                .formatted(rival, source, name),
            "Leave one out, with its name in double quotes, by MAPEXCLUDE or by --exclude of strait replicate; then try again.");
      }
    }
  }

  private Set<TableName> sourcesOf(TableName target) {
    return sourcesByTarget.getOrDefault(target, Set.of());
  }

  private static List<TableName> rivalsOf(TableName source, Set<TableName> among) {
    return among.stream()
        .filter(
            other ->
                !other.equals(source)
                    && other.schema().equalsIgnoreCase(source.schema())
                    && other.name().equalsIgnoreCase(source.name()))
        .toList();
  }

  private static <T> T only(List<T> alike, TableName source) {
    if (alike.size() > 1) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "The target of " + source + " could be any of " + alike + ".",
          "Rename all but one of them on the target, or put the one that is meant in double quotes as the TARGET of the table's only MAP statement; then try again.");
    }
    return alike.get(0);
  }
}

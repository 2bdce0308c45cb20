package io.strait.node.connector.jdbc.apply;

import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Reference;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table of the target, as its catalog describes it.
 *
 * @param name as the catalog spells it
 * @param obstacle what keeps it from being written in transactions
 * @param indexes the primary key first
 * @param references the enabled foreign keys from and to it
 */
public record TargetTable(
    TableName name,
    @Nullable String obstacle,
    List<NativeColumn> columns,
    List<Index> indexes,
    List<Reference> references,
    List<Trigger> triggers) {

  /** The generated columns that Strait adds to a key begin with this. */
  public static final String OWN_COLUMNS = "strait_";

  /** {@code columns} is empty if it has an expression. */
  public record Index(
      String name, boolean primary, boolean unique, boolean constraint, List<String> columns) {
    /** In any letter case. */
    boolean isOn(List<String> others) {
      return String.join("\0", columns).equalsIgnoreCase(String.join("\0", others));
    }
  }

  /** One whose text names Strait has been written with a replicat in mind. */
  public record Trigger(String name, boolean guarded) {}

  /** By its exact name, or else the only one that differs in letter case. */
  public Optional<NativeColumn> column(String name) {
    List<String> names = columns.stream().map(NativeColumn::name).toList();
    return SubstituteNames.find(name, names).map(found -> columns.get(names.indexOf(found)));
  }

  /** With these in place of its columns. */
  public Table describe(String engine, List<Table.Field> fields, List<Table.Check> checks) {
    List<Table.Index> plain =
        indexes.stream()
            .filter(index -> !index.columns().isEmpty())
            .map(
                index ->
                    Table.Index.on(
                        index.name(),
                        Table.Index.Role.of(index.primary(), index.unique()),
                        index.columns()))
            .toList();
    return new Table(name, engine, fields, plain, references, checks, true);
  }

  /** The columns of each index that finds at most one row, whatever it is given. */
  List<List<String>> keys() {
    return indexes.stream()
        .filter(index -> index.unique() && !index.columns().isEmpty())
        .map(Index::columns)
        .filter(
            key -> key.stream().allMatch(c -> column(c).filter(NativeColumn::notNull).isPresent()))
        .toList();
  }

  List<Reference> incoming() {
    return references.stream().filter(each -> each.key().parent().equals(name)).toList();
  }

  List<ForeignKey> outgoing() {
    return references.stream()
        .filter(each -> each.child().equals(name))
        .map(Reference::key)
        .toList();
  }

  /** What would make the target's rows differ from those that it is sent. */
  List<Finding> hazards(Dialect dialect, boolean firesTriggers) {
    List<Finding> hazards = new ArrayList<>();
    if (obstacle != null) {
      hazards.add(
          new Finding(
              "Table "
                  + name
                  + " has "
                  + obstacle
                  + ", which a replicat cannot write exactly once.",
              "Change that",
              true));
    }
    if (!firesTriggers) {
      dialect.hiddenTriggers(name).ifPresent(hazards::add);
    }
    triggers.stream()
        .filter(trigger -> !trigger.guarded() && !firesTriggers)
        .forEach(
            trigger ->
                hazards.add(
                    new Finding(
                        "The trigger %s on %s would do again what the source has done."
                            .formatted(TableName.readable(trigger.name()), name),
                        "Drop or disable it, or make it do nothing when " + dialect.triggerGuard(),
                        true)));

    return hazards;
  }
}

package io.strait.node.replication.tables;

import io.strait.config.rules.Conversion;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Shaping;
import io.strait.node.spi.value.Conversions;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is safe to follow of an alteration, on a target table that is not simply the source's copy.
 */
public final class SafeAlterations {
  /** {@code own} is whether no other table feeds the target. */
  public static Optional<Alteration> of(
      Alteration alteration, Entry.Ddl change, MapRule rule, boolean own) {
    return converted(alteration, change.table(), rule.conversions())
        .flatMap(each -> safe(each, change, rule, own));
  }

  /** CONVERT also holds for the values in an alteration, and needs room for its NULL. */
  private static Optional<Alteration> converted(
      Alteration alteration, TableDefinition table, Set<Conversion> conversions) {
    DataType.Kind kind =
        table.columns().stream()
            .filter(
                column ->
                    alteration instanceof Alteration.OfColumn of && of.name().equals(column.name()))
            .map(column -> column.type().kind())
            .findFirst()
            .orElse(DataType.Kind.OTHER);
    if (alteration instanceof Alteration.AddColumn add && add.oldRows() != null) {
      return Optional.of(
          new Alteration.AddColumn(
              add.column(), Conversions.apply(conversions, kind, add.oldRows())));
    } else if (alteration instanceof Alteration.SetDefault set
        && set.kind() == Alteration.SetDefault.Kind.CONSTANT) {
      String value = Conversions.apply(conversions, kind, set.constant());
      return Optional.of(
          value == null
              ? new Alteration.SetDefault(set.name(), Alteration.SetDefault.Kind.NONE, "")
              : new Alteration.SetDefault(set.name(), set.kind(), value));
    }
    return alteration instanceof Alteration.SetNotNull set
            && set.notNull()
            && Conversions.giveNull(conversions, kind)
        ? Optional.empty()
        : Optional.of(alteration);
  }

  private static Optional<Alteration> safe(
      Alteration alteration, Entry.Ddl change, MapRule rule, boolean own) {
    if (!alteration.columns().isEmpty() && !isMappedByName(alteration, rule.shaping().columns())) {
      return Optional.empty();
    } else if (own && rule.copiesAllRows() && !change.table().partial()) {
      return Optional.of(alteration);
    }
    // Other rows than the source's lie there, which need keep none of its rules.
    if ((alteration instanceof Alteration.SetNotNull set && set.notNull())
        || (alteration instanceof Alteration.AddIndex index && index.unique())
        || (alteration instanceof Alteration.SetKey && (!own || rule.keepsHistory()))
        || (alteration instanceof Alteration.SetForeignKey key
            && key.exists()
            && (!own || rule.keepsHistory()))
        || alteration.equals(new Alteration.SetRowSecurity(false))
        || alteration instanceof Alteration.Inherit
        || alteration instanceof Alteration.Detach) {
      return Optional.empty();
    } else if (alteration instanceof Alteration.DropColumn drop && (!own || rule.keepsHistory())) {
      return Optional.of(new Alteration.SetNotNull(drop.name(), false));
    } else if (rule.keepsHistory() && alteration instanceof Alteration.AddColumn add) {
      return Optional.of(new Alteration.AddColumn(add.column(), null));
    } else if (rule.keepsHistory()
        && alteration instanceof Alteration.RetypeColumn
        && change.has(Alteration.Rewritten.class)) {
      return Optional.empty();
    }
    return Optional.of(alteration);
  }

  public static boolean changesColumns(@Nullable Alteration alteration) {
    return alteration instanceof Alteration.AddColumn
        || alteration instanceof Alteration.DropColumn
        || alteration instanceof Alteration.RenameColumn
        || alteration instanceof Alteration.RetypeColumn;
  }

  private static boolean isMappedByName(
      Alteration alteration, Shaping.@Nullable ColumnMap columns) {
    return columns == null
        || alteration instanceof Alteration.SetLabels
        || alteration instanceof Alteration.RenameLabel
        || alteration instanceof Alteration.RenameType
        || alteration instanceof Alteration.CreateType
        || alteration.columns().stream().allMatch(columns::leavesAlone);
  }

  private SafeAlterations() {}
}

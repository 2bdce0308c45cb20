package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.spi.table.SubstituteNames;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Names for a new table's indexes and sequences that nothing in its schema has yet. */
final class FreeNames {

  private final TargetCatalog target;
  private final Set<TableName> taken;

  FreeNames(TargetCatalog target, Collection<TableName> tables) {
    this.target = target;
    this.taken = new HashSet<>(tables);
  }

  /** The source's name where that will do. A part named after its table follows a renaming. */
  TableName take(NewTable table, String sourceName) {
    String prefix = table.source().name().name();
    String stem =
        sourceName.startsWith(prefix)
            ? table.name().name() + sourceName.substring(prefix.length())
            : sourceName;
    for (int attempt = 0; ; attempt++) {
      TableName name =
          new TableName(
              table.name().schema(),
              SubstituteNames.withSuffix(stem, attempt == 0 ? "" : "_" + attempt));
      if (target.relation(name) == null && taken.add(name)) {
        return name;
      }
    }
  }
}

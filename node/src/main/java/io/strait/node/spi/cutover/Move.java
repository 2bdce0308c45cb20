package io.strait.node.spi.cutover;

import io.strait.config.rules.Conversion;
import io.strait.node.spi.capture.SourceView;
import io.strait.persistence.change.TableName;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The tables with which an application moves from one database to another.
 *
 * @param target read as a source is
 * @param uncaptured the tables that are asked for and that no log fills, with their names on the
 *     target
 * @param actionsRun whether the target's foreign keys would act on what the replicat writes
 */
public record Move(
    SourceView source,
    SourceView target,
    Set<TableCopy> copies,
    Map<TableName, TableName> uncaptured,
    Set<Conversion> conversions,
    boolean foldsNames,
    boolean actionsRun) {
  public boolean keepsEngine() {
    return source.engine().equals(target.engine());
  }

  /** By the source's tables, the first copy of each that stands for just that table. */
  public Map<TableName, TableCopy> wholeCopies() {
    Map<TableName, TableCopy> whole = new LinkedHashMap<>();
    copies.stream()
        .filter(TableCopy::whole)
        .forEach(copy -> whole.putIfAbsent(copy.source(), copy));
    return whole;
  }

  public Optional<String> schemaFor(String sourceSchema) {
    return TableCopy.schemaFor(sourceSchema, copies);
  }
}

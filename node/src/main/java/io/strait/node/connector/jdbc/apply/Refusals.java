package io.strait.node.connector.jdbc.apply;

import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Why a target cannot be given a source's tables. */
public final class Refusals {
  /** Two tables would be mixed up in one. */
  public static void ofSharedNames(
      Map<TableName, TableName> tables, UnaryOperator<TableName> stored) {
    Map<TableName, TableName> sources = new HashMap<>();
    tables.forEach(
        (source, target) -> {
          TableName other = sources.put(stored.apply(target), source);
          if (other != null) {
            throw new Fault(
                Code.TARGET_TABLE_REFUSED,
                "Both " + other + " and " + source + " would become " + target + " on the target.",
                "Leave one out with --exclude, and give it a pipeline to another database.");
          }
        });
  }

  /** {@code instance} is the target's. */
  public static void ofOwnSource(TableDefinition source, String instance, TableName target) {
    if (source.instance().equals(instance) && source.lineage().contains(target)) {
      throw new Fault(
          Code.TARGET_TABLE_REFUSED,
          "Table " + target + " would be fed from itself, for ever.",
          "Give the replicat another connection or another TARGET, then START it.");
    }
  }

  public static Fault cascade(Table shape, Table.ForeignKey key, String remedy) {
    return new Fault(
        Code.TARGET_TABLE_REFUSED,
        "The source's log lacks the rows of %s that its foreign key %s to %s changes (ON DELETE %s, ON UPDATE %s)."
            .formatted(
                shape.name(),
                TableName.readable(key.name()),
                key.parent(),
                key.onDelete().sql(),
                key.onUpdate().sql()),
        remedy);
  }

  static Fault identity(TableName table, List<String> statements) {
    return new Fault(
        Code.TARGET_TABLE_REFUSED,
        "The identity column of "
            + table
            + " is GENERATED ALWAYS, so it cannot take the source's values.",
        "Run " + String.join("; ", statements) + " on the target, then try again.");
  }

  public static Fault creation(TableName table, String reason) {
    return new Fault(
        Code.TARGET_TABLE_REFUSED,
        Fault.sentence("Table " + table + " could not be created on the target: " + reason),
        "Fix that, create the table yourself, or leave it out with --exclude.");
  }

  private Refusals() {}
}

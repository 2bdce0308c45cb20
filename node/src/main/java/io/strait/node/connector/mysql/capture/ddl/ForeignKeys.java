package io.strait.node.connector.mysql.capture.ddl;

import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** How foreign keys follow the tables and columns that they name. */
final class ForeignKeys {
  /** What the names that InnoDB gives begin with. */
  static String stem(TableName table) {
    return table.name() + "_ibfk_";
  }

  static ForeignKey onColumns(ForeignKey key, UnaryOperator<String> names) {
    return new ForeignKey(
        key.name(),
        key.columns().stream().map(names).toList(),
        key.parent(),
        key.parentColumns(),
        key.onDelete(),
        key.onUpdate());
  }

  static ForeignKey afterRenameOfChild(ForeignKey key, TableName from, TableName to) {
    String name =
        key.name().startsWith(stem(from))
            ? stem(to) + key.name().substring(stem(from).length())
            : key.name();
    return new ForeignKey(
        name, key.columns(), key.parent(), key.parentColumns(), key.onDelete(), key.onUpdate());
  }

  /** The columns' new names are given by their old ones. */
  static ForeignKey afterChangeOfParent(
      ForeignKey key, TableName from, TableName to, Map<String, String> columns) {
    if (!key.parent().equals(from)) {
      return key;
    }
    Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    names.putAll(columns);
    List<String> referred =
        key.parentColumns().stream().map(name -> names.getOrDefault(name, name)).toList();
    return new ForeignKey(key.name(), key.columns(), to, referred, key.onDelete(), key.onUpdate());
  }

  private ForeignKeys() {}
}

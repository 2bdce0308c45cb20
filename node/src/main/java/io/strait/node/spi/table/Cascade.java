package io.strait.node.spi.table;

import static java.util.stream.Collectors.joining;

import io.strait.config.api.Json;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key by which a source changed rows without logging them, as InnoDB does. The change of
 * the parent's row names every such key that it may have set off, also through other tables. A
 * change without any set off none, even if the table has such keys: they were switched off.
 *
 * @param onDelete whether the parent's row was deleted; if not, its referenced columns changed
 * @param setsNull whether the child's columns became NULL; if not, the child's rows followed
 * @param collations by which the columns match, empty for those with no text; null from release
 *     0.1.0
 * @param target the child's table on the target, once a replicat has found it
 */
public record Cascade(
    TableName child,
    List<String> columns,
    TableName parent,
    List<String> parentColumns,
    boolean onDelete,
    boolean setsNull,
    @Nullable List<String> collations,
    @Nullable TableName target) {
  /** Among the tokens of a change. */
  public static final String TOKEN = "strait.cascades";

  private record Listed(List<Cascade> cascades) {}

  public static boolean isSetOffBy(Entry.RowChange change) {
    return change.tokens().containsKey(TOKEN);
  }

  /** Those that refer to the change's own table come first. */
  public static List<Cascade> setOffBy(Entry.RowChange change) {
    String token = change.tokens().get(TOKEN);
    return token == null ? List.of() : Json.read(token, Listed.class).cascades();
  }

  public static Map<String, String> asTokens(List<Cascade> cascades) {
    return cascades.isEmpty() ? Map.of() : Map.of(TOKEN, Json.write(new Listed(cascades)));
  }

  public Cascade into(TableName table) {
    return new Cascade(
        child, columns, parent, parentColumns, onDelete, setsNull, collations, table);
  }

  public String collationOf(String column) {
    return collations == null ? "" : collations.get(columns.indexOf(column));
  }

  /** For a target that cannot do what the source did. */
  public Fault refused(String remedy) {
    return new Fault(
        Code.TARGET_TABLE_REFUSED,
        "The source's log lacks the rows of " + child + " that its " + this + " changed.",
        remedy);
  }

  @Override
  public String toString() {
    return "FOREIGN KEY "
        + listed(columns)
        + " REFERENCES "
        + parent
        + " "
        + listed(parentColumns)
        + (onDelete ? " ON DELETE" : " ON UPDATE")
        + (setsNull ? " SET NULL" : " CASCADE");
  }

  private static String listed(List<String> names) {
    return names.stream().map(TableName::readable).collect(joining(", ", "(", ")"));
  }
}

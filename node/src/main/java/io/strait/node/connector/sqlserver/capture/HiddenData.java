package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Rows and values that CDC carries, but that the login's queries would not see. A load would lack
 * them, and VERIFY would agree with it.
 */
final class HiddenData {
  private static final String EXEMPTION = "IS_MEMBER('db_owner') = 1 OR";

  /** A function that lets every row through for an owner, whatever else it says. */
  private static final Pattern EXEMPTS_OWNERS =
      Pattern.compile(
          "(?i)\\breturn[\\s(]*select\\s+1\\s+(?:as\\s+)?\\S+\\s+where\\s+is_(?:role)?member\\s*\\(\\s*N?'db_owner'\\s*\\)\\s*=\\s*1\\s+or\\b");

  private static final Pattern COMMENT = Pattern.compile("(?s)--[^\\n]*+|/\\*.*?\\*/");

  /** A predicate is stored as {@code ([schema].[function]([column]))}. */
  private static final String FILTERS =
      """
      select p.target_object_id, y.name, f.name,
        iif(is_member('db_owner') = 1, object_definition(object_id(f.name)), '')
      from sys.security_predicates p join sys.security_policies y on y.object_id = p.object_id
        cross apply (select substring(p.predicate_definition, 2,
          charindex('](', p.predicate_definition) - 1)) f (name)
      where y.is_enabled = 1 and p.predicate_type = 0""";

  private static final String MASKS =
      """
      select object_id, name, quotename(user_name()) from sys.masked_columns
      where has_perms_by_name(quotename(db_name()), 'DATABASE', 'UNMASK') = 0""";

  private record Filter(long table, String policy, String function, String text) {}

  private record Mask(long table, String column, String user) {}

  static List<Finding> in(Connection open, List<CapturedTable> tables) throws SQLException {
    if (tables.isEmpty()) {
      return List.of();
    }
    Map<Long, TableName> names = new HashMap<>();
    tables.forEach(table -> names.put(table.id(), table.name()));
    List<Finding> findings = new ArrayList<>();
    for (Filter filter :
        Sql.list(
            open,
            FILTERS,
            row ->
                new Filter(
                    row.getLong(1), row.getString(2), row.getString(3), Sql.orEmpty(row, 4)))) {
      if (names.containsKey(filter.table())
          && !EXEMPTS_OWNERS.matcher(COMMENT.matcher(filter.text()).replaceAll(" ")).find()) {
        findings.add(
            new Finding(
                "The security policy %s can hide rows of %s from loads and VERIFY."
                    .formatted(TableName.readable(filter.policy()), names.get(filter.table())),
                "Leave the table out, or use a login in db_owner and make the function %s begin with RETURN SELECT 1 AS allowed WHERE %s"
                    .formatted(filter.function(), EXEMPTION),
                true));
      }
    }
    for (Mask mask :
        Sql.list(
            open, MASKS, row -> new Mask(row.getLong(1), row.getString(2), row.getString(3)))) {
      if (names.containsKey(mask.table())) {
        findings.add(
            new Finding(
                "Loads and VERIFY would read the column %s of %s masked."
                    .formatted(TableName.readable(mask.column()), names.get(mask.table())),
                "GRANT UNMASK TO " + mask.user(),
                true));
      }
    }
    return findings;
  }

  private HiddenData() {}
}

package io.strait.node.connector.mysql.session;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What SHOW GRANTS says of a session. Unlike the information schema, it covers active roles. */
public final class Grants {
  private static final String NAME = "\\*|`(?:[^`]|``)++`";
  private static final Pattern LINE =
      Pattern.compile("(GRANT|REVOKE) (.+?) ON (" + NAME + ")\\.(" + NAME + ") (?:TO|FROM) .*");
  private static final Pattern WILDCARD = Pattern.compile("(?s)\\\\?.");

  private record Grant(boolean revokes, List<String> rights, String schema, String table) {
    boolean has(String right) {
      return rights.contains(right) || rights.contains("ALL PRIVILEGES");
    }
  }

  private final List<Grant> grants;

  public Grants(List<String> lines) {
    grants =
        lines.stream()
            .map(LINE::matcher)
            .filter(Matcher::matches)
            .map(
                line ->
                    new Grant(
                        line.group(1).equals("REVOKE"),
                        List.of(line.group(2).split(", ?", -1)),
                        unquoted(line.group(3)),
                        unquoted(line.group(4))))
            .toList();
  }

  public static Grants of(JdbcSession session) {
    return new Grants(session.call(open -> Sql.list(open, "show grants", row -> row.getString(1))));
  }

  /** Of the grants on databases that fit, the server heeds only one: an exact one if there is. */
  public boolean allow(String right, TableName table) {
    List<Grant> onSchema =
        grants.stream()
            .filter(grant -> grant.table().isEmpty() && fits(grant.schema(), table.schema()))
            .toList();
    List<Grant> given = onSchema.stream().filter(grant -> !grant.revokes()).toList();
    List<Grant> exact =
        given.stream()
            .filter(grant -> grant.schema().replace("\\", "").equals(table.schema()))
            .toList();
    boolean revoked = onSchema.stream().anyMatch(grant -> grant.revokes() && grant.has(right));
    return exact.stream().anyMatch(grant -> grant.has(right))
        || (!given.isEmpty() && given.stream().allMatch(grant -> grant.has(right)))
        || grants.stream()
            .filter(grant -> !grant.revokes() && grant.has(right))
            .anyMatch(
                grant ->
                    grant.schema().isEmpty()
                        ? !revoked
                        : grant.schema().equals(table.schema())
                            && grant.table().equals(table.name()));
  }

  private static boolean fits(String pattern, String schema) {
    return schema.matches(
        WILDCARD
            .matcher(pattern)
            .replaceAll(
                part ->
                    switch (part.group()) {
                      case "%" -> ".*";
                      case "_" -> ".";
                      default ->
                          Matcher.quoteReplacement(
                              Pattern.quote(part.group().substring(part.group().length() - 1)));
                    }));
  }

  /** Empty for the asterisk. */
  private static String unquoted(String name) {
    return name.equals("*") ? "" : name.substring(1, name.length() - 1).replace("``", "`");
  }
}

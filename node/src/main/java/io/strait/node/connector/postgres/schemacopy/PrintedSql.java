package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.session.Quote;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works on SQL as the server prints it, where every name outside the system's has its schema. */
final class PrintedSql {
  private static final String TEXT = "'(?:[^']++|'')*+'";
  private static final String NAME = "(?:\"(?:[^\"]++|\"\")*+\"|[\\w$]++)";
  private static final Pattern QUALIFIED =
      Pattern.compile(
          "(?<relation>"
              + TEXT
              + "(?=::\"?regclass))|"
              + TEXT
              + "|(?<name>"
              + NAME
              + "\\."
              + NAME
              + ")|"
              + NAME);
  private static final Pattern LIST_OF_VARCHAR =
      Pattern.compile(TEXT + "|\"[^\"]*+\"|(?<end>::character varying])(?=\\)::\"?text\"?\\[])");

  /**
   * An IN list on a varchar would otherwise be printed in another way once it has been read back.
   */
  static String reparsable(String sql) {
    return !sql.contains("varying]") || sql.contains("$function$")
        ? sql
        : LIST_OF_VARCHAR
            .matcher(sql)
            .replaceAll(found -> found.group(1) == null ? "$0" : "$0::character varying[]");
  }

  /** The names are those of relations, as they are printed. */
  static String renamed(String sql, Map<String, String> names) {
    return names.isEmpty()
        ? sql
        : QUALIFIED
            .matcher(sql)
            .replaceAll(
                found -> {
                  String printed = found.group();
                  String name =
                      found.group(1) == null
                          ? printed
                          : printed.substring(1, printed.length() - 1).replace("''", "'");
                  String other =
                      found.group(1) == null && found.group(2) == null ? null : names.get(name);
                  return Matcher.quoteReplacement(
                      other == null
                          ? printed
                          : found.group(1) == null ? other : Quote.literal(other));
                });
  }

  private PrintedSql() {}
}

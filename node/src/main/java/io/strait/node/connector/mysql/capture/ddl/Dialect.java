package io.strait.node.connector.mysql.capture.ddl;

import io.strait.persistence.change.TableName;
import java.util.Locale;
import java.util.Map;

/**
 * What it takes to understand one server's SQL. A collation's name stands for its character set
 * too; "binary" is both.
 *
 * @param foldsNames whether the names of tables and databases are kept in lower case
 */
public record Dialect(
    boolean mariaDb,
    boolean foldsNames,
    Map<Integer, String> collationsById,
    Map<String, CharacterSet> characterSets) {
  public static final String BINARY = "binary";

  public record CharacterSet(String defaultCollation, int widestCharacter) {}

  /** Of a character set or a collation. Older servers and most people say utf8 for utf8mb3. */
  public static String canonical(String name) {
    return name.toLowerCase(Locale.ROOT).replaceFirst("^utf8(?=_|$)", "utf8mb3");
  }

  public static String charsetOf(String collation) {
    return collation.split("_", 2)[0];
  }

  public String collation(int id) {
    String name = collationsById.get(id);
    if (name == null) {
      throw new NotUnderstood("the collation number " + id);
    }
    return name;
  }

  public CharacterSet characterSet(String name) {
    CharacterSet found = characterSets.get(name);
    if (found == null) {
      throw new NotUnderstood("the character set " + name);
    }
    return found;
  }

  public String fold(String name) {
    return foldsNames ? name.toLowerCase(Locale.ROOT) : name;
  }

  public TableName table(String schema, String name) {
    return new TableName(fold(schema), fold(name));
  }

  /** What CHARACTER SET and COLLATE come to; either is empty if it was not given. */
  String collation(String charset, String collation, String inherited) {
    String set = charset.isEmpty() || charset.equals("default") ? charsetOf(inherited) : charset;
    if (collation.isEmpty() || collation.equals("default")) {
      return charset.isEmpty() && collation.isEmpty()
          ? inherited
          : characterSet(set).defaultCollation();
    }
    return characterSets.containsKey(charsetOf(collation)) ? collation : set + "_" + collation;
  }
}

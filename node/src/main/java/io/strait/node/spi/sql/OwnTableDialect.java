package io.strait.node.spi.sql;

/**
 * Where and how Strait keeps its own tables in a database.
 *
 * @param prefix what their names begin with
 * @param text has a {@code %s} for its length
 * @param options what follows the columns
 */
public record OwnTableDialect(
    String schema, String prefix, String number, String text, String bytes, String options) {
  /** A list of columns, with the engine's types in place of NUMBER, BYTES and TEXT(n). */
  public String withTypes(String columns) {
    return columns
        .replace("NUMBER", number)
        .replace("BYTES", bytes)
        .replaceAll("TEXT\\((\\d+)\\)", text.formatted("$1"));
  }
}

package io.strait.node.spi.sql;

/**
 * A table's column. A change journal stores a digest of this record's text, so its name and its
 * components must stay as they are.
 *
 * @param type the bare name of its type, in lower case
 * @param declared as another column that takes the same values is declared
 */
public record SqlColumn(String name, String type, String declared) {}

package io.strait.config.names;

import io.strait.config.syntax.Cursor;
import java.util.ArrayList;
import java.util.List;

/** {@code schema.table.column}, as a user writes it. It has no wildcard. */
public record ColumnName(TablePattern table, NamePattern column) {
  /** One or more, with commas between them. The origin stands for the file in an error. */
  public static List<ColumnName> parseList(String origin, String text) {
    return TablePatterns.parseList(origin, text, ColumnName::read);
  }

  private static ColumnName read(Cursor in) {
    int start = in.nextOffset();
    List<NamePattern> parts = new ArrayList<>();
    do {
      parts.add(TablePatterns.part(in));
    } while (in.accept('.'));
    if (parts.size() != 3 || parts.stream().anyMatch(NamePattern::isWildcard)) {
      throw in.error(start, "name each column in full, with no wildcard, as in public.person.ssn");
    }
    return new ColumnName(new TablePattern(null, parts.get(0), parts.get(1)), parts.get(2));
  }

  @Override
  public String toString() {
    return table + "." + column;
  }
}

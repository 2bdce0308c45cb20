package io.strait.node.warehouse.file;

import io.strait.config.InputException;
import io.strait.config.params.DelimitedFile;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.support.fault.Words;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Matches a file's fields to the target's columns. Letter case, blanks, {@code _} and {@code -} do
 * not count.
 */
public final class Header {
  private static final int LONGEST_SHOWN = 60;
  private static final Pattern NOISE = Pattern.compile("[\\h\\v_-]");

  /**
   * By column, the place of the field that fills it. Fails for a named field that fills none,
   * unless COLSEXCEPT has it.
   */
  public static Map<String, Integer> match(
      List<String> fields, DelimitedFile format, Table target) {
    Map<String, Integer> places = new LinkedHashMap<>();
    List<String> columns = Field.names(target.fields());
    format
        .renamed()
        .forEach(
            (column, field) ->
                places.put(
                    columns.get(
                        find(column, columns)
                            .orElseThrow(
                                () ->
                                    new InputException(
                                        "COLMAP names "
                                            + column
                                            + ", which is not in "
                                            + target.name()
                                            + "; correct it"))),
                    find(field, fields)
                        .orElseThrow(
                            () ->
                                new InputException(
                                    "COLMAP names the field "
                                        + field
                                        + ", and the file has "
                                        + Words.some(fields, "field")
                                        + "; correct it"))));
    Set<Integer> mapped = Set.copyOf(places.values());
    List<String> unknown = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      String field = fields.get(i);
      if (!field.isEmpty() && !mapped.contains(i) && find(field, format.ignored()).isEmpty()) {
        Optional<String> column = find(field, columns).map(columns::get);
        if (column.isEmpty()) {
          unknown.add(field.substring(0, Math.min(field.length(), LONGEST_SHOWN)));
        } else if (places.put(column.get(), i) != null) {
          throw new InputException(
              "two fields of the file fill column "
                  + column.get()
                  + "; rename one, or leave one out with COLSEXCEPT");
        }
      }
    }
    if (!unknown.isEmpty()) {
      throw new InputException(
          "%s has no column for the file's %s; %s"
              .formatted(
                  target.name(), Words.some(unknown, "field"), remedy(fields, places.isEmpty())));
    } else if (places.isEmpty()) {
      throw new InputException("no field of the file fills a column; change COLSEXCEPT");
    }
    return places;
  }

  private static String remedy(List<String> fields, boolean noneMatches) {
    if (fields.size() == 1 && fields.get(0).matches("(?s).*[,;|\\t].*")) {
      return "give the file's DELIMITER, or SKIP a line above its header";
    }
    return noneMatches
        ? "SKIP the lines above its header, give COLUMNS (name, ...) if it has none, or match its names with COLMAP (column = 'field')"
        : "add COLMAP (column = 'field') or COLSEXCEPT ('field') to SOURCEFILE";
  }

  /** The same name comes before one that is alike. */
  private static Optional<Integer> find(String name, List<String> among) {
    List<Integer> alike =
        IntStream.range(0, among.size())
            .filter(i -> plain(among.get(i)).equals(plain(name)))
            .boxed()
            .toList();
    List<Integer> same = alike.stream().filter(i -> among.get(i).equalsIgnoreCase(name)).toList();
    List<Integer> best =
        among.contains(name)
            ? alike.stream().filter(i -> among.get(i).equals(name)).toList()
            : same.isEmpty() ? alike : same;
    if (best.size() > 1) {
      throw new InputException(
          name
              + " can mean "
              + Words.some(best.stream().map(among::get).toList(), "name")
              + "; make them differ, or use COLMAP with the exact one");
    }
    return best.stream().findFirst();
  }

  private static String plain(String name) {
    return NOISE
        .matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
        .replaceAll("")
        .toLowerCase(Locale.ROOT);
  }

  private Header() {}
}

package io.strait.node.warehouse.file;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells a field with line breaks from rows that two stray quotes have made into one field. */
public final class SwallowedRows {
  /**
   * Whether most of a record's lines would be rows, were the quotes of one field no quotes.
   *
   * @param fits whether a text could be the value of the field at that place
   */
  public static boolean mayBeIn(
      List<@Nullable String> fields, char delimiter, BiPredicate<Integer, String> fits) {
    for (int place = 0; place < fields.size() && fields.size() > 1; place++) {
      String field = fields.get(place);
      if (field != null && field.indexOf('\n') >= 0) {
        // Between the fields before it and those after it, the field must give whole rows.
        String between = String.valueOf(delimiter);
        String rows = between.repeat(place) + field + between.repeat(fields.size() - 1 - place);
        List<String> lines =
            rows.lines().filter(line -> !line.isBlank() || line.contains(between)).toList();
        long fitting =
            lines.stream()
                .filter(line -> isRow(line.split(Pattern.quote(between), -1), fields.size(), fits))
                .count();
        // A file with stray quotes may well have a bad row between them.
        if (fitting > lines.size() / 2) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isRow(String[] values, int width, BiPredicate<Integer, String> fits) {
    return values.length == width
        && IntStream.range(0, width).allMatch(i -> fits.test(i, values[i]));
  }

  private SwallowedRows() {}
}

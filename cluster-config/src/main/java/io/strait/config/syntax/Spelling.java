package io.strait.config.syntax;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the keyword that a user most likely meant. */
public final class Spelling {
  private Spelling() {}

  /** "did you mean X?" for a near miss, otherwise the fallback. The keywords are upper case. */
  public static String suggest(String typed, Collection<String> keywords, String fallback) {
    return nearest(typed, keywords, keyword -> keyword)
        .map(keyword -> "did you mean " + keyword + "?")
        .orElse(fallback);
  }

  /** The first of the choices whose names are fewest edits away, in any letter case, if few. */
  public static <T> Optional<T> nearest(
      String typed, Collection<T> choices, Function<T, String> name) {
    String word = typed.toUpperCase(Locale.ROOT);
    var distance = new DamerauLevenshteinDistance(Math.min(3, (word.length() + 1) / 3));
    Optional<T> nearest = Optional.empty();
    int least = Integer.MAX_VALUE;
    for (T choice : choices) {
      int edits = distance.apply(word, name.apply(choice).toUpperCase(Locale.ROOT));
      if (edits >= 0 && edits < least) {
        least = edits;
        nearest = Optional.of(choice);
      }
    }
    return nearest;
  }

  /** "A, B or C". */
  public static String alternatives(List<String> words) {
    int last = words.size() - 1;
    return last == 0
        ? words.get(0)
        : String.join(", ", words.subList(0, last)) + " or " + words.get(last);
  }
}

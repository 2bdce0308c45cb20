package io.strait.config.syntax;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the keyword that a user most likely meant. */
public final class Spelling {
  private Spelling() {}

  /** "did you mean X?" for a near miss, otherwise the fallback. The keywords are upper case. */
  public static String suggest(String typed, Collection<String> keywords, String fallback) {
    String word = typed.toUpperCase(Locale.ROOT);
    var distance = new DamerauLevenshteinDistance(Math.min(3, (word.length() + 1) / 3));
    String advice = fallback;
    int least = Integer.MAX_VALUE;
    for (String keyword : keywords) {
      int edits = distance.apply(word, keyword);
      if (edits >= 0 && edits < least) {
        least = edits;
        advice = "did you mean " + keyword + "?";
      }
    }
    return advice;
  }

  /** "A, B or C". */
  public static String alternatives(List<String> words) {
    int last = words.size() - 1;
    return last == 0
        ? words.get(0)
        : String.join(", ", words.subList(0, last)) + " or " + words.get(last);
  }
}

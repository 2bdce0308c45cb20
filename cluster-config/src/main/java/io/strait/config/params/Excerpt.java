package io.strait.config.params;

import static io.strait.config.syntax.Characters.endsLine;
import static io.strait.config.syntax.Characters.isQuote;
import static io.strait.config.syntax.Characters.isSpace;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Source;
import java.util.Locale;
import java.util.Map;

/**
 * A stretch of a file: all of it, a macro's body, or an argument of a call.
 *
 * @param arguments what the parameters of the macro that it stands in mean, by lower-case name
 */
record Excerpt(Source source, int start, int end, Map<String, Excerpt> arguments) {
  private static final String COMMENT = "COMMENT";

  static Excerpt of(Source source) {
    return new Excerpt(source, 0, source.text().length(), Map.of());
  }

  /** A line end, past the end. */
  char charAt(int offset) {
    return offset < end ? source.text().charAt(offset) : '\n';
  }

  Excerpt with(Map<String, Excerpt> others) {
    return new Excerpt(source, start, end, others);
  }

  /** Without the space, comments and continuation marks round it. */
  Excerpt trimmed(int from, int to) {
    int first = to;
    int last = to;
    for (int at = from; at < to; at = pieceEnd(at)) {
      if (!isSpace(charAt(at)) && !isComment(at) && !isContinuation(at)) {
        first = Math.min(first, at);
        last = Math.min(to, pieceEnd(at));
      }
    }
    return new Excerpt(source, first, last, arguments);
  }

  /** The end of the comment, quoted text, word or other character that begins here. */
  int pieceEnd(int at) {
    char first = charAt(at);
    if (isComment(at)) {
      return lineEnd(at);
    }
    if (!isQuote(first)) {
      return Math.max(at + 1, wordEnd(at));
    }
    int next = at + 1;
    while (!endsLine(charAt(next)) && charAt(next) != first) {
      next++;
    }
    return charAt(next) == first ? next + 1 : at + 1;
  }

  int wordEnd(int at) {
    int next = at;
    while (Character.isLetterOrDigit(charAt(next)) || charAt(next) == '_') {
      next++;
    }
    return next;
  }

  /** The word after a macro's mark, in lower case. */
  String nameAfter(int mark) {
    return source.text().substring(mark + 1, wordEnd(mark + 1)).toLowerCase(Locale.ROOT);
  }

  int afterBlanks(int at) {
    int next = at;
    while (Characters.isBlank(charAt(next))) {
      next++;
    }
    return next;
  }

  boolean isWord(int at, String keyword) {
    return source.text().regionMatches(true, at, keyword, 0, keyword.length())
        && wordEnd(at) == at + keyword.length();
  }

  /** {@code comment = x} is an item of a COLMAP, and {@code comment,} one of a list. */
  boolean isComment(int at) {
    return source.text().startsWith("--", at)
        || (isWord(at, COMMENT)
            && beginsLine(at)
            && "=,)".indexOf(charAt(afterBlanks(at + COMMENT.length()))) < 0);
  }

  boolean beginsLine(int at) {
    int before = at - 1;
    while (before >= start && Characters.isBlank(charAt(before))) {
      before--;
    }
    return before < start || endsLine(charAt(before));
  }

  private boolean isContinuation(int at) {
    return charAt(at) == '&'
        && (endsLine(charAt(afterBlanks(at + 1))) || isComment(afterBlanks(at + 1)));
  }

  private int lineEnd(int at) {
    int next = at;
    while (!endsLine(charAt(next))) {
      next++;
    }
    return next;
  }
}

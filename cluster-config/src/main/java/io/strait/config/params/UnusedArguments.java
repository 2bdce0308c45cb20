package io.strait.config.params;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import java.util.Map;
import java.util.Set;

/** Skips the arguments of a parameter or an option that has no effect. */
final class UnusedArguments {
  /** Parameters that are also words among the arguments of others. */
  private static final Set<String> ALSO_ARGUMENTS =
      Set.of("USERID", "USERIDALIAS", "PASSWORD", "DDL", "RETRYDELAY", "REPORT");

  private UnusedArguments() {}

  static void skip(Cursor in) {
    skip(in, Map.of());
  }

  /** Refuses the words among them that would change data; each comes with its reason and remedy. */
  static void skip(Cursor in, Map<String, String> refused) {
    while (in.hasMore()) {
      String word = in.peekKeyword();
      if (refused.containsKey(word)) {
        throw in.error(in.offset(), word + " is not supported here: " + refused.get(word));
      }
      rejectParameter(in);
      skipValue(in);
    }
  }

  /** A parameter that matters must not be lost among arguments, after a stray {@code &} say. */
  static void rejectParameter(Cursor in) {
    Parameter swallowed = Parameters.find(in.peekKeyword());
    if (swallowed != null
        && swallowed.support() != Parameter.Support.NO_EFFECT
        && !ALSO_ARGUMENTS.contains(swallowed.name())) {
      throw in.error(
          in.offset(), swallowed.name() + " would be ignored here; put it on a line of its own");
    }
  }

  /** A list in parentheses, quoted text, or all up to a blank, a comma or a parenthesis. */
  static void skipValue(Cursor in) {
    int start = in.nextOffset();
    if (!in.hasMore()) {
      throw in.expected("a value", "add it");
    }
    if (in.open()) {
      skipEnclosed(in);
      in.close();
    } else if (Characters.isQuote(in.peek())) {
      if (in.quoted().lines().count() > 1) {
        throw in.error(start, "this quote is not closed on its line; add the closing \"");
      }
    } else if (in.take(c -> Characters.inWord(c) || c == '=' || c == '!').isEmpty()) {
      in.accept(in.peek());
    }
  }

  /** Up to the closing parenthesis. A Windows PATH has semicolons, which end nothing here. */
  static void skipEnclosed(Cursor in) {
    while ((in.hasMore() && in.peek() != ')') || in.peek() == ';') {
      if (!in.accept(';')) {
        skipValue(in);
      }
    }
  }
}

package io.strait.config.params;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;

/** Passes over the arguments of a parameter that has no effect. */
final class UnusedArguments {
  private UnusedArguments() {}

  /** A parameter that matters must not be lost among them, after a stray {@code &} say. */
  static void skip(Cursor in) {
    while (in.hasMore()) {
      Parameter swallowed = Parameters.find(in.peekKeyword());
      if (swallowed != null && swallowed.support() != Parameter.Support.NO_EFFECT) {
        throw in.error(
            in.offset(), swallowed.name() + " would be ignored here; put it on a line of its own");
      }
      piece(in);
    }
  }

  private static void piece(Cursor in) {
    if (in.open()) {
      // A Windows PATH has semicolons, which end nothing inside parentheses.
      while ((in.hasMore() && in.peek() != ')') || in.peek() == ';') {
        if (!in.accept(';')) {
          piece(in);
        }
      }
      in.close();
    } else if (Characters.isQuote(in.peek())) {
      int start = in.offset();
      if (in.quoted().lines().count() > 1) {
        throw in.error(start, "this quote is not closed on its line; add the closing \"");
      }
    } else if (in.take(Characters::inWord).isEmpty()) {
      in.accept(in.peek());
    }
  }
}

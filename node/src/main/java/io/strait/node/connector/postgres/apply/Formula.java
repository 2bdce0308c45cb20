package io.strait.node.connector.postgres.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.Term;
import java.util.List;
import java.util.Optional;

/**
 * Spells what generates a column. The session finds only built-in names, and the server allows only
 * immutable functions and no query there, so a formula can do nothing but compute a value.
 */
final class Formula {
  private static final Term OPENING = new Term(Term.Kind.SIGN, "(");
  private static final Term CLOSING = new Term(Term.Kind.SIGN, ")");

  /** In brackets. Empty for no terms, and for ones that would lead out of those brackets. */
  static Optional<String> spelt(List<Term> terms) {
    int depth = 0;
    for (Term term : terms) {
      depth += term.equals(OPENING) ? 1 : term.equals(CLOSING) ? -1 : 0;
      if (depth < 0) {
        return Optional.empty();
      }
    }
    return terms.isEmpty() || depth > 0
        ? Optional.empty()
        : Optional.of(terms.stream().map(Formula::spelt).collect(joining(" ", "(", ")")));
  }

  private static String spelt(Term term) {
    return switch (term.kind()) {
      case NAME -> Quote.name(term.text());
      case TEXT -> Quote.literal(term.text());
      case WORD, NUMBER, SIGN -> term.text();
    };
  }

  private Formula() {}
}

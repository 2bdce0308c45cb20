package io.strait.node.spi.table;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.config.syntax.SqlLexer.Token;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Where the SQL in an engine's {@link Rule}s differs from what all engines share. */
public interface SqlIdiom {
  /** For a slash that keeps the fraction of two integers. */
  String EXACT_DIVISION = " * 1.0 / ";

  Flavor flavor();

  /** What a text in quotes stands for. */
  default String valueOf(Token text) {
    return text.text().replaceFirst("^[nN]?'", "").replaceFirst("'\\z", "").replace("''", "'");
  }

  /** The standard SQL for a word or a sign of this engine's own. */
  default Optional<String> standardFor(Token last, Token token, Token next) {
    return Optional.empty();
  }

  /** Whether a word or a sign that all engines have gives other results here. */
  default boolean takesOtherwise(Token token, Token next) {
    return false;
  }

  /** One that differs only by these words and signs. */
  static SqlIdiom of(Flavor flavor, Map<String, String> standardFor, Set<String> takenOtherwise) {
    return new SqlIdiom() {
      @Override
      public Flavor flavor() {
        return flavor;
      }

      @Override
      public Optional<String> standardFor(Token last, Token token, Token next) {
        return Optional.ofNullable(standardFor.get(token.text().toLowerCase(Locale.ROOT)))
            .filter(any -> !token.isName() || next.is("("));
      }

      @Override
      public boolean takesOtherwise(Token token, Token next) {
        return takenOtherwise.contains(token.text().toLowerCase(Locale.ROOT));
      }
    };
  }
}

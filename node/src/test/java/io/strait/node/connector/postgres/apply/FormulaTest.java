package io.strait.node.connector.postgres.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.persistence.change.Term;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormulaTest {
  @Test
  void noTermEndsAStatementOrBeginsACommentOrQualifiesAName() {
    for (String text : List.of(";", "--", "+/*", ".", "'", "a.b", "a b", "$$", "")) {
      for (Term.Kind kind : List.of(Term.Kind.WORD, Term.Kind.NUMBER, Term.Kind.SIGN)) {
        assertThatThrownBy(() -> new Term(kind, text)).isInstanceOf(IllegalArgumentException.class);
      }
    }
  }

  @Test
  void aFormulaStaysInsideItsBrackets() {
    Term opening = new Term(Term.Kind.SIGN, "(");
    Term closing = new Term(Term.Kind.SIGN, ")");

    assertThat(Formula.spelt(List.of(closing, opening))).isEmpty();
    assertThat(Formula.spelt(List.of(opening))).isEmpty();
    assertThat(
            Formula.spelt(List.of(new Term(Term.Kind.NAME, "\")"), new Term(Term.Kind.TEXT, "')"))))
        .contains("(\"\"\")\" ''')')");
  }
}

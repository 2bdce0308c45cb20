package io.strait.node.connector.mysql.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.persistence.change.Term;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaTest {
  @Test
  void builtInFunctionsAreSpelt() {
    assertThat(spelt("TRIM ( a ) <=> 1")).contains("(TRIM( a ) <=> 1 )");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "own ( a )",
        "`abs` ( a )",
        "( select 1 )",
        "a ) , ( b",
        "( a",
        "a # b",
        "@ a",
        "a || b",
        "next value for s"
      })
  void whatCouldDoMoreThanComputeIsNot(String formula) {
    assertThat(spelt(formula)).isEmpty();
  }

  private static Optional<String> spelt(String formula) {
    return Formula.spelt(
        Stream.of(formula.split(" ", -1)).map(FormulaTest::term).toList(),
        name -> name,
        text -> text);
  }

  private static Term term(String text) {
    return new Term(
        Stream.of(Term.Kind.values())
            .filter(kind -> kind.form().matcher(text).matches())
            .findFirst()
            .orElseThrow(),
        text);
  }
}

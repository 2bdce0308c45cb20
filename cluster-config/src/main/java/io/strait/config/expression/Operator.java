package io.strait.config.expression;

import java.util.List;

/** The operators. A spelling comes before any other that it begins with. */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
public enum Operator {
  OR(Precedence.DISJUNCTION, "OR"),
  AND(Precedence.CONJUNCTION, "AND"),
  UNEQUAL(Precedence.COMPARISON, "<>", "!="),
  AT_MOST(Precedence.COMPARISON, "<="),
  AT_LEAST(Precedence.COMPARISON, ">="),
  LESS(Precedence.COMPARISON, "<"),
  GREATER(Precedence.COMPARISON, ">"),
  EQUAL(Precedence.COMPARISON, "="),
  PLUS(Precedence.SUM, "+"),
  MINUS(Precedence.SUM, "-"),
  TIMES(Precedence.PRODUCT, "*"),
  DIVIDED(Precedence.PRODUCT, "/"),
  REMAINDER(Precedence.PRODUCT, "\\");

  /** From the loosest to the tightest. */
  public enum Precedence {
    DISJUNCTION,
    CONJUNCTION,
    COMPARISON,
    SUM,
    PRODUCT
  }

  private final Precedence precedence;
  private final List<String> spellings;

  Operator(Precedence precedence, String... spellings) {
    this.precedence = precedence;
    this.spellings = List.of(spellings);
  }

  public Precedence precedence() {
    return precedence;
  }

  public List<String> spellings() {
    return spellings;
  }
}

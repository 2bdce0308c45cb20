package io.strait.config.expression;

import io.strait.config.names.NamePattern;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value or a condition in COLMAP, FILTER, WHERE, TOKENS or the PARAMS of SQLEXEC. */
public sealed interface Expression {
  /** A column of the source, or with a qualifier one that a SQLEXEC of that id returns. */
  record Column(@Nullable NamePattern qualifier, NamePattern name) implements Expression {}

  /** Quoted text, or in upper case a keyword that a function takes. */
  record Literal(String text) implements Expression {}

  record Numeral(BigDecimal number) implements Expression {}

  /** What {@code @GETENV} is asked for. */
  record Inquiry(EnvironmentKey key) implements Expression {}

  /** Its arguments fit the function's {@link Signature}. */
  record Call(Builtin function, List<Expression> arguments) implements Expression {}

  /** Operators of one precedence, applied from the left. A list, so that length adds no depth. */
  record Chain(Expression first, List<Link> links) implements Expression {}

  record Link(Operator operator, Expression operand) {}
}

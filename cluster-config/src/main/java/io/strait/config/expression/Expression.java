package io.strait.config.expression;

import io.strait.config.names.NamePattern;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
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
  record Chain(Expression first, List<Link> links) implements Expression {
    Stream<Expression> operands() {
      return Stream.concat(Stream.of(first), links.stream().map(Link::operand));
    }
  }

  record Link(Operator operator, Expression operand) {}

  /** The names of the columns that it reads. */
  default Stream<NamePattern> columns() {
    if (this instanceof Column column) {
      return Stream.of(column.name());
    } else if (this instanceof Call call) {
      return call.arguments().stream().flatMap(Expression::columns);
    }
    return this instanceof Chain chain
        ? chain.operands().flatMap(Expression::columns)
        : Stream.empty();
  }

  /** The conditions that AND joins in it, or else itself. */
  default Stream<Expression> conjuncts() {
    return this instanceof Chain chain
            && chain.links().stream().allMatch(link -> link.operator() == Operator.AND)
        ? chain.operands().flatMap(Expression::conjuncts)
        : Stream.of(this);
  }

  /** The same, reading the source's columns under other names. */
  default Expression renamed(UnaryOperator<NamePattern> names) {
    if (this instanceof Column column && column.qualifier() == null) {
      return new Column(null, names.apply(column.name()));
    } else if (this instanceof Call call) {
      return new Call(
          call.function(), call.arguments().stream().map(each -> each.renamed(names)).toList());
    }
    return this instanceof Chain chain
        ? new Chain(
            chain.first().renamed(names),
            chain.links().stream()
                .map(link -> new Link(link.operator(), link.operand().renamed(names)))
                .toList())
        : this;
  }
}

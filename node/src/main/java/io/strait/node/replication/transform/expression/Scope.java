package io.strait.node.replication.transform.expression;

import io.strait.config.expression.Expression;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a part of an expression is compiled.
 *
 * @param target the type of the column that the whole expression fills
 * @param image the one that a surrounding {@code @BEFORE} or {@code @AFTER} names
 */
record Scope(
    TableDefinition table,
    Environment environment,
    @Nullable DataType target,
    Context.@Nullable Image image,
    Usage usage) {
  private static final int MOST_DIGITS_OF_A_LONG = 18;

  /** What the parts compiled so far read. */
  static final class Usage {
    final BitSet columns = new BitSet();
    boolean rowOnly = true;
  }

  Evaluator compile(Expression expression) {
    if (expression instanceof Expression.Column column) {
      return Columns.named(column, this);
    }
    if (expression instanceof Expression.Literal literal) {
      return Evaluator.constant(Value.of(literal.text()));
    }
    if (expression instanceof Expression.Numeral numeral) {
      BigDecimal number = numeral.number();
      boolean whole = number.scale() == 0 && number.precision() <= MOST_DIGITS_OF_A_LONG;
      return Evaluator.constant(whole ? Value.of(number.longValue()) : Value.of(number));
    }
    if (expression instanceof Expression.Inquiry inquiry) {
      return Inquiries.of(inquiry.key(), beyondTheRow());
    }
    if (expression instanceof Expression.Chain chain) {
      return Operators.of(chain, this);
    }
    return Functions.of((Expression.Call) expression, this);
  }

  List<Evaluator> compile(List<Expression> expressions) {
    return expressions.stream().map(this::compile).toList();
  }

  /** Notes that more than one image's columns is read. */
  Scope beyondTheRow() {
    usage.rowOnly = false;
    return this;
  }

  Scope in(Context.Image other) {
    return new Scope(table, environment, target, other, usage).beyondTheRow();
  }

  Fault fault(String problem, String remedy) {
    return new Fault(
        Code.BAD_PARAMETERS, "An expression for " + table.name() + " " + problem + ".", remedy);
  }
}

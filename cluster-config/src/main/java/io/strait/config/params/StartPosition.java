package io.strait.config.params;

import io.strait.config.expression.EnvironmentKey;
import io.strait.config.expression.Expression;
import io.strait.config.expression.Operator;
import io.strait.config.rules.RowOperation;
import io.strait.config.rules.Shaping;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * A MAP statement's filters, without the conditions that only say from which commit on it applies.
 * Those select no rows: the target has what came before from a copy, truncates and DDL included.
 *
 * @param fromCsn 0 if there is no such condition
 */
record StartPosition(long fromCsn, List<Shaping.Filter> otherFilters) {
  private static final Expression CSN = new Expression.Inquiry(EnvironmentKey.CSN);

  static StartPosition in(List<Shaping.Filter> filters) {
    long from = 0;
    var others = new ArrayList<Shaping.Filter>();
    for (Shaping.Filter filter : filters) {
      boolean ofAllChanges = filter.on().equals(RowOperation.ALL) && filter.raisedError() == null;
      long latest =
          ofAllChanges
              ? filter
                  .condition()
                  .conjuncts()
                  .flatMapToLong(each -> firstPassing(each).stream())
                  .max()
                  .orElse(-1)
              : -1;
      if (latest < 0) {
        others.add(filter);
        continue;
      }
      from = Math.max(from, latest);
      filter
          .condition()
          .conjuncts()
          .filter(each -> firstPassing(each).isEmpty())
          .forEach(each -> others.add(new Shaping.Filter(each, filter.on(), null)));
    }
    return new StartPosition(from, List.copyOf(others));
  }

  /** The lowest commit number that passes, if the condition is just such a bound. */
  private static OptionalLong firstPassing(Expression condition) {
    if (!(condition instanceof Expression.Chain chain) || chain.links().size() != 1) {
      return OptionalLong.empty();
    }
    Expression.Link link = chain.links().get(0);
    boolean csnFirst = chain.first().equals(CSN);
    boolean excludes = link.operator() == (csnFirst ? Operator.GREATER : Operator.LESS);
    boolean includes = link.operator() == (csnFirst ? Operator.AT_LEAST : Operator.AT_MOST);
    if ((csnFirst || link.operand().equals(CSN))
        && (excludes || includes)
        && (csnFirst ? link.operand() : chain.first()) instanceof Expression.Numeral bound
        && bound.number().scale() == 0
        && bound.number().signum() >= 0
        && bound.number().compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) < 0) {
      return OptionalLong.of(bound.number().longValue() + (excludes ? 1 : 0));
    }
    return OptionalLong.empty();
  }
}

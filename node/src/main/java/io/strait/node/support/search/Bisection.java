package io.strait.node.support.search;

import java.util.function.LongPredicate;

/** Binary search among numbers, where each test costs a query. */
public final class Bisection {
  /** The condition holds from some number on; if of none, the result is {@code through + 1}. */
  public static long first(long from, long through, LongPredicate holds) {
    long with = through + 1;
    for (long without = from - 1; with - without > 1; ) {
      long middle = (without + with) / 2;
      if (holds.test(middle)) {
        with = middle;
      } else {
        without = middle;
      }
    }
    return with;
  }

  private Bisection() {}
}

package io.strait.node.connector.memory;

import io.strait.node.support.threads.Waiting;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * A source that a test can change from another JVM. Its table {@code counter.numbers} begins with
 * the row 1, and gains the next number before each barrier, such as that of a WAIT.
 */
final class Counter implements Link {
  private static final TableName NUMBERS = new TableName("counter", "numbers");

  private final MemoryDatabase database = new MemoryDatabase("counter", this);

  static MemoryDatabase database() {
    Counter counter = new Counter();
    counter.database.transact(transaction -> transaction.create(NUMBERS, true, "id"));
    counter.count();
    return counter.database;
  }

  @Override
  public void pass(String message) {
    if (message.equals(MemorySource.BARRIER)) {
      count();
    }
  }

  @Override
  public boolean await(BooleanSupplier ready, Duration longest) {
    try {
      return Waiting.until(longest, ready);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void count() {
    database.transact(
        transaction -> {
          int next = transaction.table(NUMBERS).rows().size() + 1;
          transaction.insert(NUMBERS, List.of(String.valueOf(next)));
        });
  }
}

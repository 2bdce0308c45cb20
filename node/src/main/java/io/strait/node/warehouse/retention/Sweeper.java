package io.strait.node.warehouse.retention;

import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.Retention;
import io.strait.node.spi.sql.SqlColumn;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.support.threads.Threads;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the old rows of a replicat's history tables, beside the replicat and for as long as it
 * runs. Deleting twice does no harm, so it needs no fence.
 */
public final class Sweeper implements AutoCloseable {
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);

  private record Table(TableName name, String column, Duration age) {}

  private final ReplicatParams params;
  private final Supplier<SqlDatabase> target;
  private final UnaryOperator<List<TableName>> filled;
  private final Consumer<String> report;
  private @Nullable Thread thread;

  /** {@code filled} picks the tables that a wildcard may take. */
  public Sweeper(
      ReplicatParams params,
      Supplier<SqlDatabase> target,
      UnaryOperator<List<TableName>> filled,
      Consumer<String> report) {
    this.filled = filled;
    this.params = params;
    this.target = target;
    this.report = report;
  }

  /** Fails if one of the tables that exist by now has no such column of times. */
  public void start() {
    if (params.retentions().isEmpty()) {
      return;
    }
    try (SqlDatabase database = target.get()) {
      tables(
          database,
          unfit -> {
            throw new Fault(Code.BAD_PARAMETERS, unfit, "Correct RETAIN, then START the replicat.");
          });
    }
    thread = Threads.start(params.name() + "-retention", this::sweepUntilClosed);
  }

  private void sweepUntilClosed() {
    Duration tenth =
        params.retentions().stream()
            .map(Retention::age)
            .min(Duration::compareTo)
            .orElseThrow()
            .dividedBy(10);
    long usual = Math.min(tenth.toMillis(), LONGEST_PAUSE.toMillis());
    try {
      for (long pause = 0; ; pause = sweep() ? usual : Math.min(usual, AFTER_FAILURE.toMillis())) {
        Thread.sleep(Math.max(pause, SHORTEST_PAUSE.toMillis()));
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  /** One round. Returns false if it is worth trying again soon. */
  public boolean sweep() {
    boolean whole = true;
    try (SqlDatabase database = target.get()) {
      for (Table table : tables(database, report)) {
        whole &= sweep(database, table);
      }
      return whole;
    } catch (Fault fault) {
      return failed("", fault);
    }
  }

  private boolean sweep(SqlDatabase database, Table table) {
    String statement = deletion(database, table);
    try {
      // In a stricter isolation, MySQL would lock the gap into which the replicat inserts.
      database.call(
          open -> {
            open.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            return true;
          });
      long deleted = 0;
      for (int batch = 1; batch > 0 && !Thread.currentThread().isInterrupted(); deleted += batch) {
        batch = database.call(open -> Sql.update(open, statement));
      }
      if (deleted > 0) {
        report.accept(
            "RETAIN deleted " + Words.count(deleted, "row") + " from " + table.name() + ".");
      }
      return true;
    } catch (Fault fault) {
      return failed(" from " + table.name(), fault);
    }
  }

  private boolean failed(String where, Fault fault) {
    if (!Thread.currentThread().isInterrupted()) {
      report.accept(
          "RETAIN could not delete" + where + ", and will try again. " + fault.getMessage());
    }
    return false;
  }

  private static String deletion(SqlDatabase database, Table table) {
    return database
        .expiredRowsDeletion(table.age().toSeconds())
        .formatted(database.quote(table.name()), database.quote(table.column()));
  }

  /** Of several RETAINs that match a table, the first holds. */
  private List<Table> tables(SqlDatabase database, Consumer<String> unfit) {
    Set<TableName> seen = new HashSet<>();
    List<Table> tables = new ArrayList<>();
    for (Retention retention : params.retentions()) {
      List<TableName> matching = database.matching(retention.tables());
      for (TableName name : retention.tables().isWildcard() ? filled.apply(matching) : matching) {
        if (Retention.isHistory(params.maps(), name.schema(), name.name()) && seen.add(name)) {
          List<SqlColumn> named =
              database.columns(name).stream()
                  .filter(field -> retention.column().matches(field.name()))
                  .toList();
          if (named.size() == 1 && database.holdsTimes(named.get(0))) {
            tables.add(new Table(name, named.get(0).name(), retention.age()));
          } else {
            unfit.accept(
                "RETAIN needs one column "
                    + retention.column()
                    + " of a date or timestamp type in "
                    + name
                    + ", which has none or several.");
          }
        }
      }
    }
    return tables;
  }

  @Override
  public void close() {
    if (thread != null) {
      thread.interrupt();
    }
  }
}

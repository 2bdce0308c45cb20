package io.strait.node.connector.debezium;

import io.strait.node.spi.capture.Source;
import io.strait.node.spi.capture.TransactionList;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.memory.RowTurn;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * One run of a connector, over the tables as they are when it starts. When they change, it ends
 * after a whole transaction with a fault that is retried at once.
 */
final class DebeziumSource implements Source {
  private static final Duration RELEASE_EVERY = Duration.ofSeconds(5);

  private final SourceDialect dialect;
  private final TableHistory roster;
  private final String revision;
  private final TablesInForce tables;
  private final SourceLog reading;
  private final Transactions transactions;
  private final ConnectorFeed feed;
  private final RowTurn turn = new RowTurn();
  private Iterator<ConnectorRecord> batch = Collections.emptyIterator();
  private boolean behind;
  private long released;
  private long releaseAt = System.nanoTime();
  private long listAt = System.nanoTime();

  DebeziumSource(
      SourceDialect dialect, TableHistory roster, Position resume, SourceDialect.Authors authors) {
    this.dialect = dialect;
    this.roster = roster;
    revision = roster.revision();
    tables = new TablesInForce(dialect, roster, resume);
    reading = dialect.reading(tables.toRead(), resume, authors);
    transactions = new Transactions(reading, tables, dialect, resume);
    reading.requireLog(resume);
    reading.skip(roster.skipped());
    if (tables.awaitsTransaction()) {
      dialect.mark();
    }
    feed = new ConnectorFeed(reading, tables.toRead(), dialect::openSession);
  }

  @Override
  public boolean poll(Consumer<Entry> entries, Duration longest) {
    turn.release();
    if (!batch.hasNext() && !takeBatch(longest)) {
      return false;
    }
    // The connector has read the row already; the turn is for the copies on its way to the trail.
    transactions.accept(
        batch.next(),
        entry -> {
          if (entry instanceof Entry.RowChange change) {
            turn.take(change.size());
          }
          entries.accept(entry);
        });
    return true;
  }

  /** Both checks follow the reading, so what they find unchanged held for the whole batch. */
  private boolean takeBatch(Duration longest) {
    List<ConnectorRecord> records;
    try {
      records = feed.take(longest);
    } catch (ConnectorFeed.Failure failure) {
      throw explained(failure);
    }
    if (records.isEmpty()) {
      return false;
    }
    if (!roster.revision().equals(revision)) {
      transactions.endSoon();
    }
    if (reading.missesPurges()) {
      reading.requireLog(position());
    }
    behind = records.size() > DebeziumTask.BATCH / 2;
    batch = reading.inOrder(records).iterator();
    return batch.hasNext();
  }

  private Fault explained(Throwable failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Fault fault) {
        return fault;
      } else if (cause instanceof SQLException error) {
        return reading.explain(error, position()).orElseGet(() -> dialect.session().fault(error));
      }
      root = cause;
    }
    reading.requireLog(position());
    LoggerFactory.getLogger(DebeziumSource.class).debug("The connector failed", failure);
    String reason = Objects.toString(root.getMessage(), root.toString());
    return new Fault(
        Code.SOURCE_LOG_UNREADABLE,
        "The source's log cannot be read after %s: %s"
            .formatted(
                dialect.format(position().csn()),
                Fault.sentence(reason.lines().findFirst().orElse(""))),
        "If one table is the cause, name it in a TABLEEXCLUDE; then START the extract.");
  }

  @Override
  public boolean isBehind() {
    return behind;
  }

  @Override
  public Position position() {
    return transactions.position();
  }

  @Override
  public void release(Position durable) {
    if (System.nanoTime() - listAt >= 0) {
      reading.openTransactions().ifPresent(this::list);
    }
    if (durable.csn() > released && System.nanoTime() - releaseAt >= 0) {
      roster.release(durable.csn(), dialect.needed(durable));

      released = durable.csn();
      releaseAt = System.nanoTime() + RELEASE_EVERY.toNanos();
    }
  }

  @Override
  public void stopReading() {
    feed.stop();
  }

  /** A table that the parameters have let go is not read at all. */
  @Override
  public Stray explain(TableDefinition table) {
    return Stray.CAPTURED;
  }

  @Override
  public void close() {
    turn.release();
    feed.close();
    reading.close();
    dialect.close();
  }

  /** For SHOWTRANS and SKIPTRANS. */
  private void list(TransactionList open) {
    roster.list(open);
    reading.skip(roster.skipped());
    listAt = System.nanoTime() + RELEASE_EVERY.toNanos();
  }
}

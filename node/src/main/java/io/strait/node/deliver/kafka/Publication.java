package io.strait.node.deliver.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.node.apply.Checkpoint;
import io.strait.node.deliver.DeliveryState;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Sends what is committed, with its state, in one Kafka transaction.
 *
 * <p>What would outlast the transaction's time-out is cut into several. Each but the last keeps the
 * old checkpoint, and says how far the trail has been delivered beyond it, which the next owner
 * then skips. A load cannot be resumed, so its table is recorded as having records, and is
 * truncated before it is loaded again.
 */
final class Publication {
  private final Producer<byte[], byte[]> producer;
  private final Checkpoints checkpoints;
  private final long epoch;
  private final long longestNanos;
  private final DeliveryState next;
  private final Set<TableName> loaded = new HashSet<>();
  private final AtomicReference<@Nullable RuntimeException> refusal = new AtomicReference<>();
  private Checkpoints.Ahead ahead;
  private boolean indivisible;
  private long begunAt;

  Publication(
      Producer<byte[], byte[]> producer,
      Checkpoints checkpoints,
      long epoch,
      Duration timeout,
      DeliveryState next) {
    this.producer = producer;
    this.checkpoints = checkpoints;
    this.epoch = epoch;
    this.next = next;
    longestNanos = timeout.toNanos() / 4;
    ahead = checkpoints.ahead();
    begin();
  }

  void add(Outgoing outgoing) {
    Checkpoint reached = next.checkpoint();
    TableName table = outgoing.loaded();
    if (table == null && checkpoints.ahead().covers(reached, outgoing.event(), outgoing.record())) {
      return;
    }
    // The halves of a key update share one place, and cannot be told apart later.
    boolean sharesPlace =
        table == null && ahead.covers(reached, outgoing.event(), outgoing.record());
    if (System.nanoTime() - begunAt > longestNanos && !sharesPlace && !indivisible) {
      commit(soFar());
      begin();
    }
    if (table == null) {
      requireNonNull(reached);
      ahead =
          new Checkpoints.Ahead(
              reached.trail(), reached.placement(), outgoing.event(), outgoing.record());
    } else if (loaded.add(table)) {
      indivisible |= !outgoing.truncates() && hasOtherRows(table);
    }
    send(new ProducerRecord<>(outgoing.topic(), outgoing.key(), outgoing.value()));
  }

  void finish() {
    // Once the checkpoint has caught up, nothing is ahead of it.
    ahead = checkpoints.ahead();
    commit(next);
  }

  /** No truncate will ever take back what a load adds to such a table. */
  private boolean hasOtherRows(TableName table) {
    return checkpoints.state().written().containsKey(table);
  }

  private DeliveryState soFar() {
    DeliveryState last = checkpoints.state();
    Map<TableName, TableDefinition> written = new TreeMap<>(last.written());
    loaded.forEach(table -> written.put(table, requireNonNull(next.written().get(table))));
    return new DeliveryState(last.checkpoint(), last.loadedFor(), last.tables(), written);
  }

  private void begin() {
    producer.beginTransaction();
    begunAt = System.nanoTime();
  }

  private void commit(DeliveryState state) {
    checkpoints.store(epoch, state, ahead).forEach(this::send);
    try {
      producer.commitTransaction();
    } catch (KafkaException failure) {
      throw requireNonNullElse(refusal.get(), failure);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the callback has the outcome
  private void send(ProducerRecord<byte[], byte[]> record) {
    String topic = record.topic();
    try {
      producer.send(
          record,
          (written, failure) -> {
            if (failure != null) {
              refusal.compareAndSet(null, new KafkaFaults.OfTopic(topic, failure));
            }
          });
    } catch (KafkaException failure) {
      throw requireNonNullElse(refusal.get(), failure);
    }
    RuntimeException first = refusal.get();
    if (first != null) {
      throw first;
    }
  }
}

package io.strait.node.connector.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.handler.DeliveryState;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Sends what is committed, with its state, in one Kafka transaction.
 *
 * <p>What takes long is cut into several: between source transactions, and within one only if the
 * broker would abort it. Each but the last keeps the old checkpoint, and says how far the trail has
 * been delivered beyond it, which the next owner then skips. A load cannot be resumed, so its table
 * is recorded as having records, and is truncated before it is loaded again.
 */
final class Publication {
  /** After how long a Kafka transaction ends between two source transactions, and within one. */
  record Limits(Duration between, Duration within) {
    /** For what the producer still buffers, and the commit: Kafka's usual delivery.timeout.ms. */
    private static final Duration TO_COMMIT = Duration.ofMinutes(2);

    static Limits of(Duration timeout) {
      return new Limits(
          timeout.dividedBy(100),
          Collections.max(List.of(timeout.dividedBy(2), timeout.minus(TO_COMMIT))));
    }
  }

  private final Producer<byte[], byte[]> producer;
  private final Checkpoints checkpoints;
  private final long epoch;
  private final Limits limits;
  private final Consumer<String> notes;
  private final DeliveryState next;
  private final Set<TableName> loaded = new HashSet<>();
  private final AtomicReference<@Nullable RuntimeException> refusal = new AtomicReference<>();
  private Checkpoints.Ahead ahead;
  private boolean indivisible;
  private long begunAt;
  private long csn = -1;

  Publication(
      Producer<byte[], byte[]> producer,
      Checkpoints checkpoints,
      long epoch,
      Limits limits,
      DeliveryState next,
      Consumer<String> notes) {
    this.producer = producer;
    this.checkpoints = checkpoints;
    this.epoch = epoch;
    this.next = next;
    this.limits = limits;
    this.notes = notes;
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
    boolean between = loaded.isEmpty() && outgoing.csn() != csn;
    Duration limit = between ? limits.between() : limits.within();
    if (System.nanoTime() - begunAt > limit.toNanos() && !sharesPlace && !indivisible) {
      commit(soFar());
      begin();
      if (!between) {
        notes.accept(
            (table == null ? "The transaction at " + Position.format(csn) : "The load of " + table)
                + " would outlast Kafka's transaction time-out, so consumers see it in parts.");
      }
    }
    csn = outgoing.csn();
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

  /** With the highest position, so that what the next owner sends sorts after all that was sent. */
  private DeliveryState soFar() {
    DeliveryState last = checkpoints.state();
    Map<TableName, TableDefinition> written = new TreeMap<>(last.written());
    loaded.forEach(table -> written.put(table, requireNonNull(next.written().get(table))));
    return new DeliveryState(
        last.checkpoint(), last.loadedFor(), last.tables(), written, next.position());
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

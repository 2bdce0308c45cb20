package io.strait.node.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.node.connector.handler.Bytes;
import io.strait.node.connector.handler.DeliveryState;
import io.strait.node.spi.apply.Checkpoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * The replicat's state in its compacted topic. The head is written in every transaction. What is
 * known of the tables is written only when it changes, in pieces that any broker takes.
 */
final class Checkpoints {
  private static final String HEAD = "checkpoint";
  private static final String PIECE = "tables-";
  private static final int PIECE_BYTES = 256 << 10;

  /** The last record of a trail that was delivered ahead of the checkpoint. */
  record Ahead(String trail, long placement, long event, int record) {
    static final Ahead NOTHING = new Ahead("", 0, 0, 0);

    boolean covers(@Nullable Checkpoint reached, long otherEvent, int otherRecord) {
      return reached != null
          && (otherEvent < event || (otherEvent == event && otherRecord <= record))
          && reached.placement() == placement
          && reached.trail().equals(trail);
    }
  }

  private final Brokers brokers;
  private final TopicPartition partition;
  private DeliveryState state = DeliveryState.NONE;
  private Ahead ahead = Ahead.NOTHING;
  private int pieces;

  Checkpoints(Brokers brokers, String topic) {
    this.brokers = brokers;
    partition = new TopicPartition(topic, 0);
  }

  /** Of any run that has written here, committed or not. Asking disturbs no producer. */
  long highestEpoch() {
    var highest = new AtomicLong();
    try {
      brokers.read(
          partition,
          IsolationLevel.READ_UNCOMMITTED,
          record -> {
            if (HEAD.equals(record.key())) {
              highest.accumulateAndGet(new Input(record.value()).readLong(), Math::max);
            }
          });
    } catch (UnknownTopicOrPartitionException madeJustNow) {
      return 0;
    }
    return highest.get();
  }

  /** Returns the epoch that wrote it. No earlier producer may still be able to commit. */
  long load() {
    Map<String, byte[]> last = new HashMap<>();
    brokers.read(
        partition, IsolationLevel.READ_COMMITTED, record -> last.put(record.key(), record.value()));
    if (!last.containsKey(HEAD)) {
      return 0;
    }
    var head = new Input(last.get(HEAD));
    long epoch = head.readLong();
    DeliveryState place = DeliveryState.decode(head.readBytes(head.readInt()));
    ahead = new Ahead(head.readString(), head.readLong(), head.readLong(), head.readInt());
    pieces = head.readInt();
    var joined = new Bytes();
    for (int piece = 0; piece < pieces; piece++) {
      joined.write(requireNonNull(last.get(PIECE + piece)));
    }
    DeliveryState tables = DeliveryState.decode(joined.toArray());
    state =
        new DeliveryState(
            place.checkpoint(),
            place.loadedFor(),
            tables.tables(),
            tables.written(),
            place.position());
    return epoch;
  }

  DeliveryState state() {
    return state;
  }

  Ahead ahead() {
    return ahead;
  }

  /**
   * The records for the open transaction. If that fails, this object must not be used to write
   * again.
   */
  List<ProducerRecord<byte[], byte[]>> store(long epoch, DeliveryState next, Ahead delivered) {
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    if (pieces == 0
        || !next.tables().equals(state.tables())
        || !next.written().equals(state.written())) {
      byte[] tables = new DeliveryState(null, "", next.tables(), next.written(), 0).encode();
      pieces = 0;
      for (int at = 0; at < tables.length; at += PIECE_BYTES) {
        records.add(
            record(
                PIECE + pieces++,
                Arrays.copyOfRange(tables, at, Math.min(tables.length, at + PIECE_BYTES))));
      }
    }
    byte[] place =
        new DeliveryState(next.checkpoint(), next.loadedFor(), List.of(), Map.of(), next.position())
            .encode();
    var head = new Output(256, -1);
    head.writeLong(epoch);
    head.writeInt(place.length);
    head.writeBytes(place);
    head.writeString(delivered.trail());
    head.writeLong(delivered.placement());
    head.writeLong(delivered.event());
    head.writeInt(delivered.record());
    head.writeInt(pieces);
    records.add(record(HEAD, head.toBytes()));
    state = next;
    ahead = delivered;
    return records;
  }

  private ProducerRecord<byte[], byte[]> record(String key, byte[] value) {
    return new ProducerRecord<>(partition.topic(), 0, key.getBytes(UTF_8), value);
  }
}

package io.strait.node.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.esotericsoftware.kryo.io.Output;
import io.strait.config.props.KafkaProps;
import io.strait.config.props.Template;
import io.strait.node.connector.handler.Bytes;
import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.DeliveryState;
import io.strait.node.connector.handler.Handler;
import io.strait.node.connector.handler.RecordFormat;
import io.strait.node.connector.handler.Spool;
import io.strait.node.connector.handler.Templates;
import io.strait.node.connector.handler.text.TextFormats;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Row;
import java.io.IOException;
import java.time.Instant;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The {@code kafka} handler. Records wait in a spool until their source transaction is whole, so
 * Kafka's transaction is open only while they are sent.
 *
 * <p>Invariant: a run commits only under the replicat's one transactional id, after it has found no
 * higher epoch in the checkpoint. Kafka lets the latest producer win, so a run looks before it
 * starts one, and again afterwards.
 */
final class KafkaHandler implements Handler {
  private static final int KEPT_BYTES = 1 << 20;

  private final KafkaProps props;
  private final Brokers brokers;
  private final HandlerSetup setup;
  private final Topics topics;
  private final RecordFormat format;
  private final Templates templates;
  private final Bytes scratch = new Bytes();
  private final Output toScratch = new Output(scratch);
  private final Spool spool = new Spool();
  private Spool.Lane lane = new Spool.Lane();
  private @Nullable Checkpoints checkpoints;
  private @Nullable KafkaProducer<byte[], byte[]> producer;

  KafkaHandler(KafkaProps props, Brokers brokers, HandlerSetup setup) {
    this.props = props;
    this.brokers = brokers;
    this.setup = setup;
    topics = new Topics(brokers, setup.notes());
    format = TextFormats.of(props.format());
    templates = new Templates(setup.owner().process(), props.format().opKeys());
  }

  @Override
  public DeliveryState claim() {
    Owner owner = setup.owner();
    try {
      String topic = topics.ofCheckpoints(owner);
      checkpoints = new Checkpoints(brokers, topic);
      if (checkpoints.highestEpoch() > owner.epoch()) {
        throw owner.fenced();
      }
      producer = brokers.producer();
      producer.initTransactions();
      producer.partitionsFor(topic);
      if (checkpoints.load() > owner.epoch()) {
        throw owner.fenced();
      }
      publish(checkpoints.state());
      setup
          .notes()
          .accept(
              "Records go to Kafka at "
                  + servers()
                  + ", and the checkpoint to topic "
                  + topic
                  + ".");
      return checkpoints.state();
    } catch (KafkaException | IllegalStateException failure) {
      throw fault(failure);
    }
  }

  @Override
  public void check(Change change) {
    var unused = outgoing(change);
  }

  @Override
  public void write(Change change) {
    Outgoing outgoing = outgoing(change);
    scratch.clear(KEPT_BYTES);
    outgoing.write(toScratch);
    try {
      spool.append(lane, scratch);
    } catch (IOException failure) {
      throw spoolFault(failure);
    }
  }

  @Override
  public void commit() {
    spool.commit();
  }

  @Override
  public void rollback() {
    spool.rollback();
  }

  /** The replicat groups what arrives while a transaction is sent, so nothing has to wait. */
  @Override
  public boolean isDue() {
    return true;
  }

  @Override
  public void publish(DeliveryState state) {
    try {
      var publication =
          new Publication(
              requireNonNull(producer),
              requireNonNull(checkpoints),
              setup.owner().epoch(),
              Publication.Limits.of(brokers.transactionTimeout()),
              state,
              setup.notes());
      spool.readCommitted(
          lane, (data, from, length) -> publication.add(Outgoing.read(data, from, length)));
      publication.finish();
      spool.clear();
      lane = new Spool.Lane();
    } catch (KafkaException | IllegalStateException failure) {
      throw fault(failure);
    } catch (IOException failure) {
      throw spoolFault(failure);
    }
  }

  @Override
  public void close() {
    try (brokers) {
      spool.close();
    } catch (IOException failure) {
      throw spoolFault(failure);
    }
  }

  private Outgoing outgoing(Change change) {
    Instant now = Instant.now();
    Topics.Topic topic;
    try {
      topic = topics.of(requireNonNullElse(templates.fill(props.topic(), change, now), ""));
    } catch (KafkaException | IllegalStateException failure) {
      throw fault(failure);
    }
    String key = templates.fill(props.key(), change, now);
    if (key == null && change.row() == null && !props.key().uses(Template.Keyword.NULL)) {
      key = change.shape().objectName(); // a compacted topic takes no record without one
    }
    scratch.clear(KEPT_BYTES);
    format.write(change, scratch);
    var outgoing =
        Outgoing.of(
            change, topic.name(), key == null ? null : key.getBytes(UTF_8), scratch.toArray());
    if (outgoing.size() > topic.largest()) {
      Row row = change.row();
      throw new Rejection(
          Code.VALUE_DOES_NOT_FIT,
          "A record of "
              + change.shape().table()
              + (row == null ? "" : ", key " + change.shape().describeKey(row))
              + ", has "
              + outgoing.size()
              + " bytes, and topic "
              + topic.name()
              + " takes "
              + topic.largest()
              + ". Raise "
              + topic.limit()
              + ", or leave the large column out.");
    }
    return outgoing;
  }

  private Fault fault(RuntimeException failure) {
    Fault fault = KafkaFaults.of(failure, servers());
    try {
      if (KafkaFaults.wasEnded(failure)
          && requireNonNull(checkpoints).highestEpoch() > setup.owner().epoch()) {
        return setup.owner().fenced();
      } else if (fault.needsOperator() && producer != null) {
        producer.abortTransaction(); // else it holds consumers up until its time-out
      }
    } catch (KafkaException | IllegalStateException second) {
      LoggerFactory.getLogger(KafkaHandler.class).debug("The next run will find out", second);
    }
    return fault;
  }

  private static Fault spoolFault(IOException failure) {
    return new Fault(
        Code.TARGET_UNAVAILABLE,
        Fault.sentence("Records cannot be kept for Kafka: " + failure.getMessage()),
        "");
  }

  private String servers() {
    return brokers.text("bootstrap.servers");
  }
}

package io.strait.node.connector.kafka;

import io.strait.node.spi.connection.Owner;
import io.strait.node.support.run.Scope;
import java.io.Closeable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/** One run's clients of a Kafka cluster, which another thread can end through the scope. */
final class Brokers implements AutoCloseable {
  private static final Map<String, String> USUAL =
      Map.of(
          "max.block.ms", "20000",
          "request.timeout.ms", "15000",
          "batch.size", "65536",
          "buffer.memory", "33554432",
          "max.request.size", "33554432",
          "compression.type", "none",
          "enable.metrics.push", "false",
          "metric.reporters", "");

  private static final String TIMEOUT = ProducerConfig.TRANSACTION_TIMEOUT_CONFIG;

  /** Kafka's default for {@code transaction.max.timeout.ms}. */
  private static final String USUAL_LONGEST = "900000";

  private final Map<String, Object> settings = new HashMap<>(USUAL);
  private final Scope scope;

  /** The same for every run of the replicat, and for no other. */
  private final String identity;

  private final List<Closeable> opened = new ArrayList<>();
  private @Nullable Admin admin;

  Brokers(Map<String, String> given, Owner owner, Scope scope) {
    this.scope = scope;
    identity = "strait-" + owner.cluster() + "-" + owner.process();
    settings.put("client.id", "strait-" + owner.process());
    settings.putAll(given);
  }

  String text(String setting) {
    return String.valueOf(settings.get(setting));
  }

  long number(String setting) {
    return Long.parseLong(text(setting));
  }

  /** How long an answer is waited for. */
  Duration patience() {
    return Duration.ofMillis(number("max.block.ms"));
  }

  Admin admin() {
    if (admin == null) {
      Admin made = Admin.create(ofReaders());
      endWith(() -> made.close(Duration.ZERO));
      admin = made;
    }
    return admin;
  }

  /** Unless the properties say otherwise, the longest that the broker allows. */
  Duration transactionTimeout() {
    if (!settings.containsKey(TIMEOUT)) {
      settings.put(TIMEOUT, longestTransaction().orElse(USUAL_LONGEST));
    }
    return Duration.ofMillis(number(TIMEOUT));
  }

  /** Empty if the broker does not tell this login. */
  private Optional<String> longestTransaction() {
    String id = answer(admin().describeCluster().nodes()).iterator().next().idString();
    var broker = new ConfigResource(ConfigResource.Type.BROKER, id);
    try {
      return Optional.ofNullable(answer(admin().describeConfigs(List.of(broker)).all()).get(broker))
          .map(config -> config.get("transaction.max.timeout.ms"))
          .map(ConfigEntry::value);
    } catch (AuthorizationException unseen) {
      return Optional.empty();
    }
  }

  KafkaProducer<byte[], byte[]> producer() {
    Map<String, Object> own = new HashMap<>(settings);
    own.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, identity);
    own.put(TIMEOUT, Long.toString(transactionTimeout().toMillis()));
    var made = new KafkaProducer<>(own, new ByteArraySerializer(), new ByteArraySerializer());
    endWith(() -> made.close(Duration.ZERO));
    return made;
  }

  /** Reads all that a partition holds now, waiting for the transactions that are open in it. */
  void read(
      TopicPartition partition,
      IsolationLevel level,
      Consumer<ConsumerRecord<String, byte[]>> reader) {
    // A consumer's own end would be that of the last stable offset, which can hide a later commit.
    long end =
        answer(
                admin()
                    .listOffsets(Map.of(partition, OffsetSpec.latest()))
                    .partitionResult(partition))
            .offset();
    if (end == 0) {
      return;
    }
    Map<String, Object> own = ofReaders();
    own.put("isolation.level", level.toString());
    own.put("allow.auto.create.topics", false);
    own.put("auto.offset.reset", "earliest");
    own.put("fetch.max.wait.ms", 20);
    try (var consumer =
        new KafkaConsumer<>(own, new StringDeserializer(), new ByteArrayDeserializer())) {
      endWith(consumer::wakeup);
      consumer.assign(List.of(partition));
      long deadline = System.nanoTime() + patience().toNanos();
      for (long at = consumer.position(partition); at < end; ) {
        consumer.poll(Duration.ofMillis(20)).forEach(reader);
        if (consumer.position(partition) > at) {
          at = consumer.position(partition);
          deadline = System.nanoTime() + patience().toNanos();
        } else if (System.nanoTime() - deadline > 0) {
          throw new org.apache.kafka.common.errors.TimeoutException(
              partition.topic() + " cannot be read to its end");
        }
      }
    }
  }

  static <T> T answer(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException failure) {
      throw failure.getCause() instanceof KafkaException known
          ? known
          : new KafkaException(failure.getCause());
    } catch (InterruptedException stopped) {
      throw new InterruptException(stopped);
    }
  }

  @Override
  public void close() {
    var all = new Scope();
    opened.forEach(scope::remove);
    opened.forEach(all::add);
    all.abort();
  }

  private Map<String, Object> ofReaders() {
    Map<String, Object> own = new HashMap<>(settings);
    own.keySet().retainAll(AdminClientConfig.configNames());
    own.remove("retries");
    own.put("default.api.timeout.ms", text("max.block.ms"));
    own.put(
        "request.timeout.ms",
        Long.toString(Math.min(number("request.timeout.ms"), number("max.block.ms"))));
    return own;
  }

  private void endWith(Closeable ending) {
    opened.add(ending);
    scope.add(ending);
  }
}

package io.strait.node.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;
import org.apache.kafka.common.utils.Exit;

/**
 * A real Kafka broker on loopback, in this JVM, which all tests share. A topic has two partitions.
 */
public final class TestKafka {
  private static TestKafka shared;

  private final KafkaClusterTestKit cluster;

  private TestKafka() throws Exception {
    // As the JVM ends, Kafka deletes the broker's folder. A broker that notices halts with status
    // 1.
    Exit.setHaltProcedure(
        (status, message) -> {
          throw new IllegalStateException("the broker halts: " + message);
        });
    var builder =
        new KafkaClusterTestKit.Builder(
            new TestKitNodes.Builder()
                .setCombined(true)
                .setNumBrokerNodes(1)
                .setNumControllerNodes(1)
                .build());
    Map.of(
            "transaction.state.log.replication.factor", "1",
            "transaction.state.log.min.isr", "1",
            "transaction.state.log.num.partitions", "1",
            "transaction.max.timeout.ms", "1200000",
            "num.partitions", "2",
            "auto.create.topics.enable", "false",
            "log.index.size.max.bytes", "65536")
        .forEach(builder::setConfigProp);
    cluster = builder.build();
    cluster.format();
    cluster.startup();
    cluster.waitForReadyBrokers();
  }

  public static synchronized TestKafka shared() throws Exception {
    shared = shared == null ? new TestKafka() : shared;
    return shared;
  }

  /** The line for a producer's properties. */
  public String servers() {
    return "bootstrap.servers=" + cluster.bootstrapServers() + "\n";
  }

  public Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", cluster.bootstrapServers()));
  }

  /** What is committed, in the order of each partition. */
  public List<ConsumerRecord<String, String>> read(String topic) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            cluster.bootstrapServers(),
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            100_000,
            "fetch.max.wait.ms",
            10);
    try (var consumer =
            new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        Admin admin = admin()) {
      Map<TopicPartition, OffsetSpec> partitions = new HashMap<>();
      consumer
          .partitionsFor(topic)
          .forEach(
              each ->
                  partitions.put(new TopicPartition(topic, each.partition()), OffsetSpec.latest()));
      // The markers of a transaction are written a moment after its commit has been answered.
      var ends =
          admin.listOffsets(partitions).all().toCompletionStage().toCompletableFuture().join();
      consumer.assign(partitions.keySet());
      List<ConsumerRecord<String, String>> records = new ArrayList<>();
      TestCluster.await("the topic is read")
          .pollInSameThread()
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                return ends.entrySet().stream()
                    .allMatch(end -> consumer.position(end.getKey()) >= end.getValue().offset());
              });
      return records;
    }
  }

  public void stopBroker() {
    cluster.brokers().values().forEach(broker -> broker.shutdown());
  }

  public void startBroker() throws Exception {
    cluster.brokers().values().forEach(broker -> broker.startup());
    cluster.waitForReadyBrokers();
  }
}

package io.strait.node.connector.kafka;

import static io.strait.node.connector.handler.Records.ABSENT;
import static io.strait.node.connector.handler.Records.checkpoint;
import static io.strait.node.connector.handler.Records.codeOf;
import static io.strait.node.connector.handler.Records.insert;
import static io.strait.node.connector.handler.Records.notes;
import static io.strait.node.connector.handler.Records.open;
import static io.strait.node.connector.handler.Records.place;
import static io.strait.node.connector.handler.Records.publish;
import static io.strait.node.connector.handler.Records.row;
import static io.strait.node.connector.handler.Records.update;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.props.ProducerProps;
import io.strait.node.connector.handler.DeliveryState;
import io.strait.node.connector.handler.DeliveryTarget;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestKafka;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The handler and a real broker. Each test has a replicat and a table of its own name. */
class KafkaHandlerIT {
  private static final String BRIEF = "format=json_row\nformat.metaColumnsTemplate=${optype}\n";

  private TestKafka kafka;
  private String name;
  private TableDefinition table;

  @BeforeEach
  void start(org.junit.jupiter.api.TestInfo test) throws Exception {
    kafka = TestKafka.shared();
    name = test.getTestMethod().orElseThrow().getName();
    table = notes(name);
  }

  @Test
  void recordsHaveTheirKeysAndOnlyWholeTransactionsAppear() {
    try (DeliveryTarget target = handler(BRIEF, "", 1)) {
      target.claim();
      insert(target, table, "1", "two\nlines");
      update(target, table, row("1", ABSENT), row("2", null));
      target.truncate(table.name(), table, place(1, 3));
      assertThatThrownBy(() -> insert(target, table, "3", "x".repeat(2 << 20)))
          .isInstanceOf(Rejection.class)
          .hasMessageContaining("max.message.bytes");
      target.commit(checkpoint(1), List.of());
      insert(target, table, "4", "rolled back");
      target.rollback();
      publish(target, 2);
    }
    assertThat(kafka.read("shop." + name))
        .map(record -> record.key() + " " + record.value())
        .containsExactlyInAnyOrder(
            "1 {\"optype\":\"I\",\"id\":1,\"body\":\"two\\nlines\"}",
            "1 {\"optype\":\"D\",\"id\":1}",
            "2 {\"optype\":\"I\",\"id\":2,\"body\":null}",
            "shop." + name + " {\"optype\":\"T\"}");
  }

  @Test
  void noValueLeadsIntoAnotherOwnersTopic() throws Exception {
    try (DeliveryTarget target =
            handler(
                "topicMappingTemplate=${columnValue[body]}\nkeyMappingTemplate=${null}", "", 1);
        var admin = kafka.admin()) {
      target.claim();
      Set<String> before = admin.listTopics().names().get();
      Stream.of("__transaction_state", "strait-checkpoint-c-" + name, "a b/é", "..")
          .forEach(body -> insert(target, table, "1", body));
      publish(target, 1);
      assertThat(admin.listTopics().names().get())
          .filteredOn(topic -> !before.contains(topic))
          .hasSize(4)
          .allSatisfy(
              topic ->
                  assertThat(kafka.read(topic))
                      .singleElement()
                      .extracting(ConsumerRecord::key)
                      .isNull());
    }
  }

  @Test
  void anOwnerThatWasReplacedCommitsNothingAndDisturbsNobody() {
    try (DeliveryTarget stale = handler(BRIEF, "", 1);
        DeliveryTarget fresh = handler(BRIEF, "", 2);
        DeliveryTarget late = handler(BRIEF, "", 1)) {
      assertThat(stale.claim().checkpoint()).isNull();
      insert(stale, table, "1", "first");
      publish(stale, 1);
      insert(stale, table, "2", "stale");
      assertThat(fresh.claim().checkpoint()).isEqualTo(checkpoint(1));
      assertThat(fresh.isEmpty(table.name())).isFalse();
      assertThat(codeOf(() -> publish(stale, 2))).isEqualTo(Code.FENCED);
      assertThat(codeOf(late::claim)).isEqualTo(Code.FENCED);
      insert(fresh, table, "3", "fresh");
      publish(fresh, 2);
    }
    assertThat(keys()).containsExactlyInAnyOrder("1", "3");
  }

  @Test
  void aSourceTransactionIsCutOnlyAtTheBrokersLimitAndResumedWhereItBrokeOff() {
    var owner = new Owner("c", name, 1);
    List<String> notes = new ArrayList<>();
    Map<String, String> settings = ProducerProps.parse("p", kafka.servers());
    try (var brokers = new Brokers(settings, owner, new Scope())) {
      var topics = new Topics(brokers, note -> {});
      var producer = brokers.producer();
      producer.initTransactions();
      var whole = new DeliveryState(checkpoint(1), "", List.of(), Map.of(), 0);
      var checkpoints = new Checkpoints(brokers, topics.ofCheckpoints(owner));
      Duration within = Publication.Limits.of(brokers.transactionTimeout()).within();
      assertThat(within).as("the broker allows 20").hasMinutes(18);
      // The source transactions are 1 to 2, and 3 to 5.
      java.util.function.BiConsumer<Duration, Integer> send =
          (limit, records) -> {
            var limits = new Publication.Limits(Duration.ZERO, limit);
            var publication = new Publication(producer, checkpoints, 1, limits, whole, notes::add);
            for (int record = 1; record <= records; record++) {
              byte[] id = Integer.toString(record).getBytes(UTF_8);
              publication.add(
                  new Outgoing(
                      topics.of("shop." + name).name(),
                      id,
                      id,
                      record / 3,
                      1,
                      record,
                      null,
                      false));
            }
            producer.flush();
          };
      send.accept(within, 5);
      producer.abortTransaction();
      assertThat(keys()).containsExactlyInAnyOrder("1", "2");
      assertThat(notes).isEmpty();
      send.accept(Duration.ZERO, 4);
      assertThat(notes).singleElement().asString().contains("in parts");
    }
    try (DeliveryTarget next = handler(BRIEF, "", 2)) {
      assertThat(next.claim().checkpoint()).isNull();
      assertThat(keys()).containsExactlyInAnyOrder("1", "2", "3");
      for (int record = 1; record <= 5; record++) {
        next.change(
            table.name(),
            new Entry.RowChange(table, Entry.Operation.INSERT, null, row("" + record, "x")),
            place(1, record));
      }
      publish(next, 1);
    }
    assertThat(keys()).containsExactlyInAnyOrder("1", "2", "3", "4", "5");
  }

  @Test
  void aLostBrokerIsARetryWithNothingLost() throws Exception {
    String impatient = "max.block.ms=1000\n";
    try (DeliveryTarget first = handler(BRIEF, "", 1)) {
      first.claim();
      insert(first, table, "1", "x");
      publish(first, 1);
    }
    try (DeliveryTarget cut =
            TestCluster.await("a claim is quick enough")
                .ignoreExceptions()
                .until(() -> claimed(impatient), any -> true);
        DeliveryTarget meanwhile = handler(BRIEF, impatient, 1)) {
      insert(cut, table, "2", "x");
      kafka.stopBroker();
      try {
        assertThat(codeOf(() -> publish(cut, 2))).isEqualTo(Code.TARGET_UNAVAILABLE);
        assertThat(codeOf(meanwhile::claim)).isEqualTo(Code.TARGET_UNAVAILABLE);
      } finally {
        cut.close();
        kafka.startBroker();
      }
    }
    try (DeliveryTarget again = handler(BRIEF, "", 1)) {
      assertThat(again.claim().checkpoint()).isEqualTo(checkpoint(1));
      insert(again, table, "2", "x");
      publish(again, 2);
    }
    assertThat(keys()).containsExactlyInAnyOrder("1", "2");
  }

  private DeliveryTarget claimed(String producer) {
    DeliveryTarget target = handler(BRIEF, producer, 1);
    try {
      target.claim();
      return target;
    } catch (Fault slow) {
      target.close();
      throw slow;
    }
  }

  private List<String> keys() {
    return kafka.read("shop." + name).stream().map(ConsumerRecord::key).toList();
  }

  private DeliveryTarget handler(String lines, String producer, long epoch) {
    return open(
        "type=kafka\nkafkaProducerConfigFile=p.properties\n" + lines,
        kafka.servers() + producer,
        new Owner("c", name, epoch),
        note -> {});
  }
}

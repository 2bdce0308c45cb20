package io.strait.node.connector.kafka;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.handler.PlainNames;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.LoggerFactory;

/** Names the topics, makes those that are missing, and knows how large a record each takes. */
final class Topics {
  private static final String CHECKPOINTS = "strait-checkpoint-";
  private static final String ILLEGAL = "[^a-zA-Z0-9._-]";
  private static final int LONGEST_NAME = 249;
  private static final int MOST_KNOWN = 10_000;

  /** What the client allows for the headers of a batch and of its one record. */
  private static final int HEADERS = 100;

  /** No table's name or value may lead into Kafka's own topics, or into a checkpoint. */
  private static final Pattern REFUSED =
      Pattern.compile(ILLEGAL + "|^\\.\\.?$|^(?=__|" + CHECKPOINTS + ")");

  /** {@code largest} counts the key and the value, and {@code limit} is the setting behind it. */
  record Topic(String name, long largest, String limit) {}

  private final Brokers brokers;
  private final Consumer<String> notes;
  private final Map<String, Topic> known = new HashMap<>();

  Topics(Brokers brokers, Consumer<String> notes) {
    this.brokers = brokers;
    this.notes = notes;
  }

  /** {@code wanted} is what the template gave. */
  Topic of(String wanted) {
    if (known.size() > MOST_KNOWN) {
      known.clear();
    }
    return known.computeIfAbsent(wanted, this::open);
  }

  /** The replicat's own, which is compacted so that its last checkpoint is kept for ever. */
  String ofCheckpoints(Owner owner) {
    String name =
        PlainNames.of(
            CHECKPOINTS + owner.cluster() + "-" + owner.process(),
            Pattern.compile(ILLEGAL),
            LONGEST_NAME);
    var topic =
        new NewTopic(name, Optional.of(1), Optional.empty())
            .configs(
                Map.of(
                    TopicConfig.CLEANUP_POLICY_CONFIG,
                    TopicConfig.CLEANUP_POLICY_COMPACT,
                    TopicConfig.SEGMENT_MS_CONFIG,
                    "600000"));
    if (setting(topic, TopicConfig.CLEANUP_POLICY_CONFIG)
        .filter(policy -> !policy.equals(TopicConfig.CLEANUP_POLICY_COMPACT))
        .isPresent()) {
      throw new Fault(
          Code.TARGET_REFUSED,
          "Topic " + name + " holds the checkpoint, and Kafka would delete it with age.",
          "Set its cleanup.policy to compact, then START the replicat.");
    }
    return name;
  }

  private Topic open(String wanted) {
    String name = PlainNames.of(wanted, REFUSED, LONGEST_NAME);
    if (!name.equals(wanted)) {
      notes.accept("Topic " + name + " stands for a name that Kafka does not take.");
    }
    long ofTopic =
        setting(
                new NewTopic(name, Optional.empty(), Optional.empty()),
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG)
            // The broker measures a compressed record, so there it alone can tell.
            .filter(any -> brokers.text("compression.type").equals("none"))
            .map(Long::valueOf)
            .orElse(Long.MAX_VALUE);
    long ofProducer = Math.min(brokers.number("max.request.size"), brokers.number("buffer.memory"));
    return new Topic(
        name,
        Math.min(ofTopic, ofProducer) - HEADERS,
        ofTopic < ofProducer
            ? "the topic's max.message.bytes"
            : "the producer's max.request.size and buffer.memory");
  }

  /** Creates the topic if it is missing. Empty if this login may not read its settings. */
  private Optional<String> setting(NewTopic topic, String name) {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
    try {
      Config config;
      try {
        config =
            Brokers.answer(
                requireNonNull(
                    brokers.admin().describeConfigs(List.of(resource)).values().get(resource)));
      } catch (UnknownTopicOrPartitionException missing) {
        config = Brokers.answer(brokers.admin().createTopics(List.of(topic)).config(topic.name()));
      }
      return Optional.ofNullable(config.get(name)).map(ConfigEntry::value);
    } catch (TopicExistsException meanwhile) {
      return Optional.empty();
    } catch (AuthorizationException unseen) {
      return createBlindly(topic);
    }
  }

  private Optional<String> createBlindly(NewTopic topic) {
    try {
      Brokers.answer(brokers.admin().createTopics(List.of(topic)).all());
    } catch (TopicExistsException | AuthorizationException notOurs) {
      LoggerFactory.getLogger(Topics.class).debug("Writing to it will tell", notOurs);
    }
    return Optional.empty();
  }
}

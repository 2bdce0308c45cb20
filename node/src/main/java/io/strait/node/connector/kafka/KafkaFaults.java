package io.strait.node.connector.kafka;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.slf4j.LoggerFactory;

/** Says what a client's failure means. Trying again from the checkpoint is always safe. */
final class KafkaFaults {
  private static final String START = ", then START the replicat.";

  /** The failure of a record. */
  static final class OfTopic extends KafkaException {
    OfTopic(String topic, Exception cause) {
      super("topic " + topic, cause);
    }
  }

  private KafkaFaults() {}

  /** By a later producer, or by the broker when its time was up; Kafka does not say which. */
  static boolean wasEnded(Throwable failure) {
    return has(
        failure,
        ProducerFencedException.class,
        InvalidProducerEpochException.class,
        InvalidPidMappingException.class,
        InvalidTxnStateException.class);
  }

  static Fault of(Exception failure, String servers) {
    LoggerFactory.getLogger(KafkaFaults.class).debug("Kafka's client failed", failure);
    List<Throwable> causes = causes(failure).toList();
    Throwable root = causes.get(causes.size() - 1);
    String reason =
        requireNonNullElse(root.getMessage(), root.toString()).lines().findFirst().orElse("");
    String where =
        "Kafka at "
            + servers
            + (failure instanceof OfTopic ? ", " + failure.getMessage() + "," : "");
    String refused = Fault.sentence(where + " refuses: " + reason);
    if (has(failure, AuthenticationException.class)) {
      return new Fault(
          Code.TARGET_REFUSED, refused, "Correct the login in the producer's properties" + START);
    } else if (has(failure, AuthorizationException.class)) {
      return new Fault(
          Code.TARGET_REFUSED,
          refused,
          "Give the login its topics, and the topics and transactional ids that begin with strait-"
              + START);
    } else if (has(failure, RecordTooLargeException.class, RecordBatchTooLargeException.class)) {
      return new Fault(Code.TARGET_REFUSED, refused, "Raise the topic's max.message.bytes" + START);
    } else if (has(
        failure,
        InvalidTopicException.class,
        InvalidRecordException.class,
        PolicyViolationException.class,
        UnsupportedVersionException.class)) {
      return new Fault(Code.TARGET_REFUSED, refused, "Change the templates or the topic" + START);
    } else if (isOfSettings(failure, reason)) {
      return new Fault(
          Code.BAD_PARAMETERS,
          Fault.sentence("The producer's properties cannot be used: " + reason),
          "Correct them" + START);
    } else if (wasEnded(failure)) {
      return new Fault(
          Code.TARGET_UNAVAILABLE,
          where + " has ended the transaction, as it does after transaction.timeout.ms.",
          "");
    }
    return new Fault(
        Code.TARGET_UNAVAILABLE, Fault.sentence(where + " is unavailable: " + reason), "");
  }

  /** A name that does not resolve fails a client's constructor too, and may resolve later. */
  private static boolean isOfSettings(Exception failure, String reason) {
    return !reason.startsWith("No resolvable bootstrap")
        && (has(failure, ConfigException.class)
            || reason.contains("transaction.max.timeout.ms")
            || String.valueOf(failure.getMessage())
                .matches("Failed to (construct|create new) [Kk]afka.*"));
  }

  private static boolean has(Throwable failure, Class<?>... kinds) {
    return causes(failure)
        .anyMatch(cause -> Stream.of(kinds).anyMatch(kind -> kind.isInstance(cause)));
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
  }
}

package io.strait.node.connector.kafka;

import io.strait.config.props.HandlerProps;
import io.strait.config.props.KafkaProps;
import io.strait.node.connector.handler.DeliveryTarget;
import io.strait.node.connector.handler.Handler;
import io.strait.node.spi.Connector;
import io.strait.node.spi.apply.ChangeLog;
import io.strait.node.spi.apply.HandlerFactory;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.support.libraries.OnDemand;
import java.util.Optional;

/** Kafka. The rest of this package is loaded {@link OnDemand}, so it is named here only by text. */
public final class KafkaConnector implements Connector {
  @Override
  public String name() {
    return "Kafka";
  }

  @Override
  public Optional<HandlerFactory> handler(HandlerProps props) {
    return props instanceof KafkaProps ? Optional.of(KafkaConnector::open) : Optional.empty();
  }

  private static TargetSessions open(HandlerSetup setup) {
    Handler handler =
        OnDemand.create("io.strait.node.connector.kafka.KafkaHandlers", Handler.Factory.class)
            .open(setup);
    return TargetSessions.of(new DeliveryTarget(handler, ChangeLog.Keeps.RECORDS, setup));
  }
}

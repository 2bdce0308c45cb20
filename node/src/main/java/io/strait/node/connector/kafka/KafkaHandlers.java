package io.strait.node.connector.kafka;

import io.strait.config.props.KafkaProps;
import io.strait.config.props.ProducerProps;
import io.strait.node.connector.handler.Delivery;
import io.strait.node.connector.handler.Handler;

/** Opens the {@code kafka} handler. */
public final class KafkaHandlers implements Handler.Factory {
  @Override
  public Handler open(Handler.Setup setup) {
    var props = (KafkaProps) setup.props();
    io.strait.config.syntax.Source file = Delivery.find(props.producerFile(), setup.library());
    return new KafkaHandler(
        props,
        new Brokers(ProducerProps.parse(file.name(), file.text()), setup.owner(), setup.scope()),
        setup);
  }
}

package io.strait.node.connector.kafka;

import io.strait.config.props.KafkaProps;
import io.strait.config.props.ProducerProps;
import io.strait.node.connector.handler.Handler;
import io.strait.node.spi.apply.HandlerSetup;

/** Opens the {@code kafka} handler. */
public final class KafkaHandlers implements Handler.Factory {
  @Override
  public Handler open(HandlerSetup setup) {
    var props = (KafkaProps) setup.props();
    io.strait.config.syntax.Source file = setup.file(props.producerFile());
    return new KafkaHandler(
        props,
        new Brokers(ProducerProps.parse(file.name(), file.text()), setup.owner(), setup.scope()),
        setup);
  }
}

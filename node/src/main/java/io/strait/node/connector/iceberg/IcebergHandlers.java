package io.strait.node.connector.iceberg;

import io.strait.config.props.IcebergProps;
import io.strait.node.connector.handler.Handler;
import io.strait.node.spi.apply.HandlerSetup;

/** Opens the {@code iceberg} handler. */
public final class IcebergHandlers implements Handler.Factory {
  @Override
  public Handler open(HandlerSetup setup) {
    return new IcebergHandler((IcebergProps) setup.props(), setup);
  }
}

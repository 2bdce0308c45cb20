package io.strait.node.connector.iceberg;

import io.strait.config.props.IcebergProps;
import io.strait.node.connector.handler.Handler;

/** Opens the {@code iceberg} handler. */
public final class IcebergHandlers implements Handler.Factory {
  @Override
  public Handler open(Handler.Setup setup) {
    return new IcebergHandler((IcebergProps) setup.props(), setup);
  }
}

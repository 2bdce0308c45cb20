package io.strait.node.connector.iceberg;

import io.strait.config.props.HandlerProps;
import io.strait.config.props.IcebergProps;
import io.strait.node.connector.handler.DeliveryTarget;
import io.strait.node.connector.handler.Handler;
import io.strait.node.spi.Connector;
import io.strait.node.spi.apply.ChangeLog;
import io.strait.node.spi.apply.HandlerFactory;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.support.libraries.OnDemand;
import java.util.Optional;

/**
 * Iceberg. The rest of this package is loaded {@link OnDemand}, so it is named here only by text.
 */
public final class IcebergConnector implements Connector {
  @Override
  public String name() {
    return "Iceberg";
  }

  @Override
  public Optional<HandlerFactory> handler(HandlerProps props) {
    return props instanceof IcebergProps iceberg
        ? Optional.of(setup -> open(iceberg, setup))
        : Optional.empty();
  }

  private static TargetSessions open(IcebergProps props, HandlerSetup setup) {
    Handler handler =
        OnDemand.create("io.strait.node.connector.iceberg.IcebergHandlers", Handler.Factory.class)
            .open(setup);
    return TargetSessions.of(
        new DeliveryTarget(
            handler,
            props.appendOnly() ? ChangeLog.Keeps.HISTORY : ChangeLog.Keeps.CURRENT_ROWS,
            setup));
  }
}

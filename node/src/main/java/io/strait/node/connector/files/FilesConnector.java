package io.strait.node.connector.files;

import io.strait.config.props.FileProps;
import io.strait.config.props.HandlerProps;
import io.strait.node.connector.handler.DeliveryTarget;
import io.strait.node.spi.Connector;
import io.strait.node.spi.apply.ChangeLog;
import io.strait.node.spi.apply.HandlerFactory;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Files in a folder or on HDFS. */
public final class FilesConnector implements Connector {
  @Override
  public String name() {
    return "Files";
  }

  @Override
  public Optional<HandlerFactory> handler(HandlerProps props) {
    return props instanceof FileProps files ? Optional.of(new Factory(files)) : Optional.empty();
  }

  private record Factory(FileProps props) implements HandlerFactory {
    @Override
    public TargetSessions open(HandlerSetup setup) {
      return TargetSessions.of(
          new DeliveryTarget(new FileHandler(props, setup), ChangeLog.Keeps.RECORDS, setup));
    }

    @Override
    public Optional<List<String>> hiveStatements(String process, Predicate<TableName> wanted) {
      return Optional.of(HiveTables.statements(props, process, wanted));
    }
  }
}

package io.strait.node.connector.memory;

import io.strait.config.rules.ApplySettings;
import io.strait.node.replication.apply.Layout;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.TargetContract;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.run.Scope;
import java.util.List;

class MemoryTargetTest extends TargetContract {
  private final MemoryDatabase database = Layout.inMemory(Link.DIRECT);

  @Override
  protected TargetSessions connect(Owner owner) {
    return connect("own", owner);
  }

  @Override
  protected TargetSessions connectUnrecognised(Owner owner) {
    return connect("other", owner);
  }

  @Override
  protected TargetDatabase openDatabase() {
    Access access = access("own", owner(0));
    return Connectors.of(access.endpoint()).openTargetDatabase(access);
  }

  @Override
  protected List<String> rows(Layout table) {
    return table.rowsIn(database);
  }

  @Override
  protected boolean speaksSql() {
    return false;
  }

  private TargetSessions connect(String login, Owner owner) {
    Access access = access(login, owner);
    return Connectors.of(access.endpoint()).openTarget(access, ApplySettings.DEFAULT);
  }

  private Access access(String login, Owner owner) {
    return new Access(
        new Endpoint(MemoryConnector.serve(database), login, null), owner, new Scope());
  }
}

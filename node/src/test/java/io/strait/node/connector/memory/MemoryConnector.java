package io.strait.node.connector.memory;

import io.strait.config.rules.ApplySettings;
import io.strait.node.spi.Connector;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.journal.Journal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The smallest whole connector. {@code jdbc:memory:name} is a {@link MemoryDatabase} of this JVM.
 */
public final class MemoryConnector implements Connector {
  private static final String PREFIX = "jdbc:memory:";
  private static final Map<String, MemoryDatabase> DATABASES = new ConcurrentHashMap<>();

  /** It is there in a node's JVM too. */
  static final String COUNTER = serve(Counter.database());

  /** Returns its URL. It replaces any database of the same name. */
  static String serve(MemoryDatabase database) {
    DATABASES.put(PREFIX + database.name, database);
    return PREFIX + database.name;
  }

  @Override
  public String name() {
    return "Memory";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of(PREFIX);
  }

  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new MemorySource(databaseAt(access), access);
  }

  @Override
  public TargetDatabase openTargetDatabase(Access access) {
    return new MemoryTargetDatabase(databaseAt(access), access);
  }

  @Override
  public TargetSessions openTarget(Access access, ApplySettings settings) {
    MemoryTarget target = new MemoryTarget(databaseAt(access), access);
    return new TargetSessions(target, target);
  }

  private static MemoryDatabase databaseAt(Access access) {
    return Optional.ofNullable(DATABASES.get(access.endpoint().url()))
        .orElseThrow(() -> new Fault(Code.CONNECTION_REFUSED, "There is no such database.", ""));
  }
}

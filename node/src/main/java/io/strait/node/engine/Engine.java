package io.strait.node.engine;

import io.strait.config.rules.ApplySettings;
import io.strait.node.apply.Target;
import io.strait.node.apply.TargetDatabase;
import io.strait.node.capture.SourceDatabase;
import io.strait.node.database.Access;
import io.strait.node.database.Endpoint;
import io.strait.node.load.LoadTarget;
import io.strait.node.postgres.PostgresUrl;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.persistence.journal.Journal;
import java.util.Optional;

/** A kind of database. A new one is these few factories, and a line in {@link #of}. */
public interface Engine {
  /** A target that can be loaded too. */
  record Targets(Target applying, LoadTarget loading) implements AutoCloseable {
    @Override
    public void close() {
      applying.close();
    }
  }

  /** The journal keeps what a capture must remember and its source does not. */
  default SourceDatabase openSource(Access access, Journal journal) {
    return openSource(access);
  }

  SourceDatabase openSource(Access access);

  /** Where {@code strait replicate} puts all tables; empty if they keep their schemas' names. */
  default Optional<String> homeSchema() {
    return Optional.empty();
  }

  TargetDatabase openTargetDatabase(Access access);

  Targets openTarget(Access access, ApplySettings settings);

  /** Fails for a URL that no engine can use. Connects to nothing. */
  static Engine of(Endpoint endpoint) {
    if (endpoint.url().startsWith(PostgresUrl.PREFIX)) {
      return new PostgresEngine(endpoint);
    }
    throw new Fault(
        Code.CONNECTION_REFUSED,
        "The URL is not that of a database that Strait supports.",
        "Write it as jdbc:postgresql://host:5432/database?user=name&password=secret.");
  }
}

package io.strait.node.spi;

import io.strait.config.props.HandlerProps;
import io.strait.config.rules.ApplySettings;
import io.strait.node.spi.apply.HandlerFactory;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.capture.Inquiry;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.selftest.SelfTestDialect;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.spi.warehouse.PreparedQuery;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.journal.Journal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One kind of source or target. The node finds connectors with {@link java.util.ServiceLoader}, and
 * has no other way to reach a database, a file system or a broker.
 *
 * <p>A connector overrides what it can do, and the rest is refused with a message. Each method that
 * opens something opens new sessions, which the caller closes. An instance keeps no state, and
 * loads no driver until it is asked to connect.
 */
public interface Connector {
  /** The product, as messages name it. */
  String name();

  /**
   * How the URLs of its databases begin, each with {@code jdbc:}. None for a connector that is only
   * a handler.
   */
  default List<String> urlPrefixes() {
    return List.of();
  }

  /** Whether the URL is one of its own. */
  default boolean takes(String url) {
    return urlPrefixes().stream().anyMatch(url::startsWith);
  }

  /** Fails, without quoting the URL, if it is malformed. Connects to nothing. */
  default void checkUrl(Endpoint endpoint) {}

  /** Logs in, and returns the product and its version. */
  default String describe(Access access) {
    return name();
  }

  /**
   * The endpoint through which text passes byte for byte, if this database does not know its own
   * text's encoding. That is safe only between two such databases.
   */
  default Optional<Endpoint> withUncheckedText(Access access) {
    return Optional.empty();
  }

  /** The journal database keeps what a capture must remember and its source does not. */
  default SourceDatabase openSource(Access access, Journal journal) {
    throw cannot("be a source");
  }

  /** For setting a replicat up. */
  default TargetDatabase openTargetDatabase(Access access) {
    throw cannot("be a target");
  }

  /** For a running replicat. */
  default TargetSessions openTarget(Access access, ApplySettings settings) {
    throw cannot("be a target");
  }

  default CutoverDatabase openCutover(Access access) {
    throw cannot("take part in a cutover");
  }

  /** For load plans, change journals and RETAIN. */
  default SqlDatabase openDatabase(Access access) {
    throw cannot("run SQL");
  }

  default Warehouse openWarehouse(Access access) {
    throw cannot("run a mapping");
  }

  /** Whether a mapping reads it with {@link #openQuery}, as it has no {@link #openWarehouse}. */
  default boolean onlyAnswersQueries() {
    return false;
  }

  /** The query has a {@code ?} for each parameter. */
  default PreparedQuery openQuery(Access access, String query, List<@Nullable String> parameters) {
    throw cannot("answer a query");
  }

  /** Empty unless a cluster can use it as its journal database. */
  default Optional<JournalDatabase> journalDatabase(Endpoint endpoint) {
    return Optional.empty();
  }

  /** Empty unless these are the properties of its handler. */
  default Optional<HandlerFactory> handler(HandlerProps props) {
    return Optional.empty();
  }

  /** Empty unless its sources are of this engine. */
  default Optional<SqlIdiom> idiomOf(String engine) {
    return Optional.empty();
  }

  /** Those that another site may put to its sources. */
  default List<Class<? extends Inquiry<?>>> inquiries() {
    return List.of();
  }

  /**
   * What {@code strait selftest} says to it: by default, {@code selftest.conf} beside its class.
   */
  default SelfTestDialect selfTest(Access access) {
    if (getClass().getResource("selftest.conf") == null) {
      throw cannot("take part in a selftest");
    }
    return new SelfTestDialect(getClass(), "selftest.conf");
  }

  private Fault cannot(String role) {
    return new Fault(
        Code.CONNECTION_REFUSED,
        name() + " cannot " + role + ".",
        "Name a connection to another kind of database.");
  }
}

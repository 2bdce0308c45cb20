package io.strait.config.api;

import io.strait.config.access.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An answer of the API. In JSON it also has the field {@code kind}, the name of its record. */
public interface Reply {
  /** A reply in a file of its own, in this package, which says how people read it. */
  interface Worded extends Reply {
    String asText();
  }

  /** What was done, a line each. */
  record Messages(List<String> messages) implements Reply {}

  /** The cause and the remedy; it can have several lines. */
  record Failure(String error) implements Reply {}

  /** A report or a parameter file, to print as it is. */
  record Text(String text) implements Reply {}

  record ParamFiles(List<ParamFile> files) implements Reply {}

  /** The answer to INFO and LAG. */
  record Processes(List<ProcessInfo> processes) implements Reply {}

  record Nodes(List<NodeInfo> nodes) implements Reply {}

  record Trails(List<TrailInfo> trails) implements Reply {}

  record Connections(List<ConnectionInfo> connections) implements Reply {}

  record Statistics(List<ProcessStats> stats) implements Reply {}

  /** The only time that the token is shown. */
  record NewToken(String name, Role role, String token) implements Reply {}

  record Tokens(List<TokenInfo> tokens) implements Reply {}

  /** The oldest entry comes first. */
  record Audit(List<AuditEntry> entries) implements Reply {}

  /** {@code added} is a time in ISO 8601. */
  record TokenInfo(String name, Role role, String added, String addedBy) {}

  /**
   * A command that changes something, or a refusal.
   *
   * @param at in ISO 8601
   * @param from the client's IP address
   */
  record AuditEntry(String at, String who, String from, String what, String outcome) {}

  /** The name has its ending, and on the way to a node its folder too. */
  record ParamFile(String name, String text) {}

  /** The status is JOINING, UP, DRAINED, UNREACHABLE, LEAVING or DOWN. */
  record NodeInfo(
      String address, String status, boolean coordinator, String version, List<String> processes) {}

  /**
   * A trail with no event has a last event of 0.
   *
   * @param heldBy the reader that purge waits for
   * @param remoteHost for a trail that a process writes in another cluster, which alone knows its
   *     size
   */
  record TrailInfo(
      String name,
      @Nullable String writer,
      long firstEvent,
      long lastEvent,
      long bytes,
      List<TrailReaderInfo> readers,
      @Nullable String heldBy,
      @Nullable String remoteHost) {}

  record TrailReaderInfo(String name, long event) {}

  /** The URL has no password in it. */
  record ConnectionInfo(String name, String url, @Nullable String user) {}

  /**
   * The counts of one period.
   *
   * @param since when it began, in ISO 8601
   * @param period null from release 0.1.0, which has only the total
   */
  record ProcessStats(
      String name,
      String since,
      long transactions,
      List<TableStats> tables,
      @Nullable StatsPeriod period) {}

  /** {@code others} are the discards, collisions and the like that have happened. */
  record TableStats(
      String table,
      long loaded,
      long inserts,
      long updates,
      long deletes,
      long truncates,
      List<Count> others) {}

  record Count(String name, long count) {}
}

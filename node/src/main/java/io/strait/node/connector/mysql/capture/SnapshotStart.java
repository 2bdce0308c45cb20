package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.jdbc.session.JdbcSession;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Begins snapshots and finds their place in the log, with no lock. Neither server can share a
 * snapshot, so each session begins its own, and those are kept that came out at the same place.
 *
 * <p>A place is reported only if it is proven. An attempt that cannot prove one gives nothing, and
 * the next attempt begins new snapshots.
 *
 * <p>The place covers all that was logged before the first attempt. A replicat may have applied or
 * skipped those commits already, so a reload that lacked one would lose it.
 */
interface SnapshotStart {
  String BEGIN = "start transaction with consistent snapshot, read only";

  /** How often all sessions are begun, in the hope that no commit falls between them. */
  int ATTEMPTS = 5;

  /**
   * Sessions that see the same transactions.
   *
   * @param csn the commit number, in the first era, that covers just those
   */
  record Placed(List<JdbcSession> sessions, long csn) {}

  /** The first attempt, which needs no right to the log. */
  Optional<Placed> quickly(List<JdbcSession> sessions);

  /** A later attempt, for a busy server. The longer they have failed, the more one may cost. */
  Optional<Placed> byReadingLog(List<JdbcSession> sessions, Duration failingFor);

  /** For the operator, when every attempt has failed. */
  String obstacle();

  /** The place that most of the sessions are at, with those sessions. */
  static <P> Optional<Map.Entry<P, List<JdbcSession>>> commonest(
      List<JdbcSession> sessions, Function<JdbcSession, Optional<P>> place) {
    return sessions.stream().collect(Collectors.groupingBy(place)).entrySet().stream()
        .flatMap(group -> group.getKey().map(found -> Map.entry(found, group.getValue())).stream())
        .max(Comparator.comparingInt(group -> group.getValue().size()));
  }
}

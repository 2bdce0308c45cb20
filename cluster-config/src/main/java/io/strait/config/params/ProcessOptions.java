package io.strait.config.params;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What an extract, a pump or a replicat does beside moving changes.
 *
 * @param endsAt END with a time; one with no zone is in the node's
 * @param endsAtStart END RUNTIME or ENDRUN: it ends once it has all that there was at its START
 * @param statements the stand-alone SQLEXECs, in their order
 * @param reportTimes REPORT: when the counts are added to the report
 */
public record ProcessOptions(
    @Nullable EndTime endsAt,
    boolean endsAtStart,
    List<Statement> statements,
    @Nullable OutputFile discardFile,
    @Nullable OutputFile reportFile,
    List<Schedule> reportTimes) {
  public record EndTime(LocalDateTime time, @Nullable ZoneId zone) {
    public Instant instant() {
      return time.atZone(zone == null ? ZoneId.systemDefault() : zone).toInstant();
    }
  }

  public enum Occasion {
    START,
    EVERY,
    EXIT
  }

  /** The period is zero but for EVERY. */
  public record Statement(String sql, Occasion occasion, Duration period) {}

  /**
   * A copy of the discards or the report on a node's disk.
   *
   * @param path with forward slashes
   * @param purged whether each START empties it
   * @param maxBytes at this size, and at the times of the rollovers, a new file is begun
   */
  public record OutputFile(String path, boolean purged, long maxBytes, List<Schedule> rollovers) {}

  /** Transactions that were committed at this time or later are not taken. */
  public long endMicros() {
    return endsAt == null
        ? Long.MAX_VALUE
        : TimeUnit.MICROSECONDS.convert(Duration.between(Instant.EPOCH, endsAt.instant()));
  }
}

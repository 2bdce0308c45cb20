package io.strait.config.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What holds for a whole replicat.
 *
 * @param groupedChanges GROUPTRANSOPS; 0 leaves it to the replicat
 * @param firesTriggers DBOPTIONS NOSUPPRESSTRIGGERS
 * @param tag DBOPTIONS SETTAG, as lower-case hex digits in pairs; null for none
 * @param delay DEFERAPPLYINTERVAL
 * @param foldsNames TARGETNAMES NATIVE
 * @param ignoresCascades IGNORECASCADES
 */
public record ApplySettings(
    long groupedChanges,
    boolean firesTriggers,
    @Nullable String tag,
    Duration delay,
    boolean foldsNames,
    boolean ignoresCascades) {
  public static final ApplySettings DEFAULT =
      new ApplySettings(0, false, null, Duration.ZERO, false, false);

  /** What the replicat marks its transactions with. */
  public String tagOrDefault() {
    return requireNonNullElse(tag, "00");
  }
}

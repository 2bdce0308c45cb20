package io.strait.config.rules;

import io.strait.config.names.TablePattern;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A MAP statement, with the toggles that were in force at it.
 *
 * @param exceptions its MAPEXCEPTION, which has the same source
 * @param fromCsn the table's own start position: the target has all that was committed before it
 */
public record MapRule(
    TablePattern source,
    TablePattern target,
    Truncates truncates,
    Shaping shaping,
    Set<ApplyMode> modes,
    ErrorRules errors,
    Conflicts conflicts,
    @Nullable MapRule exceptions,
    Set<Conversion> conversions,
    long fromCsn) {
  /** CONVERT holds for a whole file, so it is known only at the file's end. */
  public MapRule converting(Set<Conversion> all) {
    return new MapRule(
        source,
        target,
        truncates,
        shaping,
        modes,
        errors,
        conflicts,
        exceptions == null ? null : exceptions.converting(all),
        all,
        fromCsn);
  }

  public boolean has(ApplyMode mode) {
    return modes.contains(mode);
  }

  /** Whether the target gets a row for every change, and so keeps what the source has let go. */
  public boolean keepsHistory() {
    return has(ApplyMode.INSERTALLRECORDS)
        || has(ApplyMode.INSERTUPDATES)
        || has(ApplyMode.INSERTDELETES)
        || has(ApplyMode.UPDATEDELETES)
        || has(ApplyMode.EXCEPTIONSONLY);
  }

  /** Whether an insert, an update or a delete can become something else on the target. */
  public boolean changesOperations() {
    return keepsHistory() || has(ApplyMode.UPDATEINSERTS);
  }

  /** Whether the target ends up with one row for each of the source's, and no other from it. */
  public boolean copiesAllRows() {
    return shaping.takesAllRows() && !changesOperations();
  }

  /**
   * Whether a filter or a COLMAP would be ignored, were that statement used in place of this one.
   */
  public boolean losesClausesTo(MapRule used) {
    return ((!shaping.filters().isEmpty() || shaping.columns() != null)
            && !shaping.equals(used.shaping))
        || (fromCsn > 0 && fromCsn != used.fromCsn);
  }

  /** Whether text can lose blanks on its way. */
  public boolean trims() {
    return !Collections.disjoint(modes, ApplyMode.TRIMMING);
  }

  /** With no mode, no rule for errors and no start position. */
  public static MapRule plain(
      TablePattern source, TablePattern target, Truncates truncates, Shaping shaping) {
    return new MapRule(
        source,
        target,
        truncates,
        shaping,
        Set.of(),
        ErrorRules.NONE,
        Conflicts.NONE,
        null,
        Set.of(),
        0);
  }
}

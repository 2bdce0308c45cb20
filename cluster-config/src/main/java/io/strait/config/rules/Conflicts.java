package io.strait.config.rules;

import io.strait.config.names.NamePattern;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * COMPARECOLS and RESOLVECONFLICT. All columns are the target's.
 *
 * @param compared for updates and for deletes, the columns whose before values must match
 * @param resolutions in the order written
 */
public record Conflicts(
    Map<RowOperation, Compared> compared, Map<Type, List<Resolution>> resolutions) {
  public static final Conflicts NONE = new Conflicts(Map.of(), Map.of());

  public enum Scope {
    ALL,
    KEY,
    KEYINCLUDING,
    KEYANDMOD,
    ALLEXCLUDING
  }

  public record Compared(Scope scope, List<NamePattern> columns) {}

  public enum Type {
    INSERTROWEXISTS,
    UPDATEROWEXISTS,
    UPDATEROWMISSING,
    DELETEROWEXISTS,
    DELETEROWMISSING
  }

  public enum Method {
    OVERWRITE,
    IGNORE,
    DISCARD,
    USEMAX,
    USEMAXEQ,
    USEMIN,
    USEMINEQ,
    USEDELTA
  }

  /**
   * How one group of columns is resolved.
   *
   * @param deciding the column of USEMAX, USEMIN and their EQ forms
   * @param columns COLS; empty for all that no other resolution names
   */
  public record Resolution(
      Method method, @Nullable NamePattern deciding, List<NamePattern> columns) {}
}

package io.strait.node.support.run;

import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.persistence.format.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has told a replicat besides its parameters.
 *
 * @param skip if not 0, the first pending transaction is skipped, once for each value
 * @param fromCsn transactions with a lower commit number are skipped
 * @param handlesCollisions in place of HANDLECOLLISIONS in every MAP; null to follow the file
 * @param reloads the requests that are still to be acted on, the oldest first
 */
public record Steering(
    long skip, long fromCsn, @Nullable Boolean handlesCollisions, List<Reload> reloads)
    implements Wire {
  public static final Steering NONE = new Steering(0, 0, null);

  /** A RELOAD of the source tables that match a pattern, as it was typed. Ids grow. */
  public record Reload(long id, String pattern) implements Wire {
    public List<TablePattern> tables() {
      return TablePatterns.parseList("TABLE", pattern);
    }
  }

  public Steering(long skip, long fromCsn, @Nullable Boolean handlesCollisions) {
    this(skip, fromCsn, handlesCollisions, List.of());
  }

  public Steering with(List<Reload> others) {
    return new Steering(skip, fromCsn, handlesCollisions, others);
  }

  public Steering withoutReloadsThrough(long id) {
    return reloads.isEmpty()
        ? this
        : with(reloads.stream().filter(reload -> reload.id() > id).toList());
  }

  /** 0 if there is none. */
  public long lastReload() {
    return reloads.isEmpty() ? 0 : reloads.get(reloads.size() - 1).id();
  }
}

package io.strait.node.run;

import io.strait.persistence.format.Wire;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has told a replicat besides its parameters.
 *
 * @param skip if not 0, the first pending transaction is passed over, once for each value
 * @param fromCsn transactions with a lower commit number are passed over
 * @param handlesCollisions in place of HANDLECOLLISIONS in every MAP; null to follow the file
 */
public record Steering(long skip, long fromCsn, @Nullable Boolean handlesCollisions)
    implements Wire {
  public static final Steering NONE = new Steering(0, 0, null);
}

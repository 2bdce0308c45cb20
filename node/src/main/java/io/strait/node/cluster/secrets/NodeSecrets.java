package io.strait.node.cluster.secrets;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The secrets that a node was started with.
 *
 * @param old the one that is being replaced
 */
public record NodeSecrets(Secret current, @Nullable Secret old) {
  public List<Secret> all() {
    return old == null ? List.of(current) : List.of(current, old);
  }
}

package io.strait.node.cluster.catalog;

import io.strait.node.spi.connection.Owner;
import io.strait.persistence.format.Wire;
import org.jspecify.annotations.Nullable;

/**
 * A trail of this cluster. It outlives its writer.
 *
 * @param writer a process of this cluster, or {@code process@cluster} for one of another
 * @param purgedThrough no reader may be placed at or before this event
 */
public record Trail(String name, @Nullable String writer, long purgedThrough) implements Wire {
  public static String remoteWriter(Owner owner) {
    return owner.process() + "@" + owner.cluster();
  }
}

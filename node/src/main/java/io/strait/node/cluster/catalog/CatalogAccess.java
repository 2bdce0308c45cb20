package io.strait.node.cluster.catalog;

import java.util.List;

/** The way to the coordinator's catalog from any node. Calls block, and ride out its failover. */
public interface CatalogAccess {
  Catalog read();

  /** Stores all of the events or, with an {@link InputException}, none. Returns the result. */
  Catalog propose(List<CatalogEvent> events);

  default Catalog propose(CatalogEvent event) {
    return propose(List.of(event));
  }
}

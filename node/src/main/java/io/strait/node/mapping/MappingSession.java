package io.strait.node.mapping;

import io.strait.node.database.Owner;
import io.strait.node.mapping.sql.Warehouse;

/**
 * A mapping's open databases, and its file as bound to them. {@code source} is {@code target}
 * unless it has a SOURCEALIAS.
 */
record MappingSession(Owner owner, Warehouse target, Warehouse source, Binding binding)
    implements AutoCloseable {
  OwnNames names() {
    return new OwnNames(owner, binding.params().name());
  }

  String workName(String role) {
    return names().work(owner, role);
  }

  boolean isLocal() {
    return source == target;
  }

  /** The target first: if the source's commit is then lost, its notes are only acted on again. */
  void commit() {
    target.commit();
    if (!isLocal()) {
      source.commit();
    }
  }

  @Override
  public void close() {
    try (target) {
      if (!isLocal()) {
        source.close();
      }
    }
  }
}

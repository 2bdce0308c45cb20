package io.strait.node.warehouse.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.spi.connection.Owner;
import io.strait.persistence.change.TableName;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.UUID;

/**
 * The names of a mapping's objects in a database, which no length limit or letter case can trouble.
 */
record OwnNames(String id) {
  OwnNames(Owner owner, String mapping) {
    this(digest(owner.cluster(), mapping));
  }

  String prefix() {
    return "m_" + id + "_";
  }

  /** Of the triggers and their notes. */
  String notesPrefix() {
    return prefix() + "n";
  }

  /** Of the keys that it has written. Another target or key begins afresh. */
  String written(TableName target, List<String> key) {
    return prefix() + "k" + digest(target, new TreeSet<>(key));
  }

  /** Of the keys whose delete has to wait. */
  String postponed(TableName target, List<String> key) {
    return prefix() + "d" + digest(target, new TreeSet<>(key));
  }

  String work(Owner owner, String role) {
    return "m_" + digest(id, owner.process()) + "_" + role;
  }

  static String digest(Object... parts) {
    return "%016x"
        .formatted(
            UUID.nameUUIDFromBytes(Arrays.toString(parts).getBytes(UTF_8))
                .getLeastSignificantBits());
  }
}

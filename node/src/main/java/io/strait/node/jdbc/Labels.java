package io.strait.node.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.database.Owner;
import java.util.HexFormat;
import java.util.UUID;

/** Short forms of a session's label, for servers that keep only some 60 characters. */
final class Labels {
  /** What the labels of all of a process's sessions begin with. */
  static String prefix(Owner owner) {
    UUID digest = UUID.nameUUIDFromBytes(owner.labelPrefix().getBytes(UTF_8));
    return "strait " + HexFormat.of().toHexDigits(digest.getLeastSignificantBits()) + " ";
  }

  static String of(Owner owner) {
    return prefix(owner) + owner.epoch();
  }

  static long epoch(String label) {
    return Long.parseLong(label.substring(label.lastIndexOf(' ') + 1));
  }

  private Labels() {}
}

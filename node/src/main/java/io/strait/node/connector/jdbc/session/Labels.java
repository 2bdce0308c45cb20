package io.strait.node.connector.jdbc.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.spi.connection.Owner;
import java.util.HexFormat;
import java.util.UUID;

/** Short forms of a session's label, for servers that keep only some 60 characters. */
public final class Labels {
  /** What the labels of all of a process's sessions begin with. */
  public static String prefix(Owner owner) {
    UUID digest = UUID.nameUUIDFromBytes(owner.labelPrefix().getBytes(UTF_8));
    return "strait " + HexFormat.of().toHexDigits(digest.getLeastSignificantBits()) + " ";
  }

  public static String of(Owner owner) {
    return prefix(owner) + owner.epoch();
  }

  public static long epoch(String label) {
    return Long.parseLong(label.substring(label.lastIndexOf(' ') + 1));
  }

  private Labels() {}
}

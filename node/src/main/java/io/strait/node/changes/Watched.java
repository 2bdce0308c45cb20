package io.strait.node.changes;

import io.strait.persistence.change.TableName;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/**
 * One table of one change journal.
 *
 * @param view the name of its view, among Strait's own tables
 * @param shape stands for what its triggers and view were made for; {@link #IDLE} if it has none
 */
record Watched(String journal, TableName table, String view, String shape) {
  static final String IDLE = "-";

  /** The name of each of its triggers has this in it. */
  static final String TRIGGERS = "strait_j_";

  String id() {
    return digest(journal + " " + table).substring(0, 16);
  }

  String trigger() {
    return TRIGGERS + id();
  }

  boolean isIdle() {
    return shape.equals(IDLE);
  }

  Watched with(String otherShape) {
    return new Watched(journal, table, view, otherShape);
  }

  static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
        .toString()
        .replace("-", "");
  }
}

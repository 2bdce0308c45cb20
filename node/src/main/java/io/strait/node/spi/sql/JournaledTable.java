package io.strait.node.spi.sql;

import io.strait.persistence.change.TableName;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/**
 * One table of one change journal.
 *
 * @param view the name of its view, among Strait's own tables
 * @param shape stands for what its triggers and view were made for; {@link #IDLE} if it has none
 */
public record JournaledTable(String journal, TableName table, String view, String shape) {
  public static final String IDLE = "-";

  /** The name of each of its triggers has this in it. */
  public static final String TRIGGERS = "strait_j_";

  public String id() {
    return digest(journal + " " + table).substring(0, 16);
  }

  public String trigger() {
    return TRIGGERS + id();
  }

  public boolean isIdle() {
    return shape.equals(IDLE);
  }

  public JournaledTable with(String otherShape) {
    return new JournaledTable(journal, table, view, otherShape);
  }

  public static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
        .toString()
        .replace("-", "");
  }
}

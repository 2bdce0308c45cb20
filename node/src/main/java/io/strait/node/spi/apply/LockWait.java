package io.strait.node.spi.apply;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session that waits on the target. It quotes no statement, since a viewer may see no values.
 *
 * @param table empty if it is not known
 * @param blocker null if the server does not tell this login
 * @param remark what would make it tell; empty if it has
 */
public record LockWait(String table, @Nullable Blocker blocker, String remark) {
  /** What is not known is empty. */
  public record Blocker(String session, String user, String application, String host) {
    private String describe() {
      String details =
          Stream.of("user " + user, "application " + application, "from " + host)
              .filter(part -> !part.endsWith(" "))
              .collect(joining(", "));
      return "session " + session + (details.isEmpty() ? "" : " (" + details + ")");
    }
  }

  /** From a row of the table and the four parts of its blocker. */
  public static LockWait of(List<String> row) {
    return new LockWait(
        row.get(0), new Blocker(row.get(1), row.get(2), row.get(3), row.get(4)), "");
  }

  public String describe() {
    String on = table.isEmpty() ? "" : " on " + table;
    return blocker == null
        ? "waits in a statement" + on + "; " + remark
        : "waits for a lock" + on + ", held by " + blocker.describe();
  }
}

package io.strait.node.connector.mysql.capture.binlog;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * The server logs rows that were rolled back to a savepoint when the transaction has also done what
 * cannot be undone, and leaves it to the reader to drop them.
 */
public final class Savepoints {
  private static final String SET = "SAVEPOINT ";
  private static final String ROLL_BACK = "ROLLBACK TO ";

  /** The places, among a group's events, of those that were undone. */
  public static BitSet undone(Supplier<GroupEvents> group) {
    // Two passes, since a transaction can set millions of savepoints that it never returns to.
    Map<String, Integer> places = new HashMap<>();
    visit(group, (event, place) -> name(event, ROLL_BACK).ifPresent(name -> places.put(name, -1)));
    BitSet undone = new BitSet();
    visit(
        group,
        (event, place) -> {
          name(event, SET).ifPresent(name -> places.replace(name, place));
          name(event, ROLL_BACK).ifPresent(name -> undone.set(placeOf(name, places), place));
        });
    return undone;
  }

  public static boolean isAboutOne(LogEvent query) {
    return query.statement().startsWith(SET) || query.statement().startsWith(ROLL_BACK);
  }

  private static int placeOf(String name, Map<String, Integer> places) {
    int place = places.getOrDefault(name, -1);
    if (place < 0) {
      throw LogFaults.unreadable("a rollback to the savepoint " + name + ", which it does not set");
    }
    return place;
  }

  private static void visit(Supplier<GroupEvents> group, BiConsumer<LogEvent, Integer> visitor) {
    try (GroupEvents events = group.get()) {
      int place = 0;
      for (LogEvent event = events.next(); event != null; event = events.next()) {
        visitor.accept(event, place++);
      }
    }
  }

  private static Optional<String> name(LogEvent event, String verb) {
    if (event.type() != LogEvent.QUERY || !event.statement().startsWith(verb)) {
      return Optional.empty();
    }
    ByteCursor statement = event.statement();
    statement.take(verb.length());
    return Optional.of(
        statement.text(statement.left()).replaceAll("^[`\"]|[`\"]$", "").toLowerCase(Locale.ROOT));
  }

  private Savepoints() {}
}

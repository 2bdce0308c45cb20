package io.strait.config.names;

import io.strait.config.InputException;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/** {@code connection.journal}: a change journal lives in the database whose tables it watches. */
public record ChangeJournalName(String connection, String name) {
  /** {@code connection.journal.subscriber}. Only the last keeps its letter case. */
  public record Subscriber(ChangeJournalName journal, String name) {
    public static Subscriber read(Cursor in) {
      List<String> parts = parts(in, "connection.journal.subscriber");
      return new Subscriber(journalOf(parts), parts.get(2));
    }

    @Override
    public String toString() {
      return journal + "." + name;
    }
  }

  public static ChangeJournalName read(Cursor in) {
    return journalOf(parts(in, "connection.journal"));
  }

  private static ChangeJournalName journalOf(List<String> parts) {
    return new ChangeJournalName(parts.get(0), parts.get(1).toLowerCase(Locale.ROOT));
  }

  /** From the right, since a connection's name can hold dots. */
  private static List<String> parts(Cursor in, String form) {
    int start = in.nextOffset();
    String rest = Values.word(in, form);
    Deque<String> parts = new ArrayDeque<>();
    for (long dots = form.chars().filter(c -> c == '.').count(); dots > 0; dots--) {
      int dot = rest.lastIndexOf('.');
      if (dot < 1) {
        throw in.error(start, "a part of the name is missing; write " + form);
      }
      parts.addFirst(rest.substring(dot + 1));
      rest = rest.substring(0, dot);
    }
    if (!parts.stream().allMatch(part -> part.matches("[A-Za-z]\\w{0,29}"))) {
      throw in.error(
          start,
          "this cannot name a change journal or a subscriber; begin with a letter, and go on with up to 29 letters, digits or _");
    }
    try {
      parts.addFirst(Names.connection(rest.toLowerCase(Locale.ROOT)));
    } catch (InputException invalid) {
      throw in.error(start, String.valueOf(invalid.getMessage()));
    }
    return List.copyOf(parts);
  }

  @Override
  public String toString() {
    return connection + "." + name;
  }
}

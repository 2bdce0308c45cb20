package io.strait.config.command;

import io.strait.config.names.ChangeJournalName;
import io.strait.config.names.ChangeJournalName.Subscriber;
import io.strait.config.names.NameReader;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands of change journals and their subscribers. */
public final class ChangeJournalCommands {
  public record AddTables(ChangeJournalName journal, List<TablePattern> tables)
      implements Command.Repeatable {}

  /** With no tables, the whole journal. */
  public record Delete(ChangeJournalName journal, List<TablePattern> tables) implements Command {}

  public record Info(String connection) implements Command.Reads {}

  public record Extend(ChangeJournalName journal)
      implements Command.ForOperators, Command.Repeatable {}

  public record Subscribe(Subscriber subscriber) implements Command.Repeatable {}

  public record Unsubscribe(Subscriber subscriber) implements Command {}

  public record Await(Subscriber subscriber, @Nullable Duration timeout) implements Command.Waits {}

  public record Lock(Subscriber subscriber) implements Command.ForOperators, Command.Repeatable {}

  public record Unlock(Subscriber subscriber) implements Command.ForOperators, Command.Repeatable {}

  private static final String JOURNAL = "connection.journal";
  private static final String SUBSCRIBER = "connection.journal.subscriber";

  private ChangeJournalCommands() {}

  static void define(CommandTable table) {
    table.add(
        "ADD CHANGEJOURNAL",
        JOURNAL + ", TABLE pattern ...",
        "Makes a change journal in a database, or adds tables to it",
        in -> new AddTables(ChangeJournalName.read(in), tables(in)));
    table.add(
        "DELETE CHANGEJOURNAL",
        JOURNAL + " [, TABLE pattern ...]",
        "Takes tables out of a change journal, or deletes it with its subscribers",
        in -> new Delete(ChangeJournalName.read(in), in.hasMore() ? tables(in) : List.of()));
    table.add(
        "INFO CHANGEJOURNAL",
        "connection",
        "Shows a database's change journals, their views, and where each subscriber stands",
        in -> new Info(NameReader.connection(in)));
    table.add(
        "EXTEND CHANGEJOURNAL",
        JOURNAL,
        "Extends the window over all transactions that have committed",
        in -> new Extend(ChangeJournalName.read(in)));
    table.add(
        "ADD SUBSCRIBER",
        SUBSCRIBER,
        "Keeps a change journal's changes from now on for one consumer",
        in -> new Subscribe(Subscriber.read(in)));
    table.add(
        "DELETE SUBSCRIBER",
        SUBSCRIBER,
        "Forgets a subscriber, and the changes that only it needed",
        in -> new Unsubscribe(Subscriber.read(in)));
    table.add(
        "WAIT SUBSCRIBER",
        SUBSCRIBER + " [, TIMEOUT seconds]",
        "Returns when there is a change that the subscriber has not consumed",
        in -> new Await(Subscriber.read(in), ProcessCommands.timeout(in)));
    table.add(
        "LOCK SUBSCRIBER",
        SUBSCRIBER,
        "Fixes what the views show the subscriber: all up to the window's end",
        in -> new Lock(Subscriber.read(in)));
    table.add(
        "UNLOCK SUBSCRIBER",
        SUBSCRIBER,
        "Marks what was locked as consumed, and purges what no subscriber needs",
        in -> new Unlock(Subscriber.read(in)));
  }

  private static List<TablePattern> tables(Cursor in) {
    List<TablePattern> tables = new ArrayList<>();
    in.keyword(List.of("TABLE"));
    do {
      in.accept("TABLE");
      tables.add(TablePatterns.read(in));
    } while (in.hasMore());
    return tables;
  }
}

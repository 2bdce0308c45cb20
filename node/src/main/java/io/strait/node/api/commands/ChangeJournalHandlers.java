package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.ChangeJournalCommands;
import io.strait.config.names.ChangeJournalName;
import io.strait.config.names.ChangeJournalName.Subscriber;
import io.strait.config.names.TablePattern;
import io.strait.node.cluster.process.Services;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.fault.Words;
import io.strait.node.warehouse.changejournal.ChangeJournal;
import io.strait.node.warehouse.changejournal.ChangeJournals;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Carries out the {@link ChangeJournalCommands}. */
final class ChangeJournalHandlers {
  private static final Duration NO_TIMEOUT = Duration.ofDays(36_500);

  private final Services services;

  ChangeJournalHandlers(Services services) {
    this.services = services;
  }

  void register(Handlers handlers) {
    handlers.on(
        ChangeJournalCommands.AddTables.class,
        (add, context) ->
            new Reply.Messages(
                in(add.journal().connection()).add(add.journal().name(), add.tables())));
    handlers.on(
        ChangeJournalCommands.Delete.class,
        (delete, context) -> delete(delete.journal(), delete.tables()));
    handlers.on(ChangeJournalCommands.Info.class, (info, context) -> info(info.connection()));
    handlers.on(
        ChangeJournalCommands.Extend.class,
        (extend, context) ->
            say(
                extend.journal(),
                journal ->
                    "Change journal "
                        + extend.journal()
                        + " is extended to window "
                        + journal.extend()
                        + "."));
    handlers.on(
        ChangeJournalCommands.Subscribe.class, (add, context) -> subscribe(add.subscriber()));
    handlers.on(
        ChangeJournalCommands.Unsubscribe.class,
        (delete, context) -> act(delete.subscriber(), ChangeJournal::unsubscribe, "deleted"));
    handlers.on(ChangeJournalCommands.Await.class, (wait, context) -> await(wait));
    handlers.on(ChangeJournalCommands.Lock.class, (lock, context) -> lock(lock.subscriber()));
    handlers.on(
        ChangeJournalCommands.Unlock.class,
        (unlock, context) -> act(unlock.subscriber(), ChangeJournal::unlock, "unlocked"));
  }

  private Reply delete(ChangeJournalName name, List<TablePattern> patterns)
      throws InterruptedException {
    if (patterns.isEmpty()) {
      in(name.connection()).delete(name.name());
      return Results.of("Change journal " + name + " deleted.");
    }
    return say(
        name,
        journal -> {
          List<TableName> gone =
              journal.removeTables(
                  table ->
                      patterns.stream()
                          .anyMatch(pattern -> pattern.matches(table.schema(), table.name())));
          if (gone.isEmpty()) {
            throw new InputException(
                "no table of change journal " + name + " matches; INFO CHANGEJOURNAL lists them");
          }
          return "Took " + Words.some(gone, "table") + " out of change journal " + name + ".";
        });
  }

  private Reply info(String connection) {
    List<String> lines = in(connection).describe();
    return lines.isEmpty()
        ? Results.of("Connection " + connection + " has no change journal.")
        : new Reply.Messages(lines);
  }

  private Reply subscribe(Subscriber subscriber) throws InterruptedException {
    return say(
        subscriber.journal(),
        journal ->
            "Subscriber %s %s Its rows have jrn_subscriber = '%s'."
                .formatted(
                    subscriber,
                    journal.subscribe(subscriber.name())
                        ? "gets the changes from now on."
                        : "exists, and keeps its position.",
                    journal.nameInViews(subscriber.name())));
  }

  private Reply await(ChangeJournalCommands.Await wait) throws InterruptedException {
    Subscriber subscriber = wait.subscriber();
    Duration longest = Objects.requireNonNullElse(wait.timeout(), NO_TIMEOUT);
    return in(subscriber.journal().connection())
            .await(subscriber.journal().name(), subscriber.name(), longest)
        ? Results.of("There are changes for " + subscriber + ".")
        : new Reply.Failure(
            "No change came for "
                + subscriber
                + " within "
                + Words.count(longest.toSeconds(), "second")
                + ".");
  }

  private Reply lock(Subscriber subscriber) throws InterruptedException {
    List<String> lines = new ArrayList<>(List.of("Subscriber " + subscriber + " locked."));
    in(subscriber.journal().connection())
        .with(
            subscriber.journal().name(),
            journal -> {
              journal.lock(subscriber.name());
              return journal.shown(subscriber.name());
            })
        .forEach((view, rows) -> lines.add("  " + view + ": " + Words.count(rows, "row")));
    return new Reply.Messages(lines);
  }

  private Reply act(Subscriber subscriber, BiConsumer<ChangeJournal, String> action, String done)
      throws InterruptedException {
    return say(
        subscriber.journal(),
        journal -> {
          action.accept(journal, subscriber.name());
          return "Subscriber " + subscriber + " " + done + ".";
        });
  }

  private Reply say(ChangeJournalName name, Function<ChangeJournal, String> work)
      throws InterruptedException {
    return Results.of(in(name.connection()).with(name.name(), work));
  }

  private ChangeJournals in(String connection) {
    Endpoint endpoint = services.catalog().read().connection(connection).open(services.vault());
    return new ChangeJournals(
        connection, () -> Connectors.of(endpoint).openDatabase(services.adminAccess(endpoint)));
  }
}

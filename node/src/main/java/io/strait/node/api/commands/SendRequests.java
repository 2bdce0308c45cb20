package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.SendCommands;
import io.strait.config.names.Groups;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.ProcessCommand;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.process.StoredHalts;
import io.strait.node.spi.capture.TransactionList;
import io.strait.node.support.fault.Words;
import io.strait.persistence.store.CaptureStore;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** The requests of SEND that are not other commands. */
final class SendRequests {
  private final Incarnation.Joined node;
  private final Services services;

  SendRequests(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
  }

  Reply handleCollisions(Groups wanted, boolean on) {
    return toEach(
        wanted,
        group -> {
          if (group.kind() != Group.Kind.REPLICAT) {
            throw new InputException("only a replicat meets collisions");
          } else if (node.processes().inspectPatiently(group).isIdle()) {
            throw new InputException("it is not running; START it first");
          }
          Group.Order order = group.order().handlingCollisions(on);
          Group told =
              services
                  .catalog()
                  .propose(new CatalogEvent.Ordered(group.name(), order))
                  .group(group.name());
          if (!Objects.equals(told.order().steering().handlesCollisions(), on)) {
            throw new InputException("it was given another order just now; try again");
          }
          // The question carries the order, which the worker has before the answer comes.
          node.processes().inspectPatiently(told);
          String line = (on ? "handles" : "does not handle") + " collisions until its next START";
          services.report(group.name(), "It " + line + ".");
          return line;
        });
  }

  Reply resume(Groups wanted) {
    return toEach(
        wanted,
        group -> {
          if (!new StoredHalts(services, group)
              .resume(node.processes().inspectPatiently(group).progress())) {
            throw new InputException(
                "it is not suspended; INFO " + group.name() + " shows what it does");
          }
          services.report(group.name(), "Resumed.");
          return "goes on";
        });
  }

  Reply report(Groups wanted) {
    return toEach(
        wanted,
        group -> {
          ProcessCommand.Stats stats = node.processes().stats(group);
          services.report(
              group.name(),
              stats.tables().stream()
                  .map(table -> "\n  " + table)
                  .collect(
                      joining(
                          "", Words.count(stats.transactions(), "transaction") + " so far.", "")));
          return "has written its counts to its report";
        });
  }

  Reply showTransactions(SendCommands.ShowTransactions show) {
    return toEach(
        show.processes(),
        group ->
            openTransactions(group)
                .map(
                    list -> {
                      long beganBy = System.currentTimeMillis() - show.olderThan().toMillis();
                      List<String> lines =
                          list.oldest().stream()
                              .filter(open -> show.xid() == null || open.xid().equals(show.xid()))
                              .filter(
                                  open ->
                                      show.olderThan().isZero() || open.startMillis() <= beganBy)
                              .limit(show.count())
                              .map(SendRequests::described)
                              .toList();
                      return "has read the log to %s, where %s open%s"
                          .formatted(
                              list.at(),
                              Words.count(list.count(), "transaction")
                                  + (list.count() == 1 ? " is" : " are"),
                              lines.isEmpty()
                                  ? ""
                                  : lines.stream().collect(joining(".\n  ", ":\n  ", "")));
                    })
                .orElse(
                    group.captures()
                        ? "knows of no open transaction: only Oracle's redo shows them, once it is being read, and other logs have only committed ones"
                        : "reads no database's log, so it knows of no open transaction"));
  }

  Reply skipTransaction(SendCommands.SkipTransaction skip) {
    return toEach(
        skip.processes(),
        group -> {
          TransactionList.Open open =
              openTransactions(group).stream()
                  .flatMap(list -> list.oldest().stream())
                  .filter(each -> each.xid().equals(skip.xid()))
                  .findFirst()
                  .orElseThrow(
                      () ->
                          new InputException(
                              "it knows of no open transaction %s; SEND %s, SHOWTRANS lists them"
                                  .formatted(skip.xid(), group.name())));
          String loss =
              "none of its changes will reach a target, and the tables that it changes must be reloaded";
          if (!skip.confirmed()) {
            throw new InputException(
                "if %s is skipped and then commits, %s. Roll it back on the source, or add FORCE"
                    .formatted(described(open), loss));
          }
          TransactionList.skip(storeOf(group), skip.xid());
          String line = "skips " + described(open) + "; if that commits, " + loss;
          services.report(group.name(), "It " + line + ".");
          return line;
        });
  }

  private Optional<TransactionList> openTransactions(Group group) {
    return group.captures() ? TransactionList.of(storeOf(group)) : Optional.empty();
  }

  private CaptureStore storeOf(Group extract) {
    return new CaptureStore(services.journal(), requireNonNull(extract.capture()));
  }

  private static String described(TransactionList.Open open) {
    return "XID %s of %s (since %s, %s, %s)"
        .formatted(
            open.xid(),
            open.user(),
            open.start(),
            Instant.ofEpochMilli(open.startMillis()),
            Words.count(open.changes(), "change"));
  }

  Reply toEach(Groups wanted, Function<Group, String> request) {
    Results results = new Results();
    for (Group group : services.catalog().read().select(wanted)) {
      results.attempt(group, "told", () -> results.say(group + " " + request.apply(group) + "."));
    }
    return results.reply();
  }
}

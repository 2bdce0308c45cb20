package io.strait.node.api.commands;

import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.names.Groups;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.ProcessCommand;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.process.StoredHalts;
import io.strait.node.support.fault.Words;
import java.util.Objects;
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

  Reply toEach(Groups wanted, Function<Group, String> request) {
    Results results = new Results();
    for (Group group : services.catalog().read().select(wanted)) {
      results.attempt(group, "told", () -> results.say(group + " " + request.apply(group) + "."));
    }
    return results.reply();
  }
}

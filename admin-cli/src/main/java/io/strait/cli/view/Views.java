package io.strait.cli.view;

import static java.util.stream.Collectors.joining;

import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.config.command.ClusterCommands;
import io.strait.config.command.Command;
import io.strait.config.command.WatchCommands;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replies as text for people. */
final class Views {
  private Views() {}

  static String of(Reply reply, @Nullable Command command) {
    if (reply instanceof Reply.Messages messages) {
      return String.join("\n", messages.messages());
    } else if (reply instanceof Reply.Worded worded) {
      return worded.asText();
    } else if (reply instanceof Reply.Text text) {
      return text.text();
    } else if (reply instanceof Reply.ParamFiles files) {
      return files.files().stream().map(Reply.ParamFile::text).collect(joining("\n"));
    } else if (reply instanceof Reply.Processes processes) {
      return ProcessViews.of(processes.processes(), command);
    } else if (reply instanceof Reply.Nodes nodes) {
      return (command instanceof ClusterCommands.InfoManager ? manager(nodes.nodes()) : "")
          + nodes(nodes.nodes());
    } else if (reply instanceof Reply.Trails trails) {
      return trails(trails.trails());
    } else if (reply instanceof Reply.Connections connections) {
      return connections(connections.connections());
    } else if (reply instanceof Reply.NewToken added) {
      return "Token %s added, with the role %s. Keep it now, since it is not shown again:\n%s"
          .formatted(added.name(), added.role().word(), added.token());
    } else if (reply instanceof Reply.Tokens tokens) {
      return tokens(tokens.tokens());
    } else if (reply instanceof Reply.Audit audit) {
      return audit(audit.entries());
    } else if (reply instanceof Reply.Statistics statistics
        && command instanceof WatchCommands.Stats asked) {
      return StatsView.of(statistics.stats(), asked);
    }

    return Json.write(reply);
  }

  private static String manager(List<Reply.NodeInfo> nodes) {
    return nodes.stream()
        .filter(Reply.NodeInfo::coordinator)
        .findFirst()
        .map(node -> "Manager is running (the coordinator, on " + node.address() + ").\n\n")
        .orElse("Manager is moving to another node.\n\n");
  }

  private static String nodes(List<Reply.NodeInfo> nodes) {
    var table = new Table("Node", "Status", "Role", "Version", "Groups");
    for (Reply.NodeInfo node : nodes) {
      table.row(
          node.address(),
          node.status(),
          node.coordinator() ? "coordinator" : "member",
          node.version(),
          list(node.processes()));
    }
    return table.toString();
  }

  private static String trails(List<Reply.TrailInfo> trails) {
    var table =
        new Table("Trail", "Writer", ">First", ">Last", ">Size", "Readers", "Purge waits for");
    var remote = new StringBuilder();
    for (Reply.TrailInfo trail : trails) {
      if (trail.remoteHost() != null) {
        remote.append(
            "Remote trail %s is written by %s to %s. INFO TRAIL there shows its size and readers.\n"
                .formatted(trail.name(), trail.writer(), trail.remoteHost()));
        continue;
      }
      boolean empty = trail.lastEvent() == 0;
      table.row(
          trail.name(),
          trail.writer(),
          empty ? null : Long.toString(trail.firstEvent()),
          empty ? null : Long.toString(trail.lastEvent()),
          Amounts.bytes(trail.bytes()),
          list(trail.readers().stream().map(each -> each.name() + " at " + each.event()).toList()),
          trail.heldBy());
    }
    return trails.isEmpty()
        ? "No trails."
        : (trails.stream().allMatch(trail -> trail.remoteHost() != null) ? "" : table.toString())
            + remote;
  }

  private static String connections(List<Reply.ConnectionInfo> connections) {
    var table = new Table("Connection", "User", "URL");
    connections.forEach(each -> table.row(each.name(), each.user(), each.url()));
    return connections.isEmpty() ? "No connections." : table.toString();
  }

  private static String tokens(List<Reply.TokenInfo> tokens) {
    var table = new Table("Token", "Role", "Added", "By");
    tokens.forEach(
        each -> table.row(each.name(), each.role().word(), each.added(), each.addedBy()));
    return tokens.isEmpty() ? "No tokens." : table.toString();
  }

  /** A command and its outcome share a column, or one long command would widen every row. */
  private static String audit(List<Reply.AuditEntry> entries) {
    var table = new Table("Time", "Who", "From", "What");
    entries.forEach(
        each ->
            table.row(each.at(), each.who(), each.from(), each.what() + " -- " + each.outcome()));
    return entries.isEmpty() ? "The audit log is empty." : table.toString();
  }

  private static @Nullable String list(List<String> items) {
    return items.isEmpty() ? null : String.join(", ", items);
  }
}

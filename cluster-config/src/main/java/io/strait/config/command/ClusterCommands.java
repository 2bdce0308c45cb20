package io.strait.config.command;

import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.List;

/** The commands about nodes and trails. */
public final class ClusterCommands {
  public record InfoCluster() implements Command.Reads {}

  public record InfoTrail(NamePattern trails) implements Command.Reads {}

  /** {@code DRAIN NODE address}, or {@code UNDRAIN NODE address} when not drained. */
  public record DrainNode(String address, boolean drained)
      implements Command.ForOperators, Command.Repeatable {}

  private ClusterCommands() {}

  static void define(CommandTable table) {
    for (String trail : List.of("TRAIL", "EXTTRAIL", "RMTTRAIL")) {
      table.add(
          "INFO " + trail,
          "[pattern]",
          "Shows the size and the readers of trails",
          ClusterCommands::infoTrail);
    }
    for (String cluster : List.of("CLUSTER", "MANAGER")) {
      table.add(
          "INFO " + cluster, "", "Shows the nodes, and what each runs", in -> new InfoCluster());
    }
    table.add("DRAIN NODE", "host:port", "Moves a node's processes away", in -> drain(in, true));
    table.add(
        "UNDRAIN NODE",
        "host:port",
        "Lets a drained node run processes again",
        in -> drain(in, false));

    table.refuse("the coordinator runs whenever a node does", "START MANAGER", "STOP MANAGER");
  }

  private static Command infoTrail(Cursor in) {
    NamePattern trails = in.hasMore() ? NameReader.trails(in) : NamePattern.ANY;
    in.accept("DETAIL");
    return new InfoTrail(trails);
  }

  private static Command drain(Cursor in, boolean drained) {
    int start = in.nextOffset();
    String address = Values.word(in, "a node's address");
    if (!address.matches("[\\w.:\\[\\]-]{1,255}:[0-9]{1,5}")) {
      throw in.error(start, "this is not a node's address; write host:port as INFO CLUSTER does");
    }
    return new DrainNode(address, drained);
  }
}

package io.strait.config.command;

import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.List;

/** The commands about nodes and trails. */
public final class ClusterCommands {
  public record InfoCluster() implements Command.Reads {}

  public record InfoManager() implements Command.Reads {}

  public record InfoAgent() implements Command.Reads {}

  public record Versions() implements Command.ForOperators, Command.Repeatable, Command.UsesLogin {}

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
    table.add("INFO CLUSTER", "", "Shows the nodes, and what each runs", in -> new InfoCluster());
    for (String verb : List.of("INFO", "START", "SEND")) {
      table.add(
          verb + " MANAGER",
          "",
          "Shows the coordinator, which runs whenever a node does",
          in -> {
            CommandTable.skipRest(in);
            return new InfoManager();
          });
    }
    table.accept("the coordinator runs whenever a node does", "STOP MANAGER", "KILL MANAGER");
    table.accept("a stored mgr.prm takes effect at once", "REFRESH MANAGER");
    for (String agent : List.of("JAGENT", "PMSRVR")) {
      for (String verb : List.of("INFO", "START")) {
        table.add(
            verb + " " + agent,
            "",
            "Shows where the API listens, which monitors ask",
            in -> new InfoAgent());
      }
      table.accept("every node serves the API for as long as it runs", "STOP " + agent);
    }
    table.add(
        "VERSIONS",
        "",
        "Shows the versions of the node, and of the database of DBLOGIN",
        in -> new Versions());

    table.add("DRAIN NODE", "host:port", "Moves a node's processes away", in -> drain(in, true));
    table.add(
        "UNDRAIN NODE",
        "host:port",
        "Lets a drained node run processes again",
        in -> drain(in, false));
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

package io.strait.config.command;

import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;

/** Reads the commands about nodes and trails. */
final class ClusterCommands {
  private ClusterCommands() {}

  static Command infoTrail(Cursor in) {
    NamePattern trails = in.hasMore() ? NameReader.trails(in) : NamePattern.ANY;
    in.accept("DETAIL");
    return new Command.InfoTrail(trails);
  }

  static Command drain(Cursor in, boolean drained) {
    int start = in.nextOffset();
    String address = Values.word(in, "a node's address");
    if (!address.matches("[\\w.:\\[\\]-]{1,255}:[0-9]{1,5}")) {
      throw in.error(start, "this is not a node's address; write host:port as INFO CLUSTER does");
    }
    return new Command.DrainNode(address, drained);
  }
}

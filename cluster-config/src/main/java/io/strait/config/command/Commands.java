package io.strait.config.command;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one table of commands, which the parser, HELP and completion read and the reference pages are
 * held to.
 */
public final class Commands {
  static final String GROUPS = "[EXTRACT|REPLICAT|ER] pattern";
  private static final CommandTable TABLE = new CommandTable();

  /** Other spellings of a command's first word. */
  private static final Map<String, String> VERBS =
      Map.of(
          "STATUS", "INFO", "QUIT", "EXIT", "?", "HELP", "SH", "SHELL", "H", "HISTORY", "O",
          "OBEY");

  /** Other spellings of its second. */
  private static final Map<String, String> SUBJECTS =
      Map.of(
          "EXT",
          "EXTRACT",
          "REP",
          "REPLICAT",
          "PARAM",
          "PARAMS",
          "CONNECTIONS",
          "CONNECTION",
          "TRAILS",
          "TRAIL",
          "TOKENS",
          "TOKEN",
          "DISCARDS",
          "DISCARD",
          "TABLE",
          "TABLES",
          "MGR",
          "MANAGER");

  static {
    ConnectionCommands.define(TABLE);
    LoginCommands.define(TABLE);
    FileCommands.define(TABLE);
    SetupCommands.define(TABLE);
    ProcessCommands.define(TABLE);
    PipelineCommands.define(TABLE);
    WatchCommands.define(TABLE);
    ReloadCommands.define(TABLE);
    VerifyCommands.define(TABLE);
    CutoverCommands.define(TABLE);
    TrailCommands.define(TABLE);
    DeliveryCommands.define(TABLE);
    MappingCommands.define(TABLE);
    PlanCommands.define(TABLE);
    ChangeJournalCommands.define(TABLE);
    ClusterCommands.define(TABLE);
    AccessCommands.define(TABLE);
    ClientCommands.define(TABLE);
    UpkeepCommands.define(TABLE);
  }

  private Commands() {}

  public static List<CommandForm> all() {
    return List.copyOf(TABLE.forms.values());
  }

  /** The table's spelling of a first word, given in upper case. */
  public static String verb(String word) {
    return VERBS.getOrDefault(word, word);
  }

  /** The table's spelling of a second word, given in upper case. */
  public static String subject(String word) {
    return SUBJECTS.getOrDefault(word, word);
  }

  /** What to do in place of each command that is not built. */
  public static Map<String, String> refused() {
    return Collections.unmodifiableMap(TABLE.refused);
  }

  public static @Nullable CommandForm find(String name) {
    return TABLE.forms.get(name);
  }

  public static List<String> verbs() {
    return TABLE.forms.keySet().stream().map(name -> name.split(" ", -1)[0]).distinct().toList();
  }

  /** The second words that go with a first. */
  public static List<String> subjects(String verb) {
    return TABLE.forms.keySet().stream()
        .filter(name -> name.startsWith(verb + " "))
        .map(name -> name.substring(verb.length() + 1))
        .toList();
  }
}

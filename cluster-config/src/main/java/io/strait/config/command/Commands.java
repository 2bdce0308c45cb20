package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one table of commands, which the parser, HELP and completion read and the reference page is
 * held to.
 */
public final class Commands {
  private static final String GROUPS = "[EXTRACT|REPLICAT|ER] pattern";
  private static final String POSITION = "BEGIN NOW|EXTSEQNO n";
  private static final Map<String, CommandForm> TABLE = new LinkedHashMap<>();

  /** Other spellings of a command's first word. */
  private static final Map<String, String> VERBS =
      Map.of("STATUS", "INFO", "QUIT", "EXIT", "?", "HELP");

  /** Other spellings of its second. */
  private static final Map<String, String> SUBJECTS =
      Map.of(
          "EXT", "EXTRACT",
          "REP", "REPLICAT",
          "PARAM", "PARAMS",
          "CONNECTIONS", "CONNECTION",
          "TRAILS", "TRAIL",
          "TOKENS", "TOKEN",
          "MGR", "MANAGER");

  /** GGSCI's commands that are not built, and what to do without each. */
  private static final Map<String, String> REFUSED = new LinkedHashMap<>();

  static {
    add(
        "ADD CONNECTION",
        "name, URL 'jdbc:...'|'https://...' [, USER user] [, PASSWORD password]",
        "Names a database, or the cluster at a RMTHOST",
        ConnectionCommands::add);
    add(
        "ALTER CONNECTION",
        "name [, URL 'jdbc:...'|'https://...'] [, USER user] [, PASSWORD password]",
        "Changes a connection",
        ConnectionCommands::alter);
    add(
        "DELETE CONNECTION",
        "name",
        "Forgets a connection",
        in -> new Command.DeleteConnection(NameReader.connection(in)));
    add(
        "INFO CONNECTION",
        "[pattern]",
        "Lists connections, without their passwords",
        ConnectionCommands::info);
    add(
        "TEST CONNECTION",
        "name",
        "Logs in to the database or the cluster",
        in -> new Command.TestConnection(NameReader.connection(in)));
    add(
        "DBLOGIN",
        "USERIDALIAS|SOURCEDB connection",
        "Chooses the database for the commands that follow",
        ConnectionCommands::login);
    add(
        "ADD TRANDATA",
        "schema.table [, ALLCOLS]",
        "Makes the database of DBLOGIN log whole rows of these tables",
        ConnectionCommands::trandata);

    add(
        "IMPORT PARAMS",
        "file-or-folder",
        "Checks parameter files, and stores them in the cluster",
        FileCommands::importParams);
    add(
        "EXPORT PARAMS",
        "[folder]",
        "Writes the stored parameter files to a folder, or to dirprm",
        FileCommands::exportParams);
    add(
        "EDIT PARAMS",
        "name",
        "Opens a stored parameter file, or a new one, in your editor",
        in -> new Command.EditParams(NameReader.paramFile(in)));
    add(
        "VIEW PARAMS",
        "name [, VERSION n]",
        "Prints a stored parameter file",
        FileCommands::viewParams);

    add(
        "ADD EXTRACT",
        "name, TRANLOG|EXTTRAILSOURCE trail [, " + POSITION + "]",
        "Adds an extract, which captures from now on, or a pump, which reads a trail",
        SetupCommands::addExtract);
    add(
        "ADD EXTTRAIL",
        "trail, EXTRACT name [, MEGABYTES n]",
        "Gives an extract a trail",
        in -> SetupCommands.addTrail(in, false));
    add(
        "ADD RMTTRAIL",
        "trail, EXTRACT name [, MEGABYTES n]",
        "Gives an extract a trail at its RMTHOST",
        in -> SetupCommands.addTrail(in, true));
    add(
        "ADD REPLICAT",
        "name, EXTTRAIL trail [, NODBCHECKPOINT] [, " + POSITION + "]",
        "Adds a replicat, which applies a trail",
        SetupCommands::addReplicat);
    add(
        "ALTER",
        "[EXTRACT|REPLICAT] name, " + POSITION,
        "Moves a replicat or a pump in its trail",
        SetupCommands::reposition);
    add(
        "DELETE",
        GROUPS + " [, FORCE]",
        "Deletes processes; with FORCE, even an extract whose source cannot be reached",
        ProcessCommands::delete);
    for (String trail : List.of("EXTTRAIL", "RMTTRAIL")) {
      add(
          "DELETE " + trail,
          "trail",
          "Deletes a trail",
          in -> new Command.DeleteTrail(NameReader.trail(in)));
    }

    add("START", GROUPS, "Starts processes", ProcessCommands::start);
    add("STOP", GROUPS, "Stops processes, once the batch in hand is done", ProcessCommands::stop);
    add(
        "WAIT",
        "name [, TIMEOUT seconds]",
        "Returns when all that the source has committed has passed the process",
        ProcessCommands::await);
    add("INFO", "ALL|" + GROUPS + " [, DETAIL]", "Shows processes", ProcessCommands::info);
    add("LAG", GROUPS, "Shows how far processes are behind the source", ProcessCommands::lag);
    add(
        "STATS",
        GROUPS + " [, TOTAL]",
        "Shows the changes counted for each table",
        ProcessCommands::stats);
    add(
        "VIEW REPORT",
        "name|MGR",
        "Prints the report of a process, or of the coordinator",
        ProcessCommands::report);
    for (String trail : List.of("TRAIL", "EXTTRAIL", "RMTTRAIL")) {
      add(
          "INFO " + trail,
          "[pattern]",
          "Shows the size and the readers of trails",
          ClusterCommands::infoTrail);
    }
    for (String cluster : List.of("CLUSTER", "MANAGER")) {
      add(
          "INFO " + cluster,
          "",
          "Shows the nodes, and what each runs",
          in -> new Command.InfoCluster());
    }
    add(
        "DRAIN NODE",
        "host:port",
        "Moves a node's processes away",
        in -> ClusterCommands.drain(in, true));
    add(
        "UNDRAIN NODE",
        "host:port",
        "Lets a drained node run processes again",
        in -> ClusterCommands.drain(in, false));

    add(
        "ADD TOKEN",
        "name, ROLE VIEWER|OPERATOR|ADMINISTRATOR|PUMP",
        "Makes a credential for a person, a program or another cluster, and shows it once",
        AccessCommands::addToken);
    add(
        "DELETE TOKEN",
        "name",
        "Revokes a token",
        in -> new Command.DeleteToken(NameReader.token(in)));
    add(
        "INFO TOKEN",
        "[pattern]",
        "Lists the names and roles of tokens",
        AccessCommands::infoToken);
    add(
        "VIEW AUDIT",
        "[LAST n]",
        "Shows who changed what, and who was refused",
        AccessCommands::viewAudit);

    add(
        "OBEY",
        "file",
        "Runs a file of commands; goes on after a failure, and fails at the end",
        in -> new Command.Obey(Values.fileName(in, "a file")));
    add(
        "HELP",
        "[command|parameter|PARAMETERS]",
        "Describes commands and parameters",
        FileCommands::help);
    add("EXIT", "", "Ends the shell or the script", in -> new Command.Exit());

    refuse("the coordinator runs whenever a node does", "START MANAGER", "STOP MANAGER");
    refuse("use STOP", "KILL");
    refuse("use INFO, LAG or STATS", "SEND");
    refuse("ADD EXTRACT and DELETE do this themselves", "REGISTER", "UNREGISTER");
    refuse(
        "use ADD CONNECTION",
        "ADD CREDENTIALSTORE",
        "ALTER CREDENTIALSTORE",
        "DELETE CREDENTIALSTORE",
        "INFO CREDENTIALSTORE",
        "ENCRYPT");
    refuse(
        "a replicat makes its own checkpoint table",
        "ADD CHECKPOINTTABLE",
        "DELETE CHECKPOINTTABLE",
        "INFO CHECKPOINTTABLE");
    refuse("use ADD TRANDATA schema.*", "ADD SCHEMATRANDATA");
    refuse("ask the database how the table is logged", "INFO TRANDATA", "INFO SCHEMATRANDATA");
    refuse(
        "change the table's logging in the database", "DELETE TRANDATA", "DELETE SCHEMATRANDATA");
    refuse("LAG needs no table", "ADD HEARTBEATTABLE");
    refuse("files are kept in the cluster", "CREATE SUBDIRS");
    refuse("run the program from your own shell", "SHELL", "SH");
  }

  private Commands() {}

  public static List<CommandForm> all() {
    return List.copyOf(TABLE.values());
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
    return Collections.unmodifiableMap(REFUSED);
  }

  public static @Nullable CommandForm find(String name) {
    return TABLE.get(name);
  }

  public static List<String> verbs() {
    return TABLE.keySet().stream().map(name -> name.split(" ", -1)[0]).distinct().toList();
  }

  /** The second words that go with a first. */
  public static List<String> subjects(String verb) {
    return TABLE.keySet().stream()
        .filter(name -> name.startsWith(verb + " "))
        .map(name -> name.substring(verb.length() + 1))
        .toList();
  }

  private static void add(
      String name, String arguments, String summary, Function<Cursor, Command> reader) {
    TABLE.put(name, new CommandForm(name, arguments, summary, reader));
  }

  private static void refuse(String remedy, String... names) {
    for (String name : names) {
      REFUSED.put(name, remedy);
    }
  }
}

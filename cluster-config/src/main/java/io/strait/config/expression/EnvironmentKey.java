package io.strait.config.expression;

import io.strait.config.InputException;
import io.strait.config.syntax.Spelling;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What {@code @GETENV} can be asked for. Each is spelt as a group and, after a blank, a key. */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
public enum EnvironmentKey {
  OPERATION("GGHEADER OPTYPE", "LASTERR OPTYPE"),
  IMAGE("GGHEADER BEFOREAFTERINDICATOR"),
  TABLE("GGHEADER TABLENAME", "GGHEADER OBJECTNAME"),
  RECORD_LENGTH("GGHEADER RECORDLENGTH"),
  COMMIT_TIME(
      "GGHEADER COMMITTIMESTAMP",
      "TRANSACTION TIMESTAMP",
      "ORATRANSACTION TIMESTAMP",
      "RECORD TIMESTAMP",
      "RECORD TIMESTAMP_PRECISE"),
  CSN("TRANSACTION CSN", "TRANSACTION SCN", "ORATRANSACTION SCN", "GGHEADER LOGPOSITION"),
  TRANSACTION_ID(
      "TRANSACTION XID",
      "TRANSACTION TRANSACTIONID",
      "ORATRANSACTION XID",
      "ORATRANSACTION TRANSACTIONID"),
  SEQUENCE("RECORD RSN", "TRANSACTION RSN", "GGHEADER LOGRBA"),
  EVENT("RECORD FILESEQNO"),
  PLACE_IN_EVENT("RECORD FILERBA"),
  ERROR_NUMBER("LASTERR DBERRNUM"),
  ERROR_MESSAGE("LASTERR DBERRMSG"),
  ERROR_TYPE("LASTERR ERRTYPE"),
  LAG_MILLISECONDS("LAG MSEC"),
  LAG_SECONDS("LAG SEC"),
  LAG_MINUTES("LAG MIN"),
  JULIAN_NOW("JULIANTIMESTAMP", "JULIANTIMESTAMP_PRECISE"),
  PROCESS("GGENVIRONMENT GROUPNAME"),
  PROCESS_TYPE("GGENVIRONMENT GROUPTYPE"),
  HOST("GGENVIRONMENT HOSTNAME"),
  OS_USER("GGENVIRONMENT OSUSERNAME"),
  OS_PROCESS("GGENVIRONMENT PROCESSID");

  /** GoldenGate's groups that Strait refuses, and what to do instead. */
  public static final Map<String, String> REFUSED =
      Map.of(
          "OSVARIABLE",
          "a node's environment holds secrets; write the value as a literal",
          "STATS",
          "counts differ when records are read again; use the STATS command",
          "DELTASTATS",
          "counts differ when records are read again; use the STATS command",
          "RECSOUTPUT",
          "counts differ when records are read again; use the STATS command",
          "DBENVIRONMENT",
          Advice.LITERAL,
          "GGFILEHEADER",
          "a trail has no files; pass the value on with TOKENS",
          "TLFKEY",
          "it belongs to NonStop's BASE24; remove it");

  /** Keys of the other groups for which Strait has no value, and what to do instead. */
  public static final Map<String, String> REFUSED_KEYS =
      Map.ofEntries(
          Map.entry("RECORD ROWID", "a trail has no row addresses; use the table's key"),
          Map.entry("TRANSACTION NAME", Advice.NO_NAME),
          Map.entry("ORATRANSACTION NAME", Advice.NO_NAME),
          Map.entry("TRANSACTION USERID", Advice.NO_USER),
          Map.entry("TRANSACTION USERNAME", Advice.NO_USER),
          Map.entry("ORATRANSACTION USERID", Advice.NO_USER),
          Map.entry("ORATRANSACTION USERNAME", Advice.NO_USER),
          Map.entry("TRANSACTION REDOTHREAD", "an extract reads one redo thread; write its number"),
          Map.entry("GGENVIRONMENT DOMAINNAME", Advice.LITERAL),
          Map.entry("GGENVIRONMENT GROUPDESCRIPTION", Advice.LITERAL),
          Map.entry("LASTERR OSERRNUM", "a row's error is always the database's; use DBERRNUM"));

  private static final class Advice {
    static final String LITERAL =
        "it is the same for every row of a process; write the value as a literal";
    static final String NO_NAME = "a trail has no names of transactions; use XID";
    static final String NO_USER =
        "a trail does not say who made a change; keep the user in a column of the source table, and map that";
  }

  private final List<String> spellings;

  EnvironmentKey(String... spellings) {
    this.spellings = List.of(spellings);
  }

  public List<String> spellings() {
    return spellings;
  }

  /** By the arguments of {@code @GETENV}, in any letter case. */
  static EnvironmentKey of(List<String> arguments) {
    List<String> words = arguments.stream().map(a -> a.strip().toUpperCase(Locale.ROOT)).toList();
    String spelling = String.join(" ", words);
    if (REFUSED_KEYS.containsKey(spelling)) {
      throw new InputException(
          "@GETENV does not give " + spelling + ": " + REFUSED_KEYS.get(spelling));
    }
    return Arrays.stream(values())
        .filter(key -> key.spellings.contains(spelling))
        .findFirst()
        .orElseThrow(
            () -> new InputException(whyUnknown(words.get(0), words.get(words.size() - 1))));
  }

  /** A group that has keys here, in upper case. */
  static String group(String typed) {
    String group = typed.strip().toUpperCase(Locale.ROOT);
    if (REFUSED.containsKey(group)) {
      throw new InputException("@GETENV does not give " + group + ": " + REFUSED.get(group));
    }
    List<String> groups = all().stream().map(s -> s.split(" ", 2)[0]).distinct().toList();
    if (!groups.contains(group)) {
      throw new InputException(
          "@GETENV has no such group; "
              + Spelling.suggest(group, groups, "use " + Spelling.alternatives(groups)));
    }
    return group;
  }

  private static String whyUnknown(String group, String key) {
    List<String> keys =
        all().stream()
            .filter(spelling -> spelling.startsWith(group + " "))
            .map(spelling -> spelling.substring(group.length() + 1))
            .toList();
    return keys.isEmpty()
        ? group + " takes no key; remove it"
        : "@GETENV needs one of the keys of "
            + group
            + "; "
            + Spelling.suggest(key, keys, "use " + Spelling.alternatives(keys));
  }

  private static List<String> all() {
    return Arrays.stream(values()).flatMap(key -> key.spellings.stream()).toList();
  }
}

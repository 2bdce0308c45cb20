package io.strait.config.params;

import static io.strait.config.params.FileKind.EXTRACT;
import static io.strait.config.params.FileKind.MANAGER;
import static io.strait.config.params.FileKind.REPLICAT;

import io.strait.config.names.TablePatterns;
import io.strait.config.params.Parameter.Reader;
import io.strait.config.params.Parameter.Support;
import io.strait.config.rules.Truncates;
import io.strait.config.syntax.Values;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one table of parameters, which the parser, {@code check} and HELP read and the reference page
 * is held to. A keyword that is not here is an error, so nothing is ignored by accident.
 */
public final class Parameters {
  private static final Set<FileKind> ANY_FILE = Set.of(FileKind.values());
  private static final Set<FileKind> PROCESSES = Set.of(EXTRACT, REPLICAT);
  private static final String REMOVE = "; remove it if you can do without it";
  private static final Map<String, Parameter> TABLE = new LinkedHashMap<>();

  static {
    processes();
    manager();
    withoutEffect();
    refused();
  }

  private Parameters() {}

  public static List<Parameter> all() {
    return List.copyOf(TABLE.values());
  }

  /** The keyword is in upper case. */
  public static @Nullable Parameter find(String keyword) {
    return TABLE.get(keyword);
  }

  static Set<String> names() {
    return TABLE.keySet();
  }

  private static void processes() {
    Set<FileKind> extract = Set.of(EXTRACT);
    Set<FileKind> replicat = Set.of(REPLICAT);
    built(
        "EXTRACT",
        extract,
        "name",
        "Names the extract or pump that the file is for",
        (draft, in, start) -> draft.header(EXTRACT, in, start));
    built(
        "REPLICAT",
        replicat,
        "name",
        "Names the replicat that the file is for",
        (draft, in, start) -> draft.header(REPLICAT, in, start));
    built(
        "USERIDALIAS",
        PROCESSES,
        "connection [DOMAIN domain]",
        "The database to use",
        (draft, in, start) -> draft.login("USERIDALIAS", in, start));
    built(
        "USERID",
        PROCESSES,
        "user[@connection], PASSWORD password",
        "The login",
        (draft, in, start) -> draft.login("USERID", in, start));
    built(
        "SOURCEDB",
        extract,
        "connection",
        "The database to capture",
        (draft, in, start) -> draft.login("SOURCEDB", in, start));
    built(
        "TARGETDB",
        replicat,
        "connection",
        "The database to write",
        (draft, in, start) -> draft.login("TARGETDB", in, start));
    built(
        "EXTTRAIL",
        extract,
        "trail",
        "A trail that the TABLE statements below feed",
        (draft, in, start) -> draft.extract.trail(in, start, false));
    built(
        "RMTHOST",
        extract,
        "host, MGRPORT port",
        "The node that stores the RMTTRAILs below",
        (draft, in, start) -> draft.extract.remoteHost(in));
    built(
        "RMTTRAIL",
        extract,
        "trail",
        "As EXTTRAIL, at the RMTHOST above",
        (draft, in, start) -> draft.extract.trail(in, start, true));
    for (String name : List.of("PASSTHRU", "NOPASSTHRU")) {
      built(
          name,
          extract,
          "",
          "With either, a pump passes rows on unchanged and needs no database",
          (draft, in, start) -> {});
    }
    built(
        "TABLE",
        extract,
        "schema.table;",
        "Tables to capture or pass on",
        (draft, in, start) -> draft.extract.table(in, start, draft.truncates));
    built(
        "TABLEEXCLUDE",
        extract,
        "schema.table",
        "Tables that no TABLE statement takes",
        (draft, in, start) -> draft.excluded.add(TablePatterns.read(in)));
    built(
        "MAP",
        replicat,
        "schema.table, TARGET schema.table;",
        "Tables to apply, and where",
        (draft, in, start) -> draft.replicat.map(in, draft.truncates));
    built(
        "MAPEXCLUDE",
        replicat,
        "schema.table",
        "Source tables that no MAP takes",
        (draft, in, start) -> draft.excluded.add(TablePatterns.read(in)));
    built(
        "GETTRUNCATES",
        PROCESSES,
        "",
        "Follows truncates for the TABLE or MAP statements below",
        (draft, in, start) -> draft.truncates = Truncates.GET);
    built(
        "IGNORETRUNCATES",
        PROCESSES,
        "",
        "Skips truncates for the TABLE or MAP statements below",
        (draft, in, start) -> draft.truncates = Truncates.IGNORE);
  }

  private static void manager() {
    Set<FileKind> manager = Set.of(MANAGER);
    built(
        "AUTOSTART",
        manager,
        "[EXTRACT|REPLICAT|ER] pattern",
        "Starts these processes when the cluster starts",
        (draft, in, start) -> draft.manager.autoStart(in));
    built(
        "AUTORESTART",
        manager,
        "[EXTRACT|REPLICAT|ER] pattern [, RETRIES n] [, WAITMINUTES|WAITSECONDS n]"
            + " [, RESETMINUTES|RESETSECONDS n]",
        "Starts these processes again after an abend",
        (draft, in, start) -> draft.manager.autoRestart(in));
    built(
        "PURGEOLDEXTRACTS",
        manager,
        "trail-pattern [, USECHECKPOINTS] [, MINKEEPMINUTES|MINKEEPHOURS|MINKEEPDAYS|MINKEEPFILES n]",
        "How much of these trails to keep after every reader has passed it",
        (draft, in, start) -> draft.manager.purge(in));
    for (ChronoUnit unit : List.of(ChronoUnit.SECONDS, ChronoUnit.MINUTES, ChronoUnit.HOURS)) {
      built(
          "LAGINFO" + unit.name(),
          manager,
          "n",
          "Lag above this is noted in the report",
          (draft, in, start) -> draft.manager.lagInfo = Values.duration(in, unit, 0));
      built(
          "LAGCRITICAL" + unit.name(),
          manager,
          "n",
          "Lag above this raises an alarm",
          (draft, in, start) -> draft.manager.lagCritical = Values.duration(in, unit, 0));
      built(
          "LAGREPORT" + unit.name(),
          manager,
          "n",
          "How often lag above LAGINFO is noted",
          (draft, in, start) -> draft.manager.lagReportEvery = Values.duration(in, unit, 1));
    }
  }

  /** A name that ends in + takes arguments. */
  private static void withoutEffect() {
    noEffect(
        "trails describe their own tables",
        "ASSUMETARGETDEFS+ DYNAMICRESOLUTION NODYNAMICRESOLUTION WILDCARDRESOLVE+ NUMFILES+"
            + " ALLOCFILES+");
    noEffect(
        "a node takes its ports as options", "PORT+ DYNAMICPORTLIST+ DYNAMICPORTREASSIGNDELAY+");
    noEffect(
        "memory, batching and timing are automatic",
        "CACHEMGR+ BR+ BATCHSQL+ GROUPTRANSOPS+ MAXSQLSTATEMENTS+ CHECKPOINTSECS+ FLUSHSECS+"
            + " FLUSHCSECS+ EOFDELAY+ EOFDELAYCSECS+ CHECKMINUTES+ BOOTDELAYMINUTES+"
            + " STARTUPVALIDATIONDELAY+ STARTUPVALIDATIONDELAYCSECS+");
    noEffect(
        "reports and statistics are kept in the cluster",
        "REPORT+ REPORTCOUNT+ REPORTROLLOVER+ STATOPTIONS+ WARNLONGTRANS+ WARNRATE+ DOWNCRITICAL"
            + " DOWNREPORTMINUTES+ DOWNREPORTHOURS+ UPREPORTMINUTES+ UPREPORTHOURS+");
    noEffect("no row is discarded", "DISCARDFILE+ NODISCARDFILE DISCARDROLLOVER+ MAXDISCARDRECS+");
    noEffect("a connection holds all of a database's settings", "SETENV+ GETENV+");
    noEffect(
        "it is the default",
        "GETINSERTS GETUPDATES GETDELETES NOHANDLECOLLISIONS NOINSERTALLRECORDS"
            + " NOINSERTMISSINGUPDATES NOOVERRIDEDUPS NOINSERTUPDATES NOINSERTDELETES"
            + " NOUPDATEDELETES NOENCRYPTTRAIL");
  }

  private static void refused() {
    refuse(
        "it changes which rows are replicated" + REMOVE,
        "IGNOREINSERTS IGNOREUPDATES IGNOREDELETES GETREPLICATES IGNOREREPLICATES GETAPPLOPS"
            + " IGNOREAPPLOPS TRANLOGOPTIONS SOURCECATALOG SCHEMAEXCLUDE CATALOGEXCLUDE"
            + " EXCLUDEWILDCARDOBJECTSONLY SEQUENCE BEGIN END");
    refuse(
        "it changes what rows hold" + REMOVE,
        "COLMATCH GETUPDATEBEFORES IGNOREUPDATEBEFORES COMPRESSUPDATES NOCOMPRESSUPDATES"
            + " COMPRESSDELETES NOCOMPRESSDELETES LOGALLSUPCOLS UPDATERECORDFORMAT FETCHOPTIONS"
            + " SOURCEDEFS TARGETDEFS CHARSET SOURCECHARSET SOURCETIMEZONE REPLACEBADCHAR"
            + " REPLACEBADNUM TRIMSPACES TRIMVARSPACES");
    refuse(
        "it changes how rows are applied" + REMOVE,
        "HANDLECOLLISIONS INSERTMISSINGUPDATES INSERTALLRECORDS OVERRIDEDUPS INSERTUPDATES"
            + " INSERTDELETES UPDATEDELETES UPDATEINSERTS APPLYNOOPUPDATES ALLOWNOOPUPDATES"
            + " ALLOWDUPTARGETMAP REPERROR MAXTRANSOPS DEFERAPPLYINTERVAL DBOPTIONS SQLEXEC");
    refuse(
        "schema changes are not replicated; remove it, and make them at both ends",
        "DDL DDLOPTIONS DDLERROR DDLSUBST");
    refuse(
        "it is an option of TABLE or MAP that changes rows" + REMOVE,
        "COLMAP FILTER WHERE KEYCOLS COLS COLSEXCEPT");
    refuse(
        "it belongs to a one-off task; load tables with strait replicate",
        "SOURCEISTABLE SPECIALRUN RMTTASK RMTFILE EXTFILE DEFSFILE");
    refuse("it brings in other text; write that text in its place", "MACRO MACROCHAR INCLUDE OBEY");
    refuse("trails would be stored unencrypted" + REMOVE, "ENCRYPTTRAIL DECRYPTTRAIL");
    refuse(
        "access is by the cluster's secret, not by address; remove it, and use a firewall",
        "ACCESSRULE");
  }

  private static void built(
      String name, Set<FileKind> files, String arguments, String summary, Reader reader) {
    add(new Parameter(name, Support.BUILT, files, arguments, summary, reader));
  }

  private static void noEffect(String reason, String names) {
    for (String entry : names.split(" ", -1)) {
      String name = entry.replace("+", "");
      Reader reader =
          (draft, in, start) -> {
            draft.notes.noEffect(start, name, reason);
            if (entry.endsWith("+")) {
              UnusedArguments.skip(in);
            }
          };
      add(new Parameter(name, Support.NO_EFFECT, ANY_FILE, "", reason, reader));
    }
  }

  private static void refuse(String reasonAndRemedy, String names) {
    for (String name : names.split(" ", -1)) {
      Reader reader =
          (draft, in, start) -> {
            throw in.error(start, name + " is not supported: " + reasonAndRemedy);
          };
      add(new Parameter(name, Support.REFUSED, ANY_FILE, "", reasonAndRemedy, reader));
    }
  }

  private static void add(Parameter parameter) {
    if (TABLE.put(parameter.name(), parameter) != null) {
      throw new IllegalStateException(parameter.name() + " is in the table twice");
    }
  }
}

package io.strait.config.params;

import static io.strait.config.params.FileKind.ANY;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.List;
import java.util.Map;

/** GoldenGate's parameters that have no effect here, and those that are refused. */
final class UnbuiltParameters {
  private static final String REMOVE = "; remove it if you can do without it";

  private UnbuiltParameters() {}

  static void define(Parameters table) {
    rows(table);
    running(table);
    refused(table);
  }

  private static void rows(Parameters table) {
    String described = "trails describe their own tables";
    table.noEffect(
        ANY,
        described,
        "ASSUMETARGETDEFS+ DYNAMICRESOLUTION NODYNAMICRESOLUTION WILDCARDRESOLVE+ NUMFILES+"
            + " ALLOCFILES+ NOEXTATTR USE_TRAILDEFS NO_USE_TRAILDEFS UPDATECS+");
    for (String name : List.of("SOURCEDEFS", "TARGETDEFS")) {
      table.noEffect(
          name,
          ANY,
          described,
          (draft, in, start) -> {
            draft.lookFor(
                Values.path(in, "a file"),
                start,
                "the definitions file is not at hand; the process runs without it");
            in.accept("OVERRIDE");
          });
    }
    table.noEffect(
        ANY,
        "a pump needs no database, and changes only what its TABLE options name",
        "PASSTHRU NOPASSTHRU PASSTHRUMESSAGES NOPASSTHRUMESSAGES");
    table.noEffect(
        ANY,
        "it is how rows are treated anyway",
        "GETUPDATEAFTERS FILTERDUPTRANSACTIONS"
            + " MAPINVISIBLECOLUMNS APPLYNOOPUPDATES ALLOWNOOPUPDATES NOLOGALLSUPCOLS BINARYCHARS"
            + " VARWIDTHNCHAR NOVARWIDTHNCHAR");
    table.noEffect(
        ANY, "an update that changes nothing is harmless", "NOAPPLYNOOPUPDATES NOALLOWNOOPUPDATES");
    table.noEffect(ANY, "a transaction is never split", "MAXTRANSOPS+ SPLIT_TRANS_RECS+");
    String unicode = "files are UTF-8, trails hold Unicode, and commit times carry their zone";
    String asDeclared =
        "text is read in the character set that its column has; correct that on the source, or remove this";
    table.noEffect(
        "SOURCECHARSET",
        ANY,
        unicode,
        refusing(Map.of("PASSTHRU", asDeclared, "OVERRIDE", asDeclared)));
    table.noEffect(
        ANY,
        unicode,
        "CHARSET+ SESSIONCHARSET+ TRAILCHARSET+ TRAILCHARSETASCII"
            + " TRAILCHARSETUNICODE SOURCETIMEZONE+ TRAILBYTEORDER+");
    table.noEffect(
        ANY,
        "a value that the target cannot take is an error, unless CONVERT replaces it",
        "REPLACEBADCHAR+ REPLACEBADNUM+");

    table.noEffect(
        ANY,
        "no discard is dropped; a process stops when it has 256 MiB of them",
        "MAXDISCARDRECS+");
    table.noEffect(
        "PROCEDURE",
        FileKind.PROCESSES,
        "it concerns the packages of an Oracle source",
        (draft, in, start) -> {
          if (in.hasMore() && in.peekKeyword().equals("INCLUDE")) {
            throw in.error(
                start,
                "PROCEDURE INCLUDE is not supported: the rows that a procedure changes in captured tables are replicated, and its calls are not"
                    + REMOVE);
          }
          skipLine(in);
        });
    String checkpointed = "the checkpoint is always in the target's transaction";
    table.noEffect(
        ANY,
        checkpointed,
        "CHECKPOINTTABLE+ RECOVERYOPTIONS+ RESTARTCOLLISIONS NORESTARTCOLLISIONS NOTRACETABLE");
    table.noEffect(
        "TRACETABLE",
        ANY,
        checkpointed,
        (draft, in, start) -> {
          if (draft.identity.uses("EXTRACT")) {
            throw in.error(
                start,
                "TRACETABLE is not supported in an extract: to leave out what replicats wrote, put IGNOREREPLICATES in its place");
          }
          UnusedArguments.skip(in);
        });
  }

  private static void running(Parameters table) {
    String automatic = "memory, batching and timing are automatic";
    table.noEffect(
        "THREADOPTIONS",
        ANY,
        automatic,
        refusing(
            Map.of(
                "PROCESSTHREADS", "an extract takes the changes of every redo thread" + REMOVE)));
    table.noEffect(
        ANY,
        automatic,
        "CACHEMGR+ BR+ BATCHSQL+ NOBATCHSQL MAXSQLSTATEMENTS+ CHECKPOINTSECS+ FLUSHSECS+"
            + " FLUSHCSECS+ EOFDELAY+ EOFDELAYCSECS+ CHECKMINUTES+ BOOTDELAYMINUTES+"
            + " STARTUPVALIDATIONDELAY+ STARTUPVALIDATIONDELAYCSECS+ TRANSMEMORY+"
            + " LOBMEMORY+ FUNCTIONSTACKSIZE+ MAXFETCHSTATEMENTS+ MAP_PARALLELISM+"
            + " APPLY_PARALLELISM+ MIN_APPLY_PARALLELISM+ MAX_APPLY_PARALLELISM+"
            + " COMMIT_SERIALIZATION+ LOOK_AHEAD_TRANSACTIONS+ CHUNK_SIZE+ COORDSTATINTERVAL+"
            + " COORDTIMER+ BULKLOAD+ INSERTAPPEND NOINSERTAPPEND DYNSQL NODYNSQL ROLLOVER+"
            + " TRANSACTIONTIMEOUT+ TCPSOURCETIMER NOTCPSOURCETIMER MAXGROUPS+ USETHREADS"
            + " NOUSETHREADS USEDEDICATEDCOORDINATIONTHREAD FETCHUSERIDALIAS+");
    table.noEffect(
        ANY,
        "reports and statistics are kept in the cluster",
        "REPORTCOUNT+ STATOPTIONS+ WARNLONGTRANS+ WARNRATE+ DOWNCRITICAL"
            + " DOWNREPORTMINUTES+ DOWNREPORTHOURS+ UPREPORTMINUTES+ UPREPORTHOURS+ SYSLOG+"
            + " TRACE+ TRACE2+ TLTRACE+ LIST NOLIST CMDTRACE+ SHOWSYNTAX+ GETENV+");
    table.noEffect(
        FileKind.MANAGER.only(),
        "a node takes its addresses as options",
        "PORT+ DYNAMICPORTLIST+ DYNAMICPORTREASSIGNDELAY+");
    table.noEffect(
        FileKind.MANAGER.only(),
        "there is no such history to purge",
        "PURGEDDLHISTORY+ PURGEDDLHISTORYALT+ PURGEMARKERHISTORY+ PURGEOLDHISTORY+");
    table.noEffect(
        "PURGEOLDTASKS",
        FileKind.MANAGER.only(),
        "a task stays until it is deleted",
        (draft, in, start) -> skipLine(in));
    table.noEffect(
        "ACCESSRULE",
        FileKind.MANAGER.only(),
        "every request needs the cluster's secret or a token, from any address; to limit"
            + " addresses too, use a firewall",
        (draft, in, start) -> skipLine(in));
    table.noEffect(
        FileKind.GLOBALS.only(),
        "there is no installation to set up",
        "GGSCHEMA+ MGRSERVNAME+ ENABLEMONITORING+ ALLOWOUTPUTDIR+ DDLTABLE+ MARKERTABLE+"
            + " CREDENTIALSTORELOCATION+ WALLETLOCATION+ MASTERKEYNAME+ OUTPUTFILEUMASK+ USEIPV4"
            + " USEIPV6 TRAIL_SEQLEN_6D TRAIL_SEQLEN_9D XAGENABLE ENABLECATALOGNAMES CRYPTOENGINE+");
    table.noEffect(
        ANY,
        "every pump sends a heartbeat, with no table",
        "HEARTBEATTABLE+ HEARTBEAT_TABLE+ ENABLE_HEARTBEAT_TABLE DISABLE_HEARTBEAT_TABLE");
    table.noEffect(
        "COMMAND",
        FileKind.JAGENT.only(),
        "it is never run; every node serves the API",
        (draft, in, start) -> skipLine(in));
  }

  private static Parameter.Reader refusing(Map<String, String> words) {
    return (draft, in, start) -> UnusedArguments.skip(in, words);
  }

  /** For arguments among which are words such as REPLICAT, or another program's options. */
  private static void skipLine(Cursor in) {
    while (in.hasMore()) {
      in.take(c -> !Characters.isSpace(c));
    }
  }

  private static void refused(Parameters table) {
    table.refuse(
        "it changes which rows are replicated" + REMOVE,
        "CATALOGEXCLUDE EXCLUDEWILDCARDOBJECTSONLY IGNOREUPDATEAFTERS PARTITION PARTITIONEXCLUDE"
            + " NOFILTERDUPTRANSACTIONS EXCLUDEHIDDENCOLUMNS NOMAPINVISIBLECOLUMNS");
    table.refuse("position the process with ADD or ALTER, and remove it", "BEGIN");
    table.refuse(
        "it changes what rows hold; do that with COLMAP",
        "CHARMAP NOBINARYCHARS USEDATEPREFIX"
            + " USETIMEPREFIX USETIMESTAMPPREFIX PRESERVETARGETTIMEZONE");
    table.refuse("it changes how rows are applied" + REMOVE, "SQLDUPERR");

    table.refuse(
        "a schema change travels as a description, not as SQL to edit" + REMOVE, "DDLSUBST");
    table.refuse(
        "a trail has one format; write files with a replicat and a .props file",
        "FORMATASCII FORMATSQL FORMATXML OUTPUTFORMAT NOHEADERS GENLOADFILES");
    table.refuse("the process would run; remove it, and use strait check", "CHECKPARAMS");
    table.refuse("no other program is loaded" + REMOVE, "VAM DSOPTIONS");
    table.refuse(
        "it is an option; put it before the ; of its TABLE or MAP",
        "COLMAP FILTER WHERE COLS COLSEXCEPT TOKENS");
  }
}

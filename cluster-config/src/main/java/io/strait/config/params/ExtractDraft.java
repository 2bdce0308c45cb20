package io.strait.config.params;

import io.strait.config.InputException;
import io.strait.config.rules.DdlRules;
import io.strait.config.rules.Origins;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What holds for a whole extract. */
final class ExtractDraft {
  private static final OptionTable LOG_OPTIONS =
      OptionTable.of("EXCLUDETAG EXCLUDEUSER EXCLUDEUSERID EXCLUDETRANS FILTERTABLE")
          .unused(
              "the log is read from the database's server, over the connection",
              "ALTLOGDEST+ ALTARCHIVELOGDEST* ALTARCHIVEDLOGFORMAT* ALTONLINELOGS*"
                  + " COMPLETEARCHIVEDLOGONLY NOCOMPLETEARCHIVEDLOGONLY COMPLETEARCHIVEDLOGTIMEOUT+"
                  + " ASMUSER+ ASMUSERALIAS* ASMPASSWORD*"
                  + " DBLOGREADER PATHMAP* RAWDEVICEOFFSET+"
                  + " USENATIVEOBJSUPPORT NOUSENATIVEOBJSUPPORT CONVERTUCS2CLOBS FETCHPARTIALLOB"
                  + " FETCHPARTIALXML FETCHPARTIALJSON FETCHLOBIFERROR FETCHINLINESFLOB"
                  + " INCLUDEREGIONID INCLUDEREGIONIDWITHOFFSET GETCTASDML VAM* LEGACYLOBREADING"
                  + " REQUIRELONGDATACAPTURECHANGES NOREQUIRELONGDATACAPTURECHANGES"
                  + " IGNOREDATACAPTURECHANGES USE_ROOT_CONTAINER_TIMEZONE DISABLESOFTEOFDELAY"
                  + " CHECKTABLELEVELSUPPLOG GETMETADATAFROMVAM"
                  + " _DISABLESTREAMLINEDDBLOGREADER _DBFILTERDDL PASSWORD*")
          .unused(
              "memory, batching and timing are automatic",
              "INTEGRATEDPARAMS+ BUFSIZE+ ASMBUFSIZE+ DBLOGREADERBUFSIZE+ ASYNCTRANSPROCESSING*"
                  + " NOASYNCTRANSPROCESSING PERFORMANCEPROFILE+ QUERYTIMEOUT+ QUERYRETRYCOUNT+"
                  + " READQUEUESIZE+ READTIMEOUT+ TRANCOUNT+ TRANSCLEANUPFREQUENCY+ NOFLUSH"
                  + " PURGEORPHANEDTRANSACTIONS NOPURGEORPHANEDTRANSACTIONS _READAHEADCOUNT+")
          .unused(
              "the source keeps its log until the trail holds it",
              "LOGRETENTION+ CHECKPOINTRETENTIONTIME+ MANAGESECONDARYTRUNCATIONPOINT"
                  + " NOMANAGESECONDARYTRUNCATIONPOINT ACTIVESECONDARYTRUNCATIONPOINT"
                  + " MANAGECDCCLEANUP NOMANAGECDCCLEANUP")
          .refusing(
              "the log is mined on the database that the connection names, from its online logs too; remove it if that database can bear the work",
              "MININGUSER MININGUSERALIAS MININGPASSWORD ARCHIVEDLOGONLY MINEFROMACTIVEDG LOGSOURCE")
          .refusing(
              "capture does not wait for a standby, so a target can get commits that a failover loses; remove it, and RELOAD after a failover",
              "HANDLEDLFAILOVER FAILOVERTARGETDESTID")
          .refusing("INCLUDETAG _INFINITYTOZERO");

  /** What GoldenGate's replicats call their transactions. */
  private static final String REPLICAT_TRANSACTION = "ggs_repl";

  boolean takesTagged = true;
  boolean takesUntagged = true;

  /** Asked for by a parameter that holds for every table, wherever it stands. */
  boolean wholeRows;

  private final Notes notes;
  private final Set<String> excludedTags = new HashSet<>();
  private final List<String> excludedUsers = new ArrayList<>();
  private @Nullable InputException missingSemicolon;

  ExtractDraft(Notes notes) {
    this.notes = notes;
  }

  void logOptions(Cursor in) {
    do {
      int start = in.nextOffset();
      switch (LOG_OPTIONS.next(in, notes)) {
        case "EXCLUDETAG" -> excludeTag(in);
        case "EXCLUDEUSER", "EXCLUDEUSERID" -> {
          excludedUsers.add(Values.word(in, "a user"));
          takesTagged = false;
          notes.warn(
              start,
              "a PostgreSQL or MySQL log does not name the user: the extract's own login stands for"
                  + " what replicats wrote, and with another user the extract does not start; use IGNOREREPLICATES or EXCLUDETAG");
        }

        case "EXCLUDETRANS" -> {
          if (!Values.word(in, "a name").equalsIgnoreCase(REPLICAT_TRANSACTION)) {
            throw in.error(start, "transactions have no names here; use EXCLUDETAG");
          }
          takesTagged = false;
        }
        case "FILTERTABLE" -> {
          Values.path(in, "a table");
          notes.add(start, "FILTERTABLE leaves out what any replicat wrote, whatever the table");
          takesTagged = false;
        }
        default -> {}
      }
    } while (in.hasMore());
  }

  void excludeTag(Cursor in) {
    if (in.accept("+")) {
      takesTagged = false;
    } else if (in.accept("NULL")) {
      takesUntagged = false;
    } else {
      excludedTags.add(Values.tag(in));
    }
  }

  void fetchOptions(Cursor in, int start) {
    while (in.hasMore()) {
      if (in.accept("FETCHPKUPDATECOLS")) {
        wholeRows = true;
      } else {
        notes.noEffect(start, "FETCHOPTIONS", "every value comes from the log");
        UnusedArguments.rejectParameter(in);
        UnusedArguments.skipValue(in);
      }
    }
  }

  /** Only DEFGEN does without it, and what the file is may be known only at its end. */
  void lacksSemicolon(Cursor in) {
    if (missingSemicolon == null) {
      missingSemicolon = Clauses.noSemicolon(in, in.offset());
    }
  }

  void requireSemicolons() {
    if (missingSemicolon != null) {
      throw missingSemicolon;
    }
  }

  ExtractParams finish(Draft draft) {
    Identity file = draft.identity;
    boolean readsTables = file.uses("SOURCEISTABLE") || file.uses("SOURCEISFILE");
    if (draft.trails.names().isEmpty()) {
      throw file.error("the extract writes no trail; add EXTTRAIL ./dirdat/aa");
    }
    if (file.uses("SPECIALRUN") && !readsTables && !file.uses("RMTTASK")) {
      throw file.error(
          "SPECIALRUN",
          "an extract that reads a log keeps its position, and is no task; remove SPECIALRUN");
    }
    return new ExtractParams(
        file.name(),
        draft.login.finish(),
        draft.trails.outputs(wholeRows),
        List.copyOf(draft.excluded),
        new Origins(Set.copyOf(excludedTags), takesTagged, takesUntagged),
        List.copyOf(excludedUsers),
        draft.ddl.finish(DdlRules.Scope.ALL),
        readsTables,
        draft.maxLoadRate,
        draft.options.finish(file.name()),
        !file.uses("NOREMOTEREQUESTS"),
        null);
  }
}

package io.strait.config.params;

import static io.strait.config.params.FileKind.EXTRACT;
import static io.strait.config.params.FileKind.PROCESSES;
import static io.strait.config.params.FileKind.REPLICAT;

import io.strait.config.names.TablePatterns;
import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.RowOperation;
import io.strait.config.rules.Truncates;
import io.strait.config.syntax.Values;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;

/** The parameters that say which changes a process takes, and what it does with them. */
final class RowParameters {
  private static final Set<FileKind> NAMING = Set.of(EXTRACT, REPLICAT, FileKind.DEFGEN);

  private RowParameters() {}

  static void define(Parameters table) {
    tables(table);
    operations(table);
    capture(table);
    modes(table);
    apply(table);
    table.built(
        "DDL [INCLUDE|EXCLUDE conditions]...",
        PROCESSES,
        "The schema changes to follow",
        (draft, in, start) -> draft.ddl.read(in, start));
    table.built(
        "DDLERROR error|DEFAULT IGNORE|DISCARD|ABEND [RETRYOP] [INCLUDE|EXCLUDE conditions]...",
        PROCESSES,
        "What a schema change that fails leads to",
        (draft, in, start) -> draft.ddl.error(in));
    table.built(
        "DDLOPTIONS APPLYDROPS",
        PROCESSES,
        "A table that is dropped at the source is dropped at the target",
        (draft, in, start) -> draft.ddl.options(in));
  }

  private static void tables(Parameters table) {
    table.built(
        "TABLE schema.table [, options];",
        NAMING,
        "Tables to capture or pass on; in a replicat, to watch for events",
        TableStatement::read);
    table.built(
        "MAP schema.table, TARGET schema.table [, options];",
        REPLICAT.only(),
        "Tables to apply, and where",
        MapStatement::read);
    for (String name : List.of("TABLEEXCLUDE", "MAPEXCLUDE")) {
      table.built(
          name + " schema.table",
          NAMING,
          "Source tables that no statement takes",
          (draft, in, start) -> draft.exclude(in));
    }
    table.built(
        "SCHEMAEXCLUDE schema",
        NAMING,
        "Source schemas that no statement takes",
        (draft, in, start) -> draft.excludeSchema(in));
    table.built(
        "SOURCECATALOG catalog",
        NAMING,
        "The catalog of the source names below",
        (draft, in, start) -> {
          in.hasMore();
          draft.toggles.catalog = TablePatterns.part(in);
        });
  }

  private static void operations(Parameters table) {
    for (RowOperation operation : RowOperation.values()) {
      String kind = operation + "S";
      toggle(
          table,
          "IGNORE" + kind,
          "GET" + kind,
          PROCESSES,
          "Leaves out " + kind.toLowerCase(Locale.ROOT),
          (toggles, on) -> Toggles.set(toggles.operations, operation, !on));
    }
    toggle(
        table,
        "GETTRUNCATES",
        "IGNORETRUNCATES",
        PROCESSES,
        "Follows truncates, or skips them",
        (toggles, on) -> toggles.truncates = on ? Truncates.GET : Truncates.IGNORE);
    toggle(
        table,
        "KEEPFILTEREDROWS",
        "NOKEEPFILTEREDROWS",
        PROCESSES,
        "A row that an update takes out of a filter stays, as in GoldenGate",
        (toggles, on) -> toggles.keepsFilteredRows = on);
  }

  private static void capture(Parameters table) {
    String whole = "Updates and deletes carry whole rows";
    for (String name : List.of("COMPRESSUPDATES", "COMPRESSDELETES")) {
      toggle(
          table,
          "NO" + name,
          name,
          PROCESSES,
          whole,
          (toggles, on) -> Toggles.set(toggles.wholeRows, name, on));
    }
    table.built(
        "LOGALLSUPCOLS", PROCESSES, whole, (draft, in, start) -> draft.extract.wholeRows = true);
    table.built(
        "UPDATERECORDFORMAT FULL|COMPACT",
        PROCESSES,
        whole,
        (draft, in, start) -> {
          in.keyword(List.of("FULL", "COMPACT"));
          draft.extract.wholeRows = true;
        });
    table.built(
        "FETCHOPTIONS FETCHPKUPDATECOLS",
        EXTRACT.only(),
        whole,
        (draft, in, start) -> draft.extract.fetchOptions(in, start));
    table.built(
        "TRANLOGOPTIONS EXCLUDETAG tag|+|NULL",
        EXTRACT.only(),
        "Leaves out transactions with this tag, with any, or with none",
        (draft, in, start) -> draft.extract.logOptions(in));
    table.built(
        "EXCLUDETAG tag|+|NULL",
        EXTRACT.only(),
        "As TRANLOGOPTIONS EXCLUDETAG",
        (draft, in, start) -> draft.extract.excludeTag(in));
    for (String verb : List.of("IGNORE", "GET")) {
      boolean takes = verb.equals("GET");
      String does = takes ? "Takes " : "Leaves out ";
      table.built(
          verb + "REPLICATES",
          takes ? PROCESSES : EXTRACT.only(),
          does + "what replicats wrote",
          (draft, in, start) -> draft.extract.takesTagged = takes);
      table.built(
          verb + "APPLOPS",
          takes ? PROCESSES : EXTRACT.only(),
          does + "what applications wrote",
          (draft, in, start) -> draft.extract.takesUntagged = takes);
    }
  }

  private static void modes(Parameters table) {
    mode(table, ApplyMode.HANDLECOLLISIONS, "A duplicate or missing row is no error");
    mode(table, ApplyMode.INSERTMISSINGUPDATES, "An update that finds no row inserts it");
    mode(table, ApplyMode.OVERRIDEDUPS, "An insert overwrites a row with its key");
    mode(table, ApplyMode.INSERTALLRECORDS, "Every change becomes an insert");
    mode(table, ApplyMode.INSERTUPDATES, "An update becomes an insert");
    mode(table, ApplyMode.INSERTDELETES, "A delete becomes an insert");
    mode(table, ApplyMode.UPDATEDELETES, "A delete becomes an update");
    mode(table, ApplyMode.UPDATEINSERTS, "An insert becomes an update");
    mode(
        table,
        ApplyMode.ALLOWDUPTARGETMAP,
        "Every MAP of one source and target applies, not only the first");
    mode(
        table,
        ApplyMode.GETUPDATEBEFORES,
        "An extract carries whole rows; a history table also gets the row before an update");
    mode(table, ApplyMode.TRIMSPACES, "A CHAR column's values lose their trailing blanks");
    mode(
        table,
        ApplyMode.TRIMVARSPACES,
        "A VARCHAR or text column's values lose their trailing blanks");
    mode(
        table,
        ApplyMode.SPACESTONULL,
        "Text of only blanks becomes NULL, where the target's column takes that");
    table.built(
        "COLMATCH NAMES target = source|PREFIX text|SUFFIX text|RESET",
        REPLICAT.only(),
        "Matches columns whose names differ, in the MAP statements below",
        (draft, in, start) -> draft.toggles.matchColumns(in, start));
  }

  private static void apply(Parameters table) {
    table.built(
        "REPERROR (error|DEFAULT|DEFAULT2|PROCEDURE, action) | RESET",
        REPLICAT.only(),
        "What a row that fails leads to, in the MAP statements below",
        (draft, in, start) -> {
          draft.toggles.errors.read(in, draft.notes);
          draft.toggles.given("REPERROR", start);
        });
    table.built(
        "RETRYDELAY seconds",
        REPLICAT.only(),
        "The wait between retries, for the REPERRORs below",
        (draft, in, start) ->
            draft.toggles.errors.delay = Values.duration(in, ChronoUnit.SECONDS, 0));
    table.built(
        "CONVERT ZERODATES|NULCHARACTERS|OUTOFRANGEDATES|EMPTYSTRINGS action",
        REPLICAT.only(),
        "Replaces a kind of value that the target cannot hold, in all tables",
        (draft, in, start) -> draft.replicat.convert(in, start));
    table.built(
        "TARGETNAMES NATIVE|KEEP",
        REPLICAT.only(),
        "Whether new tables and columns take the target's own letter case",
        (draft, in, start) ->
            draft.replicat.foldsNames = in.keyword(List.of("NATIVE", "KEEP")).equals("NATIVE"));
    table.built(
        "IGNORECASCADES",
        REPLICAT.only(),
        "Goes on without the rows that the source's foreign keys change with no log, where the target cannot find them",
        (draft, in, start) -> draft.replicat.ignoresCascades = true);
    table.built(
        "GROUPTRANSOPS n",
        PROCESSES,
        "How many changes a replicat gathers into one commit",
        (draft, in, start) ->
            draft.replicat.groupedChanges = Values.number(in, "a count", 1, Integer.MAX_VALUE));
    table.built(
        "DBOPTIONS [DEFERREFCONST] [SETTAG tag] [NOSUPPRESSTRIGGERS]",
        FileKind.DATABASE_USERS,
        "Defers deferrable constraints, as a replicat always does; tags its transactions; lets triggers fire",
        (draft, in, start) -> draft.replicat.databaseOptions(in));
    table.built(
        "HANDLETPKUPDATE", REPLICAT.only(), "As DBOPTIONS DEFERREFCONST", (draft, in, start) -> {});
    table.built(
        "DEFERAPPLYINTERVAL n SECONDS|MINUTES|HOURS|DAYS",
        REPLICAT.only(),
        "Applies a transaction only this long after its commit",
        (draft, in, start) -> draft.replicat.delay = Values.interval(in));
  }

  private static void mode(Parameters table, ApplyMode mode, String summary) {
    toggle(
        table,
        mode.name(),
        mode.opposite(),
        mode == ApplyMode.GETUPDATEBEFORES
                || mode == ApplyMode.ALLOWDUPTARGETMAP
                || ApplyMode.TRIMMING.contains(mode)
            ? PROCESSES
            : REPLICAT.only(),
        summary,
        (toggles, on) -> Toggles.set(toggles.modes, mode, on));
  }

  private static void toggle(
      Parameters table,
      String on,
      String off,
      Set<FileKind> files,
      String summary,
      BiConsumer<Toggles, Boolean> setter) {
    table.built(
        on,
        files,
        summary,
        (draft, in, start) -> {
          setter.accept(draft.toggles, true);
          draft.toggles.given(on, start);
        });
    table.built(
        off,
        FileKind.ANY,
        "The opposite of " + on,
        (draft, in, start) -> setter.accept(draft.toggles, false));
  }
}

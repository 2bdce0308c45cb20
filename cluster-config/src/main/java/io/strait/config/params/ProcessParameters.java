package io.strait.config.params;

import static io.strait.config.params.FileKind.DATABASE_USERS;
import static io.strait.config.params.FileKind.DEFGEN;
import static io.strait.config.params.FileKind.EXTRACT;
import static io.strait.config.params.FileKind.PROCESSES;
import static io.strait.config.params.FileKind.REPLICAT;

import io.strait.config.params.ExtractParams.OutputKind;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.List;

/** The parameters that say what a process is, what it reads and where it writes. */
final class ProcessParameters {
  /** For a parameter whose presence is all that it says. */
  private static final Parameter.Reader BARE = (draft, in, start) -> {};

  private ProcessParameters() {}

  static void define(Parameters table) {
    table.built(
        "EXTRACT name",
        EXTRACT.only(),
        "Names the extract or pump that the file is for",
        (draft, in, start) -> draft.identity.header(EXTRACT, in, start));
    table.built(
        "REPLICAT name",
        REPLICAT.only(),
        "Names the replicat that the file is for",
        (draft, in, start) -> draft.identity.header(REPLICAT, in, start));
    logins(table);
    trails(table);
    tasks(table);
    text(table);
  }

  private static void logins(Parameters table) {
    table.built(
        "USERIDALIAS connection [DOMAIN domain]",
        DATABASE_USERS,
        "The database to use",
        (draft, in, start) -> draft.login.read("USERIDALIAS", in, start));
    table.built(
        "USERID user[@connection] [, PASSWORD password]",
        DATABASE_USERS,
        "The login, and with @ the database",
        (draft, in, start) -> draft.login.read("USERID", in, start));
    table.built(
        "PASSWORD password",
        DATABASE_USERS,
        "The password of USERID",
        (draft, in, start) -> draft.login.read("PASSWORD", in, start));
    table.built(
        "SOURCEDB connection[@host:port]",
        DATABASE_USERS,
        "The database to capture",
        (draft, in, start) -> draft.login.read("SOURCEDB", in, start));
    table.built(
        "TARGETDB connection[@host:port] | LIBFILE libggjava.so SET property=file",
        DATABASE_USERS,
        "The database to write, or the .props file of a handler",
        (draft, in, start) -> {
          if (in.accept("LIBFILE")) {
            draft.replicat.library(in, start);
          } else {
            draft.login.read("TARGETDB", in, start);
          }
        });
    table.built(
        "CUSEREXIT libggjava_ue.so CUSEREXIT [, PARAMS file]",
        PROCESSES,
        "The older way to name a handler; the process is a replicat",
        (draft, in, start) -> draft.replicat.userExit(in, start));
    table.built(
        "SETENV (name = value)",
        FileKind.ANY,
        "ORACLE_SID, TWO_TASK and the like name the connection of a bare USERID",
        (draft, in, start) -> draft.login.variable(in, start));
  }

  private static void trails(Parameters table) {
    table.built(
        "EXTTRAIL trail",
        PROCESSES,
        "A trail that the TABLE statements below feed, or that a task reads",
        (draft, in, start) -> draft.trails.trail(in, start, OutputKind.TRAIL, false));
    table.built(
        "EXTFILE trail [, APPEND]",
        PROCESSES,
        "As EXTTRAIL, and needs no ADD EXTTRAIL",
        (draft, in, start) -> draft.trails.trail(in, start, OutputKind.FILE, false));
    table.built(
        "RMTHOST host, MGRPORT port [, ENCRYPT]",
        EXTRACT.only(),
        "The node that stores the remote trails below",
        (draft, in, start) -> draft.trails.remoteHost(in));
    table.built(
        "RMTHOSTOPTIONS options",
        EXTRACT.only(),
        "More options of the RMTHOST above",
        (draft, in, start) -> draft.trails.remoteHostOptions(in, start));
    table.built(
        "RMTTRAIL trail",
        EXTRACT.only(),
        "As EXTTRAIL, at the RMTHOST above",
        (draft, in, start) -> draft.trails.trail(in, start, OutputKind.TRAIL, true));
    table.built(
        "RMTFILE trail [, APPEND]",
        EXTRACT.only(),
        "As EXTFILE, at the RMTHOST above",
        (draft, in, start) -> draft.trails.trail(in, start, OutputKind.FILE, true));
    table.built(
        "NOREMOTEREQUESTS",
        EXTRACT.only(),
        "The remote trails' sites get changes only: no load, comparison or schema",
        BARE);
    table.built(
        "SEQUENCE schema.sequence;",
        PROCESSES,
        "The trail above also takes the values of these sequences",
        (draft, in, start) -> {
          in.spanLines();
          draft.trails.sequence(draft.tables(in));
          int end = in.offset();
          if (in.hasMore() || in.peek() != ';') {
            throw Clauses.noSemicolon(in, end);
          }
        });
    table.built(
        "ENCRYPTTRAIL [cipher]",
        EXTRACT.only(),
        "Encrypts the trails below with the cluster's key",
        (draft, in, start) -> {
          draft.trails.encrypt(true);
          cipher(draft, in);
        });
    table.built(
        "NOENCRYPTTRAIL",
        EXTRACT.only(),
        "Stores the trails below in clear",
        (draft, in, start) -> draft.trails.encrypt(false));
    table.built(
        "DECRYPTTRAIL [cipher]",
        PROCESSES,
        "A pump stores in clear what it read encrypted; no reader needs it",
        (draft, in, start) -> {
          draft.trails.decrypt();
          cipher(draft, in);
        });
  }

  private static void cipher(Draft draft, Cursor in) {
    if (in.hasMore()) {
      draft.notes.noEffect(
          in.offset(), "the choice of cipher and key", "trails use the cluster's own");
      UnusedArguments.skip(in);
    }
  }

  private static void tasks(Parameters table) {
    for (String name : List.of("SOURCEISTABLE", "SOURCEISFILE")) {
      table.built(name, EXTRACT.only(), "The extract reads its tables once, and not the log", BARE);
    }
    table.built(
        "RMTTASK REPLICAT, GROUP name",
        EXTRACT.only(),
        "Hands the rows to that replicat, at the RMTHOST above",
        (draft, in, start) -> draft.trails.trail(in, start, OutputKind.TASK, true));
    table.built("SPECIALRUN", PROCESSES, "The process is a one-off task", BARE);

    table.built(
        "MAXLOADRATE rows",
        PROCESSES,
        "The most rows that a load copies in a second",
        (draft, in, start) ->
            draft.maxLoadRate = Values.number(in, "a number of rows", 1, Integer.MAX_VALUE));
    table.built(
        "DEFSFILE file [, APPEND|PURGE]",
        DEFGEN.only(),
        "Where DEFGEN writes definitions",
        (draft, in, start) -> draft.definitionsFile(in));
  }

  /** {@link Expander} has taken the well-formed ones out of the text. */
  private static void text(Parameters table) {
    Parameter.Reader misplaced =
        (draft, in, start) -> {
          throw in.error(
              start, "this must begin its line, and be followed by a name; for DDL, add & above");
        };
    for (String syntax : List.of("INCLUDE file", "OBEY file")) {
      table.built(syntax, FileKind.ANY, "Stands for the text of that file", misplaced);
    }
    table.built(
        "MACRO #name [PARAMS (#a, ...)] BEGIN text END;",
        FileKind.ANY,
        "Below it, #name(...) stands for the text",
        misplaced);
    table.built("MACROCHAR character", FileKind.ANY, "Marks macros in place of #", misplaced);
    table.built(
        "NOUSEANSISQLQUOTES",
        FileKind.ANY,
        "In expressions, double quotes make text; it may stand in GLOBALS",
        (draft, in, start) -> draft.toggles.doubleQuotesMakeText = true);
    table.built(
        "USEANSISQLQUOTES",
        FileKind.ANY,
        "Double quotes make a name, as is the default",
        (draft, in, start) -> draft.toggles.doubleQuotesMakeText = false);
  }
}

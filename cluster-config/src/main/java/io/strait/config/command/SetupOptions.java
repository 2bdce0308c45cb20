package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.names.Names;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that ADD EXTRACT, ADD REPLICAT and ALTER share. */
final class SetupOptions {
  private static final List<String> SHARED =
      List.of(
          "BEGIN",
          "EXTSEQNO",
          "EXTRBA",
          "INTEGRATED",
          "THREADS",
          "THREAD",
          "PARAMS",
          "REPORT",
          "DESC",
          "PROFILE",
          "CPU",
          "PRI");
  private static final List<String> OF_EXTRACTS =
      List.of(
          "TRANLOG",
          "VAM",
          "EXTTRAILSOURCE",
          "EXTFILESOURCE",
          "EOF",
          "SCN",
          "LSN",
          "GTIDSET",
          "GTID",
          "LOGNUM",
          "LOGFILE",
          "LOGPOS");
  private static final List<String> OF_REPLICATS =
      List.of(
          "EXTTRAIL",
          "EXTFILE",
          "NODBCHECKPOINT",
          "CHECKPOINTTABLE",
          "PARALLEL",
          "COORDINATED",
          "MAXTHREADS",
          "NONINTEGRATED");

  static final Options EXTRACT = options(OF_EXTRACTS, List.of("SOURCEISTABLE"));
  static final Options REPLICAT = options(OF_REPLICATS, List.of("SPECIALRUN"));
  static final Options ALTER =
      options(OF_EXTRACTS, OF_REPLICATS, List.of("ETROLLOVER", "UPGRADE", "DOWNGRADE"));

  boolean tranlog;
  boolean task;
  @Nullable String trail;
  @Nullable Begin begin;
  int beginAt;

  /** Reads the rest of a command about this process. */
  SetupOptions(Cursor in, Options options, String name) {
    int record = 0;
    int recordAt = 0;
    int threadAt = -1;
    long offset = 0;
    int offsetAt = -1;
    while (in.hasMore()) {
      int start = in.offset();
      switch (options.next(in)) {
        case "TRANLOG", "VAM" -> tranlog = true;
        case "SOURCEISTABLE", "SPECIALRUN" -> task = true;
        case "EXTTRAIL", "EXTFILE", "EXTTRAILSOURCE", "EXTFILESOURCE" ->
            trail = NameReader.trail(in);
        case "BEGIN" -> position(in, start, Positions.time(in));
        case "EOF" -> position(in, start, new Begin.Now());
        case "SCN", "LSN" -> position(in, start, new Begin.AtCsn(Positions.csn(in)));
        case "EXTSEQNO" -> position(in, start, new Begin.AtEvent(Positions.event(in), 0));
        case "GTIDSET", "GTID" -> position(in, start, Positions.gtids(in));
        case "LOGNUM", "LOGFILE" ->
            position(in, start, new Begin.AtLogPlace(Positions.logFile(in), 0));
        case "LOGPOS" -> {
          offset = Values.number(in, "a position in a log file", 0, 0xFFFFFFFFL);
          offsetAt = start;
        }
        case "EXTRBA" -> {
          record = Positions.record(in);
          recordAt = start;
        }
        case "THREAD" -> {
          // A source has one redo thread, so the first is all of it.
          threadAt = Values.number(in, "a number", 0, 1000) > 1 ? start : -1;
        }
        case "THREADS", "MAXTHREADS", "CPU", "PRI" -> Values.number(in, "a number", 0, 1000);
        case "PARAMS" -> ownParams(in, name);
        case "CHECKPOINTTABLE" -> TablePatterns.read(in);
        case "REPORT", "DESC", "PROFILE" -> Values.path(in, "a value");
        default -> {}
      }
    }
    if (threadAt >= 0 && begin != null) {
      throw in.error(
          threadAt,
          "a process has one position, so THREAD cannot give one to a part of it; leave THREAD out to position the whole process");
    }
    if (begin instanceof Begin.AtLogPlace at) {
      begin = new Begin.AtLogPlace(at.file(), offset);
    } else if (offsetAt >= 0) {
      throw in.error(offsetAt, "LOGPOS is a place in a log file; give LOGNUM too");
    }
    if (begin instanceof Begin.AtEvent at) {
      begin = new Begin.AtEvent(at.event(), record);
    } else if (record > 0) {
      throw in.error(recordAt, "EXTRBA is a record's place in an event; give EXTSEQNO too");
    }
  }

  @SafeVarargs
  private static Options options(List<String>... groups) {
    var all = new ArrayList<>(SHARED);
    for (List<String> group : groups) {
      all.addAll(group);
    }
    return new Options(all, List.of("PASSIVE", "RMTHOST", "SOCKSPROXY"));
  }

  private void position(Cursor in, int start, Begin given) {
    if (begin != null) {
      throw in.error(start, "the command gives two positions; keep one");
    }
    begin = given;
    beginAt = start;
  }

  private static void ownParams(Cursor in, String name) {
    int start = in.nextOffset();
    if (!Names.stem(Values.path(in, "a parameter file")).equals(name)) {
      throw in.error(
          start, "a process runs with the stored file of its own name; import it as name.prm");
    }
  }
}

package io.strait.config.params;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parameters that make up {@link ProcessOptions}. */
final class OptionsDraft {
  private static final long MEGABYTE = 1 << 20;

  /** GoldenGate's limit for a discard file. */
  private static final long USUAL_BYTES = 50 * MEGABYTE;

  private static final int MOST_SCHEDULES = 100;
  private static final List<String> FILE_OPTIONS =
      List.of("APPEND", "PURGE", "MEGABYTES", "MAXBYTES");
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("uuuu-M-d[[' ']['T'][':']H:mm[:ss")
          .optionalStart()
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
          .optionalEnd()
          .appendPattern("][XXX]]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  /** An empty path stands for the usual one. */
  private static final class FileDraft {
    @Nullable String path;
    boolean purged;
    long maxBytes = USUAL_BYTES;
    final List<Schedule> rollovers = new ArrayList<>();

    ProcessOptions.@Nullable OutputFile finish(String usualName) {
      return path == null
          ? null
          : new ProcessOptions.OutputFile(
              path.isEmpty() ? "dirrpt/" + usualName : path,
              purged,
              maxBytes,
              List.copyOf(rollovers));
    }

    void require() {
      path = path == null ? "" : path;
    }
  }

  final List<ProcessOptions.Statement> statements = new ArrayList<>();
  private final FileDraft discards = new FileDraft();
  private final FileDraft report = new FileDraft();
  private final List<Schedule> reportTimes = new ArrayList<>();
  private ProcessOptions.@Nullable EndTime endsAt;
  private boolean endsAtStart;

  static void define(Parameters table) {
    table.built(
        "ENDRUN",
        FileKind.PROCESSES,
        "As END RUNTIME",
        (draft, in, start) -> {
          draft.options.endsAtStart = true;
          draft.options.endsAt = null;
        });
    table.built(
        "END RUNTIME|time",
        FileKind.PROCESSES,
        "The process stops when it has all that there was at its START, or before the first commit from that time on",
        (draft, in, start) -> draft.options.end(in));
    table.built(
        "SQLEXEC 'statement' [EVERY n SECONDS|MINUTES|HOURS|DAYS] [ONEXIT]",
        FileKind.PROCESSES,
        "Runs SQL on the process's database: at START, at intervals, or when it is stopped",
        Sql::statement);
    String options = " [, APPEND|PURGE] [, MEGABYTES n]";
    table.built(
        "DISCARDFILE file" + options,
        FileKind.ANY,
        "Also writes the discards to this file, on the process's node",
        (draft, in, start) -> file(draft, in, draft.options.discards));
    table.built(
        "NODISCARDFILE",
        FileKind.ANY,
        "Keeps discards only in the cluster, as is the default",
        (draft, in, start) -> draft.options.discards.path = null);
    table.built(
        "REPORTFILE file" + options,
        FileKind.PROCESSES,
        "Also writes the report to this file, on the process's node",
        (draft, in, start) -> file(draft, in, draft.options.report));
    String times = " [AT hh:mm] [ON day]";
    table.built(
        "DISCARDROLLOVER" + times,
        FileKind.ANY,
        "Begins a new discard file at these times",
        (draft, in, start) -> {
          draft.options.discards.require();
          schedule(draft, in, draft.options.discards.rollovers);
        });
    table.built(
        "REPORTROLLOVER" + times,
        FileKind.ANY,
        "Begins a new report file at these times",
        (draft, in, start) -> {
          draft.options.report.require();
          schedule(draft, in, draft.options.report.rollovers);
        });
    table.built(
        "REPORT" + times,
        FileKind.ANY,
        "Adds the counts so far to the report and its file at these times",
        (draft, in, start) -> {
          draft.options.report.require();
          schedule(draft, in, draft.options.reportTimes);
        });
  }

  ProcessOptions finish(String process) {
    return new ProcessOptions(
        endsAt,
        endsAtStart,
        List.copyOf(statements),
        discards.finish(process + ".dsc"),
        report.finish(process + ".rpt"),
        List.copyOf(reportTimes));
  }

  private void end(Cursor in) {
    endsAtStart = in.accept("RUNTIME");
    endsAt = null;
    if (endsAtStart) {
      return;
    }
    int start = in.nextOffset();
    String typed =
        Characters.isQuote(in.peek())
            ? in.quoted()
            : in.take(c -> !Characters.endsLine(c) && c != ';');
    try {
      TemporalAccessor read = TIME.parse(typed.strip().replaceAll("\\h+", " "));
      LocalTime time =
          requireNonNullElse(read.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
      endsAt =
          new ProcessOptions.EndTime(
              LocalDate.from(read).atTime(time), read.query(TemporalQueries.offset()));
    } catch (DateTimeException noTime) {
      throw in.error(start, "END takes RUNTIME or a time; write one as 2031-03-14 02:30:00");
    }
  }

  private static void file(Draft draft, Cursor in, FileDraft file) {
    int start = in.nextOffset();
    String path =
        !in.hasMore() || FILE_OPTIONS.contains(in.peekKeyword())
            ? ""
            : Values.path(in, "a file").replace('\\', '/');
    if (path.lines().count() > 1) {
      throw in.error(start, "this quote is not closed on its line; add the closing \"");
    } else if (path.matches("[A-Za-z]:.*")) {
      path = "dirrpt/" + path.substring(Math.max(1, path.lastIndexOf('/')) + 1);
      draft.notes.add(start, "a node has no drives, so the file is " + path);
    }
    file.path = path;
    leniently(
        draft,
        in,
        () -> {
          while (in.hasMore()) {
            switch (in.keyword(FILE_OPTIONS)) {
              case "APPEND" -> file.purged = false;
              case "PURGE" -> file.purged = true;
              case "MEGABYTES" ->
                  file.maxBytes = MEGABYTE * Values.number(in, "a size", 1, 1 << 20);
              default -> file.maxBytes = Values.number(in, "a size", 1, MEGABYTE << 20);
            }
          }
        });
  }

  /** With no time it is midnight, and with no day every day. */
  private static void schedule(Draft draft, Cursor in, List<Schedule> schedules) {
    leniently(
        draft,
        in,
        () -> {
          if (schedules.size() == MOST_SCHEDULES) {
            throw in.error(
                in.offset(), "a file has at most " + MOST_SCHEDULES + " such times; remove some");
          }
          LocalTime time = LocalTime.MIDNIGHT;
          Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
          do {
            if (in.keyword(List.of("AT", "ON")).equals("AT")) {
              time = ScheduleReader.timeOfDay(in);
            } else {
              days.add(ScheduleReader.weekday(in));
            }
          } while (in.hasMore());
          schedules.add(new Schedule.At(time, days, Set.of(), ZoneId.systemDefault()));
        });
  }

  /**
   * Release 0.1.0 took any arguments here, and no row depends on them, so a wrong one is a warning.
   */
  private static void leniently(Draft draft, Cursor in, Runnable reading) {
    int start = in.offset();
    try {
      reading.run();
    } catch (InputException wrong) {
      draft.notes.warn(
          start,
          "the rest of this line has no effect: "
              + String.valueOf(wrong.getMessage()).replaceFirst("^.*?:\\d+:\\d+: ", ""));
      in.moveTo(start);
      UnusedArguments.skip(in);
    }
  }
}

package io.strait.config.command;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.names.CommitNumbers;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads times, commit numbers and places in a trail. */
final class Positions {
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)"
              + "(?:(?:[ \t]+|[:T])(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?(Z|[+-]\\d\\d:\\d\\d)?)?",
          Pattern.CASE_INSENSITIVE);

  /** One GTID of MariaDB, or a piece of MySQL's set: a server, a tag, a number or a range. */
  private static final Pattern GTID_PART =
      Pattern.compile(
          "\\d{1,10}-\\d{1,10}-\\d{1,18}|\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}(?::(?:[a-z_]\\w{0,31}:)?\\d{1,18}(?:-\\d{1,18})?)++");

  private Positions() {}

  /** What follows BEGIN. */
  static Begin time(Cursor in) {
    if (in.accept("NOW")) {
      return new Begin.Now();
    }
    int start = in.nextOffset();
    boolean quoted = in.peek() == '\'' || in.peek() == '"';
    Matcher time = TIME.matcher(quoted ? in.quoted() : in.source().text().substring(start));
    try {
      if (quoted ? time.matches() : time.lookingAt()) {
        in.moveTo(quoted ? in.offset() : start + time.end());
        return atTime(time);
      }
    } catch (DateTimeException noSuchTime) {
      throw in.error(start, "there is no such time; check the month, the day and the hour");
    }
    in.moveTo(start);
    throw in.expected("NOW or a time", "write it as 2031-03-14 02:30:00");
  }

  /** A time, where NOW would mean nothing. */
  static Begin.AtTime clockTime(Cursor in) {
    int start = in.nextOffset();
    if (time(in) instanceof Begin.AtTime at) {
      return at;
    }
    throw in.error(start, "a search needs a time; write it as 2031-03-14 02:30:00, or give LAST n");
  }

  private static Begin atTime(Matcher time) {
    IntUnaryOperator part = group -> Integer.parseInt(requireNonNullElse(time.group(group), "0"));
    String nanos = (requireNonNullElse(time.group(7), "") + "000000000").substring(0, 9);
    return new Begin.AtTime(
        LocalDate.of(part.applyAsInt(1), part.applyAsInt(2), part.applyAsInt(3))
            .atTime(
                part.applyAsInt(4),
                part.applyAsInt(5),
                part.applyAsInt(6),
                Integer.parseInt(nanos)),
        time.group(8) == null ? null : ZoneOffset.of(time.group(8).toUpperCase(Locale.ROOT)));
  }

  /** In decimal, or as INFO prints it. */
  static long csn(Cursor in) {
    int start = in.nextOffset();
    String text = Values.path(in, "a commit number");
    OptionalLong printed = CommitNumbers.parse(text);
    if (printed.isPresent()) {
      return printed.getAsLong();
    } else if (text.matches("[0-9]{1,18}")) {
      return Long.parseLong(text);
    }
    in.moveTo(start);
    throw in.expected("a commit number", "give it in decimal, or as INFO prints it: 16/B374D848");
  }

  static long event(Cursor in) {
    return Values.number(in, "a trail event", 0, 999_999_999_999_999_999L);
  }

  static int record(Cursor in) {
    return (int) Values.number(in, "a record's place in its event", 0, Integer.MAX_VALUE);
  }

  /** As a dump, a backup tool or a client prints them, line breaks and {@code \n} included. */
  static Begin gtids(Cursor in) {
    int start = in.nextOffset();
    String typed = Characters.isQuote(in.peek()) ? in.quotedLines() : Values.raw(in, "GTIDs");
    String gtids = typed.replaceAll("\\s|\\\\n|^\\+", "").toLowerCase(Locale.ROOT);
    if (!Stream.of(gtids.split(",", -1)).allMatch(GTID_PART.asMatchPredicate())) {
      throw in.error(
          start,
          "these are not GTIDs; write them in quotes, as MariaDB's '0-1-42' or MySQL's '3e11fa47-71ca-11e1-9e33-c80aa9429562:1-42'");
    }
    return new Begin.AfterGtids(gtids);
  }

  /** A binary log's number or name. A backup tool may give the name with its folder. */
  static String logFile(Cursor in) {
    int start = in.nextOffset();
    String file = Values.path(in, "a log file").replaceFirst(".*[/\\\\]", "");
    if (!file.matches("(.+\\.)?\\d{1,10}")) {
      throw in.error(
          start, "this is not a binary log; give its name, as in binlog.000034, or its number");
    }
    return file;
  }
}

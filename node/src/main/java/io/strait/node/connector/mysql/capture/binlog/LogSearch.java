package io.strait.node.connector.mysql.capture.binlog;

import io.strait.config.InputException;
import io.strait.config.command.Begin;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.search.Bisection;
import io.strait.persistence.change.Position;
import io.strait.persistence.sql.Sql;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the place in the log that an operator means. It picks the file by halving, and reads that
 * from its start. So a place always lies between two transactions, and has the GTIDs of all before
 * it.
 */
public final class LogSearch {
  private static final long MICROS = 1_000_000;
  private static final String FROM_NOW = "or give BEGIN NOW, and load the tables";

  /**
   * A place that was found.
   *
   * @param before the last transaction before it in the file that was read
   * @param beforeEnds where that ends; 0 if unknown
   * @param first the first after it; null at the end of the log
   */
  private record Found(
      LogCursor cursor, @Nullable LogPlace before, long beforeEnds, @Nullable EventGroup first) {}

  private final LogServer log;
  private final JdbcSession session;
  private final boolean mariaDb;
  private final long era;
  private final List<LogServer.LogFile> files;

  /** What MySQL counts as done though no log has had it, as after the import of a dump. */
  private final String unlogged;

  LogSearch(LogServer log, JdbcSession session, boolean mariaDb, long era) {
    this.log = log;
    this.session = session;
    this.mariaDb = mariaDb;
    this.era = era;
    files = log.files();
    unlogged =
        mariaDb
            ? ""
            : gtidsOf("select gtid_subtract(@@global.gtid_purged, ?)", loggedBefore(files.get(0)));
  }

  /** Fails with what the server does have. The note says which transaction comes first. */
  public LogCursor find(Begin begin, Consumer<String> notes) {
    Found found =
        begin instanceof Begin.AfterGtids given ? afterGtids(given.gtids()) : withoutGtids(begin);
    EventGroup first = found.first();
    notes.accept(
        "Capture begins after "
            + found.cursor()
            + (first == null
                ? ", where the log ends."
                : ", at position %s of %s, with a transaction of %s."
                    .formatted(
                        first.place().offset(),
                        first.place().file(),
                        Instant.EPOCH.plus(first.commitMicros(), ChronoUnit.MICROS))));
    return found.cursor();
  }

  /** The start of the oldest file. */
  LogCursor earliest() {
    return log.after(gtidsBefore(files.get(0)), era);
  }

  private Found withoutGtids(Begin begin) {
    Found found;
    if (begin instanceof Begin.AtTime at) {
      found = atTime(at.instant());
    } else if (begin instanceof Begin.AtLogPlace at) {
      found = atPlace(at.file(), at.offset());
    } else if (begin instanceof Begin.AtEvent at) {
      found = atPlace(Long.toString(at.event()), at.record());
    } else {
      found = atCommit(((Begin.AtCsn) begin).csn());
    }
    if (!unlogged.isEmpty()) {
      throw new InputException(
          "the source counts the transactions %s as done, but no log has had them, as after the import of a dump; if that came before this position, give GTIDSET '%s' in its place, and otherwise give BEGIN NOW, and load the tables"
              .formatted(unlogged, found.cursor().gtids()));
    }
    return found;
  }

  private Found afterGtids(String text) {
    if (text.contains(":") == mariaDb) {
      throw new InputException(
          "those are not GTIDs of "
              + (mariaDb ? "MariaDB" : "MySQL")
              + "; the source has come to "
              + log.end(era));
    }
    Gtids wanted = parse(text);
    if (!session.call(wanted::isPartOfLog)) {
      throw new InputException(
          "the source has not had all of those transactions, and has come to %s; check the GTIDs, and that the backup is of this server or its primary"
              .formatted(log.end(era)));
    }
    if (!unlogged.isEmpty()
        && !session.call(open -> Sql.holds(open, "select gtid_subset(?, ?)", unlogged, text))) {
      throw new InputException(
          "those GTIDs lack %s, which the source counts as done though no log has had them; if the import of a dump that set them came after the backup, give BEGIN NOW, and load the tables"
              .formatted(unlogged));
    }
    Found found = atCount(wanted.count(), "GTID " + text);
    if (!found.cursor().gtids().toString().equals(wanted.toString())) {
      throw new InputException(
          "the source's log has no point at which just those transactions were done, and the nearest is after %s; give the whole set, as the backup recorded it"
              .formatted(found.cursor()));
    }
    return found;
  }

  private Gtids parse(String text) {
    try {
      return Gtids.parse(text, mariaDb);
    } catch (Fault twiceInADomain) {
      throw new InputException(
          "a position has one GTID for each domain; give gtid_binlog_pos, as a backup records it");
    }
  }

  private Found atCommit(long csn) {
    if (LogCursor.eraOf(csn) != era || csn > log.present(era) + LogCursor.STEP) {
      throw new InputException(
          "the source has come to commit number %s; give one that INFO has shown for this extract, or GTIDSET"
              .formatted(Position.format(log.present(era))));
    }
    return atCount(
        Math.max(0, csn - era - 1) / LogCursor.STEP, "commit number " + Position.format(csn));
  }

  /** After the transactions whose GTIDs add up to at most this count. */
  private Found atCount(long count, String asked) {
    LogServer.LogFile file =
        lastFile(each -> Gtids.parse(gtidsBefore(each), mariaDb).count() <= count)
            .orElseThrow(
                () ->
                    new InputException(
                        "the source no longer has the log after %s: its oldest file, %s, begins after %s; give that or a later position, %s"
                            .formatted(asked, files.get(0).name(), earliest(), FROM_NOW)));
    Gtids ahead = Gtids.parse(gtidsBefore(file), mariaDb);
    return readUntil(
        file,
        group -> {
          ahead.add(group.gtid());
          return ahead.count() > count;
        });
  }

  /** MariaDB logs whole seconds, so all of the time's second is taken. */
  private Found atTime(Instant time) {
    long second = time.getEpochSecond();
    // An earlier file can have commits of the second in which this one began.
    LogServer.LogFile file =
        lastFile(each -> beganAt(each) < second)
            .orElseThrow(
                () ->
                    new InputException(
                        "the source's log does not reach back to %s: its oldest file, %s, began at %s; give a later time or LOGNUM %s, %s"
                            .formatted(
                                time,
                                files.get(0).name(),
                                Instant.ofEpochSecond(beganAt(files.get(0))),
                                files.get(0).number(),
                                FROM_NOW)));
    long micros = mariaDb ? second * MICROS : ChronoUnit.MICROS.between(Instant.EPOCH, time);
    return readUntil(file, group -> group.commitMicros() >= micros);
  }

  private Found atPlace(String name, long offset) {
    LogServer.LogFile file =
        files.stream()
            .filter(
                each ->
                    name.contains(".")
                        ? each.name().equals(name)
                        : each.number() == Long.parseLong(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        "the source has no log file %s, but only %s to %s; give a position among those, %s"
                            .formatted(
                                name,
                                files.get(0).name(),
                                files.get(files.size() - 1).name(),
                                FROM_NOW)));
    if (offset > file.size()) {
      throw new InputException(
          "%s ends at position %s; check that the position is of this server, and not of its primary or a replica"
              .formatted(file.name(), file.size()));
    }
    LogPlace place = new LogPlace(file.name(), offset);
    Found found = readUntil(file, group -> !group.place().isBefore(place));
    LogPlace before = found.before();
    EventGroup first = found.first();
    boolean isAtAnEdge = offset == file.size() || (first != null && first.place().equals(place));
    boolean endIsKnown = found.beforeEnds() > 0 && file.size() < LogServer.LONGEST_ADDRESSABLE;
    if (before != null && !isAtAnEdge && (!endIsKnown || offset < found.beforeEnds())) {
      throw new InputException(
          "position %s of %s is inside a transaction; give LOGPOS %s to capture that transaction, or GTIDSET '%s' to begin after it"
              .formatted(offset, file.name(), before.offset(), found.cursor().gtids()));
    }
    return found;
  }

  private Found readUntil(LogServer.LogFile file, Predicate<EventGroup> isFirst) {
    LogCursor cursor = log.after(gtidsBefore(file), era);
    LogPlace before = null;
    long beforeEnds = 0;
    try (GroupReader groups =
        log.readToEnd(() -> new LogPlace(file.name(), LogServer.FIRST_EVENT))) {
      EventGroup group = groups.next();
      for (; group != null && !isFirst.test(group); group = groups.next()) {
        cursor.pass(group);
        before = group.place();
        beforeEnds = groups.offset();
      }
      return new Found(cursor, before, beforeEnds, group);
    }
  }

  /** The condition holds of the files up to some file. */
  private Optional<LogServer.LogFile> lastFile(Predicate<LogServer.LogFile> holds) {
    int found =
        (int) Bisection.first(0, files.size() - 1, index -> !holds.test(files.get((int) index)))
            - 1;
    return found < 0 ? Optional.empty() : Optional.of(files.get(found));
  }

  private long beganAt(LogServer.LogFile file) {
    return log.eventAt(file.name(), LogServer.FIRST_EVENT).seconds();
  }

  private String gtidsBefore(LogServer.LogFile file) {
    String logged = loggedBefore(file);
    return unlogged.isEmpty()
        ? logged
        : gtidsOf("select gtid_subtract(?, '')", logged + "," + unlogged);
  }

  /** Each file begins with a description of its format, and then these. */
  private String loggedBefore(LogServer.LogFile file) {
    return mariaDb
        ? gtidsOf("select binlog_gtid_pos(?, 4)", file.name())
        : session
            .call(
                open ->
                    Sql.list(
                        open,
                        "show binlog events in ? limit 2",
                        row ->
                            row.getString("Event_type").equals("Previous_gtids")
                                ? row.getString("Info")
                                : "",
                        file.name()))
            .stream()
            .collect(Collectors.joining());
  }

  private String gtidsOf(String query, String argument) {
    return session.call(open -> Sql.text(open, query, argument)).replaceAll("\\s", "");
  }
}

package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.Begin;
import io.strait.config.command.SetupCommands;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.Services;
import io.strait.node.replication.trail.Placement;
import io.strait.node.spi.capture.Rewindable;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Progress;
import io.strait.persistence.change.Position;
import io.strait.persistence.trail.TrailStore;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** ALTER: moves stopped processes, and says what that skips or repeats. */
final class Repositioning {
  private final Services services;
  private final Control control;

  Repositioning(Services services, Control control) {
    this.services = services;
    this.control = control;
  }

  Reply move(SetupCommands.Reposition alter) {
    Results results = new Results();
    for (Group group : services.catalog().read().select(alter.processes())) {
      results.attempt(group, "moved", () -> results.say(move(group, alter, results)));
    }
    return results.reply();
  }

  private String move(Group group, SetupCommands.Reposition alter, Results results) {
    if (alter.trail() != null && !group.reads(alter.trail())) {
      throw new InputException("it reads another trail; DELETE it and add it again for this one");
    }
    if (alter.begin() == null) {
      return group + " stays as it is: those options change nothing here.";
    }
    if (group.kind() == Group.Kind.MAPPING) {
      throw new InputException("a mapping has no position; each START of it computes all rows");
    } else if (group.kind() == Group.Kind.PLAN) {
      throw new InputException("a load plan has no position; RUN it, or RESTART PLAN");
    } else if (group.task()) {
      throw new InputException("a task has no position; each START of it is a new load");
    }
    Progress progress = control.halt(group).progress();
    String line =
        group.kind() == Group.Kind.EXTRACT
            ? moveExtract(group, alter.begin(), progress, results)
            : moveReader(group, alter.begin(), progress);
    services.report(group.name(), line);
    return line;
  }

  private String moveReader(Group group, Begin begin, Progress progress) {
    String trail = requireNonNull(group.placement()).trail();
    Placement next = new TrailPlaces(services.trails(), trail).find(begin);
    services.catalog().propose(new CatalogEvent.ReaderMoved(group.name(), next, group.capture()));
    long needed = group.needsFrom(progress);
    long pending = needed == progress.event() ? needed + 1 : needed;
    long start = next.startEvent();
    String line = group + " will go on at event " + start + " of trail " + trail + ".";
    if (start > pending) {
      line += " Events " + pending + " to " + (start - 1) + " are skipped.";
    } else if (start < pending) {
      line += " Events " + start + " to " + (pending - 1) + " will be applied a second time.";
    }
    return next.startCsn() == 0
        ? line
        : "%s The transactions of event %s before %s are skipped."
            .formatted(line, start, Position.format(next.startCsn()));
  }

  /** The source is registered anew, so this also replaces a slot that was lost. */
  private String moveExtract(Group extract, Begin begin, Progress progress, Results results) {
    // It has read the log up to its last order, or may have.
    Instant lastRead = Instant.ofEpochMilli(Math.max(extract.addedAt(), extract.order().number()));
    if (begin instanceof Begin.AtTime at
        && !at.instant().isBefore(lastRead)
        && !mustJumpTo(at, extract)) {
      services.catalog().propose(new CatalogEvent.CaptureDeferred(extract.name(), micros(at)));
      return "%s will skip what it has not yet captured and was committed before %s. Those changes will reach no target."
          .formatted(extract, Instant.EPOCH.plus(micros(at), ChronoUnit.MICROS));
    }
    try (SourceDatabase source = services.openSource(services.catalog().read(), extract)) {
      if (begin instanceof Begin.AtTime at && !canRewind(source, at)) {
        throw tooEarly(source, at, "after " + lastRead + ", up to when it may have read the log");
      }
      return registerAnew(extract, source, begin, progress, results);
    }
  }

  /** Without the log up to a later time, the extract cannot get there by skipping what it reads. */
  private boolean mustJumpTo(Begin.AtTime at, Group extract) {
    try (SourceDatabase source = services.openSource(services.catalog().read(), extract)) {
      return canRewind(source, at)
          && source.rewindable().orElseThrow().hasLostLog(requireNonNull(extract.capture()));
    } catch (Fault startWillTell) {
      return false;
    }
  }

  private String registerAnew(
      Group extract, SourceDatabase source, Begin begin, Progress progress, Results results) {
    long from = capturedThrough(extract, progress);
    Selection selection =
        services
            .files()
            .newest(extract.name(), ExtractParams.class)
            .map(Selection::of)
            .orElse(null);
    String capture = requireNonNull(extract.capture());
    Position now = register(source, capture, selection, begin, from, results::say);
    services
        .catalog()
        .propose(
            List.of(
                new CatalogEvent.CaptureRegistered(extract.name(), capture, now),
                new CatalogEvent.CaptureDeferred(extract.name(), 0)));
    return "%s will go on at source position %s. ".formatted(extract, now)
        + (now.csn() == from
            ? "That is where it stood."
            : "The changes from %s up to there are skipped, and will reach no target."
                .formatted(Position.format(from)));
  }

  /** After a crash, a trail can hold more than the extract has reported. */
  private long capturedThrough(Group extract, Progress progress) {
    TrailStore trails = services.trails();
    return services.catalog().read().trailsWrittenBy(extract.name()).stream()
        .flatMap(trail -> trails.event(trail.name(), trails.last(trail.name())).stream())
        .filter(last -> last.batch().capture().equals(extract.capture()))
        .mapToLong(last -> last.batch().position().csn())
        .reduce(
            Math.max(
                progress.csn(), requireNonNullElse(extract.registeredAt(), Position.NONE).csn()),
            Math::max);
  }

  /** Only a source that keeps its log by its own rules has any from before the capture. */
  static Position register(
      SourceDatabase source,
      String capture,
      @Nullable Selection selection,
      Begin begin,
      long earliest,
      Consumer<String> notes) {
    Optional<Rewindable> past = source.rewindable();
    if (past.isPresent() && past.get().takes(begin)) {
      return past.get().register(capture, selection, begin, earliest, notes);
    } else if (begin instanceof Begin.Now) {
      return source.register(capture, selection, notes);
    } else if (begin instanceof Begin.AtTime at) {
      throw tooEarly(source, at, "that is yet to come");
    } else if (past.isPresent()) {
      throw new InputException(
          source.describe() + " has no such position; give SCN n, LSN n or EXTSEQNO n");
    }
    throw new InputException(
        "on "
            + source.describe()
            + " an extract cannot begin at a log file or a commit. To pass a log that is lost or cannot be read, give BEGIN NOW and RELOAD the tables; to skip to a commit, give START REPLICAT name, ATCSN n; to apply a trail again, give ALTER REPLICAT name, EXTSEQNO n");
  }

  private static boolean canRewind(SourceDatabase source, Begin.AtTime at) {
    return !at.instant().isAfter(Instant.now())
        && source.rewindable().filter(past -> past.takes(at)).isPresent();
  }

  private static InputException tooEarly(SourceDatabase source, Begin.AtTime at, String whichTime) {
    return new InputException(
        "on %s Strait cannot take an extract back to %s; give %sBEGIN NOW or a time %s, and load the tables for what came before"
            .formatted(
                source.describe(),
                at.instant(),
                source.rewindable().isPresent() ? "SCN n, LSN n, " : "",
                whichTime));
  }

  static long micros(Begin.AtTime at) {
    return ChronoUnit.MICROS.between(Instant.EPOCH, at.instant());
  }
}

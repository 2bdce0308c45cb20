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
import io.strait.node.support.run.Progress;
import io.strait.persistence.change.Position;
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
    if (begin instanceof Begin.AtTime at) {
      // It has read the log up to its last order, or may have.
      long micros =
          laterThan(
              Instant.ofEpochMilli(Math.max(extract.addedAt(), extract.order().number())), at);
      services.catalog().propose(new CatalogEvent.CaptureDeferred(extract.name(), micros));
      return "%s will skip what it has not yet captured and was committed before %s. Those changes will reach no target."
          .formatted(extract, Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
    }
    long from =
        Math.max(progress.csn(), requireNonNullElse(extract.registeredAt(), Position.NONE).csn());
    Selection selection =
        services
            .files()
            .newest(extract.name(), ExtractParams.class)
            .map(Selection::of)
            .orElse(null);

    String capture = requireNonNull(extract.capture());
    try (SourceDatabase source = services.openSource(services.catalog().read(), extract)) {
      Position now = register(source, capture, selection, begin, from, results::say);
      services
          .catalog()
          .propose(
              List.of(
                  new CatalogEvent.CaptureRegistered(extract.name(), capture, now),
                  new CatalogEvent.CaptureDeferred(extract.name(), 0)));
      return "%s will go on at source position %s. The changes from %s up to there are skipped, and will reach no target."
          .formatted(extract, now, Position.format(from));
    }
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
    if (past.isPresent()) {
      return past.get().register(capture, selection, begin, earliest, notes);
    } else if (begin instanceof Begin.Now) {
      return source.register(capture, selection, notes);
    }
    throw new InputException(
        "an extract begins at BEGIN NOW or at a later time; to apply from a commit on, use START REPLICAT name, ATCSN n");
  }

  /** The time at which an extract is to begin, in microseconds. A log cannot be read again. */
  static long laterThan(Instant earliest, Begin.AtTime at) {
    if (at.instant().isBefore(earliest)) {
      throw new InputException(
          "the source does not keep its log for the extract from "
              + at.instant()
              + " on; give BEGIN NOW or a time after "
              + earliest
              + ", and load the tables for what came before");
    }
    return ChronoUnit.MICROS.between(Instant.EPOCH, at.instant());
  }
}

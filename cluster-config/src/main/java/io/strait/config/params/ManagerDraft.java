package io.strait.config.params;

import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.params.ManagerParams.AutoRestart;
import io.strait.config.params.ManagerParams.PurgeRule;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The policy of mgr.prm, with GoldenGate's defaults. */
final class ManagerDraft {
  /** GoldenGate's default size of a trail file. */
  private static final long FILE_BYTES = 500_000_000;

  private static final Options RESTART_OPTIONS =
      Options.of("RETRIES", "WAITMINUTES", "WAITSECONDS", "RESETMINUTES", "RESETSECONDS");
  private static final Options PURGE_OPTIONS =
      Options.of(
          "USECHECKPOINTS",
          "MINKEEPMINUTES",
          "MINKEEPHOURS",
          "MINKEEPDAYS",
          "MINKEEPFILES",
          "FREQUENCYMINUTES",
          "FREQUENCYHOURS");

  @Nullable Duration lagInfo;
  @Nullable Duration lagCritical;
  @Nullable Duration lagReportEvery;

  private final Notes notes;
  private final List<Groups> autoStart = new ArrayList<>();
  private final List<AutoRestart> autoRestart = new ArrayList<>();
  private final List<PurgeRule> purge = new ArrayList<>();

  ManagerDraft(Notes notes) {
    this.notes = notes;
  }

  void autoStart(Cursor in) {
    autoStart.add(NameReader.groups(in, Options.of()));
  }

  void autoRestart(Cursor in) {
    Groups groups = NameReader.groups(in, RESTART_OPTIONS);
    int retries = 2;
    Duration delay = Duration.ofMinutes(2);
    Duration reset = Duration.ofHours(2);
    while (in.hasMore()) {
      String option = RESTART_OPTIONS.next(in);
      switch (option) {
        case "RETRIES" -> retries = (int) Values.number(in, "a count", 0, 1_000_000);
        case "WAITMINUTES", "WAITSECONDS" -> delay = duration(in, option, "WAIT");
        default -> reset = duration(in, option, "RESET");
      }
    }
    autoRestart.add(new AutoRestart(groups, retries, delay, reset));
  }

  void purge(Cursor in) {
    NamePattern trails = NameReader.trails(in);
    Duration keep = null;
    long files = 0;
    int filesAt = 0;
    while (in.hasMore()) {
      int start = in.offset();
      if (in.accept("NOUSECHECKPOINTS")) {
        throw in.error(
            start, "NOUSECHECKPOINTS would purge changes that were never applied; remove it");
      }
      String option = PURGE_OPTIONS.next(in);
      switch (option) {
        case "USECHECKPOINTS" -> {}
        case "MINKEEPFILES" -> {
          files = Values.number(in, "a count", 0, 1_000_000);
          filesAt = start;
        }
        case "FREQUENCYMINUTES", "FREQUENCYHOURS" -> {
          duration(in, option, "FREQUENCY");
          notes.noEffect(start, option, "purge runs all the time");
        }
        default -> keep = duration(in, option, "MINKEEP");
      }
    }
    if (keep != null && files > 0) {
      notes.noEffect(filesAt, "MINKEEPFILES", "a time to keep cancels it");
    }
    purge.add(
        keep == null
            ? new PurgeRule(trails, Duration.ZERO, files * FILE_BYTES)
            : new PurgeRule(trails, keep, 0));
  }

  ManagerParams finish() {
    return new ManagerParams(
        List.copyOf(autoStart),
        List.copyOf(autoRestart),
        List.copyOf(purge),
        lagInfo,
        lagCritical,
        lagReportEvery);
  }

  /** The option's name ends in its unit. */
  private static Duration duration(Cursor in, String option, String prefix) {
    return Values.duration(in, ChronoUnit.valueOf(option.substring(prefix.length())), 0);
  }
}

package io.strait.config.params;

import io.strait.config.syntax.Values;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;

/** The coordinator's policy. */
final class ManagerParameters {
  private ManagerParameters() {}

  static void define(Parameters table) {
    Set<FileKind> manager = FileKind.MANAGER.only();
    table.built(
        "AUTOSTART [EXTRACT|REPLICAT|ER] pattern",
        manager,
        "Starts these processes when the cluster starts",
        (draft, in, start) -> draft.manager.autoStart(in));
    table.built(
        "AUTORESTART [EXTRACT|REPLICAT|ER] pattern [, RETRIES n] [, WAITMINUTES|WAITSECONDS n]"
            + " [, RESETMINUTES|RESETSECONDS n]",
        manager,
        "Starts these processes again after an abend",
        (draft, in, start) -> draft.manager.autoRestart(in));
    table.built(
        "PURGEOLDEXTRACTS trail-pattern [, USECHECKPOINTS]"
            + " [, MINKEEPMINUTES|MINKEEPHOURS|MINKEEPDAYS|MINKEEPFILES n]",
        Set.of(FileKind.MANAGER, FileKind.EXTRACT, FileKind.REPLICAT),
        "How much of these trails to keep after every reader has passed it",
        (draft, in, start) -> {
          if (draft.identity.is(FileKind.EXTRACT) || draft.identity.is(FileKind.REPLICAT)) {
            draft.notes.noEffect(start, "PURGEOLDEXTRACTS", "only mgr.prm says what to keep");
            UnusedArguments.skip(in);
          } else {
            draft.manager.purge(in);
          }
        });
    for (ChronoUnit unit : List.of(ChronoUnit.SECONDS, ChronoUnit.MINUTES, ChronoUnit.HOURS)) {
      table.built(
          "LAGINFO" + unit.name() + " n",
          manager,
          "Lag above this is noted in the report",
          (draft, in, start) -> draft.manager.lagInfo = Values.duration(in, unit, 0));
      table.built(
          "LAGCRITICAL" + unit.name() + " n",
          manager,
          "Lag above this raises an alarm",
          (draft, in, start) -> draft.manager.lagCritical = Values.duration(in, unit, 0));
      table.built(
          "LAGREPORT" + unit.name() + " n",
          manager,
          "How often lag above LAGINFO is noted",
          (draft, in, start) -> draft.manager.lagReportEvery = Values.duration(in, unit, 1));
    }
  }
}

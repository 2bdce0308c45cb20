package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.names.TablePattern;
import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.MapRule;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Progress;
import io.strait.persistence.change.Position;

/** Refuses a new table whose own start position the replicat has passed without that table. */
final class StartPositions {
  static void requireAhead(Services services, Worker.Attempt attempt, ReplicatParams params) {
    Group replicat = attempt.group();
    Remembered checked = new Remembered(services.memoryOf(replicat), "start positions checked");
    int earlier = (int) checked.read();
    if (earlier == replicat.order().paramsVersion() || replicat.task()) {
      return;
    }
    Progress reached = attempt.known();
    if (reached.placement() == requireNonNull(replicat.placement()).id()) {
      for (MapRule rule : params.maps()) {
        if (rule.fromCsn() > 0
            && rule.fromCsn() < reached.csn()
            && lacked(services, replicat, earlier, rule.source())) {
          throw new Fault(
              Code.BAD_PARAMETERS,
              "MAP %s is to start at %s, but the replicat has come to %s without it, so any changes in between would be lost."
                  .formatted(
                      rule.source(),
                      Position.format(rule.fromCsn()),
                      Position.format(reached.csn())),
              "Copy the table again while the replicat stays stopped, and give that position. Or give >= %s, START the replicat, and RELOAD the table."
                  .formatted(Position.format(reached.csn())));
        }
      }
    }
    checked.write(replicat.order().paramsVersion());
  }

  /** False if nothing is known of that version, as after an upgrade. */
  private static boolean lacked(
      Services services, Group replicat, int version, TablePattern tables) {
    return services
        .params()
        .version(replicat.name(), version)
        .map(file -> Selection.of(services.files().parse(file, ReplicatParams.class)))
        .filter(
            mapped ->
                mapped.included().stream().noneMatch(each -> takes(each, tables))
                    || mapped.excluded().stream().anyMatch(each -> takes(each, tables)))
        .isPresent();
  }

  private static boolean takes(TablePattern earlier, TablePattern now) {
    return now.isWildcard()
        ? earlier.covers(now)
        : earlier.matches(now.schema().text(), now.table().text());
  }

  private StartPositions() {}
}

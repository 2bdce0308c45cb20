package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.names.CommitNumbers;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.MapRule;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Progress;
import io.strait.persistence.change.Position;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Refuses a new start position that the replicat has passed. What it has applied since then is not
 * in the table's copy.
 */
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
            && !awaitsReload(attempt, rule)
            && lacked(services, replicat, earlier, rule)) {

          throw new Fault(
              Code.BAD_PARAMETERS,
              "MAP %s is to start at %s, but the replicat has come to %s already, so the table's copy would lack the changes in between, and they would be lost."
                  .formatted(
                      rule.source(),
                      Position.format(rule.fromCsn()),
                      Position.format(reached.csn())),
              "Copy the table again while the replicat stays stopped, and give that position. Or give >= %s, START the replicat, and RELOAD the table.%s"
                  .formatted(Position.format(reached.csn()), ifFromGtid(rule, reached.csn())));
        }
      }
    }
    checked.write(replicat.order().paramsVersion());
  }

  /** False if nothing is known of that version, as after an upgrade. */
  private static boolean lacked(Services services, Group replicat, int version, MapRule rule) {
    return services
        .params()
        .version(replicat.name(), version)
        .map(file -> services.files().parse(file, ReplicatParams.class))
        .filter(
            earlier ->
                earlier.maps().stream()
                        .noneMatch(
                            each ->
                                each.fromCsn() == rule.fromCsn()
                                    && takes(each.source(), rule.source())
                                    && hasSameTarget(each, rule))
                    || earlier.excluded().stream().anyMatch(each -> takes(each, rule.source())))
        .isPresent();
  }

  private static boolean hasSameTarget(MapRule earlier, MapRule now) {
    return Stream.<Function<TablePattern, NamePattern>>of(TablePattern::schema, TablePattern::table)
        .allMatch(
            part -> {
              String source = part.apply(now.source()).text();
              return part.apply(earlier.target())
                  .filledWith(source)
                  .equalsIgnoreCase(part.apply(now.target()).filledWith(source));
            });
  }

  private static boolean takes(TablePattern earlier, TablePattern now) {
    return now.isWildcard()
        ? earlier.covers(now)
        : earlier.matches(now.schema().text(), now.table().text());
  }

  /** A reload that is yet to come brings the changes in between. The order has past ones too. */
  private static boolean awaitsReload(Worker.Attempt attempt, MapRule rule) {
    return attempt.run().steering().reloads().stream()
        .flatMap(request -> request.tables().stream())
        .anyMatch(pattern -> takes(pattern, rule.source()));
  }

  /** The source's engine is not known here, as it may be out of reach. */
  private static String ifFromGtid(MapRule rule, long reached) {
    long moved = CommitNumbers.movedLike(reached, rule.fromCsn()).orElse(0);
    return moved < reached
        ? ""
        : " But if the position is a GTID, and the copy was made since the extract's last move with ALTER, begin at %s instead, with >=."
            .formatted(Position.format(moved));
  }

  private StartPositions() {}
}

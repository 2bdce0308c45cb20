package io.strait.node.api.commands;

import io.strait.config.api.Reply;
import io.strait.config.api.Verification;
import io.strait.config.command.CutoverCommands;
import io.strait.config.command.VerifyCommands;
import io.strait.config.names.TablePattern;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.replication.verify.Verifier;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import java.util.List;

/** Carries out VERIFY and CUTOVER, which the client follows alike. */
final class VerifyHandlers {
  private static final int MOST_TRIES = 3;

  private final Incarnation.Joined node;
  private final Comparisons comparisons = new Comparisons();

  private VerifyHandlers(Incarnation.Joined node) {
    this.node = node;
  }

  static void register(Handlers handlers, Incarnation.Joined node) {
    VerifyHandlers own = new VerifyHandlers(node);
    handlers.on(
        VerifyCommands.Verify.class,
        (verify, context) -> own.verify(verify.replicat(), verify.tables(), false));
    handlers.on(
        VerifyCommands.Repair.class,
        (repair, context) -> own.verify(repair.replicat(), repair.tables(), true));
    handlers.on(
        CutoverCommands.Cutover.class,
        (cutover, context) ->
            own.comparisons.start(
                (scope, progress) -> new CutoverRun(node, cutover, scope).run(progress)));
    handlers.on(
        CutoverCommands.CompareSchema.class,
        (compare, context) -> CutoverRun.compareSchema(node, compare));
    handlers.on(
        VerifyCommands.Follow.class, (follow, context) -> own.comparisons.follow(follow.id()));
  }

  private Reply verify(String replicat, List<TablePattern> tables, boolean repairs)
      throws InterruptedException {
    return comparisons.start(
        (scope, progress) -> {
          LiveReplication replication = new LiveReplication(node, replicat, scope);
          Verification found = untilDone(new Verifier(replication, tables, repairs, progress));
          if (found.hasDifferences()) {
            replication.cutoverMemory().forgetPreparation();
          }
          long repaired = found.tables().stream().mapToLong(Verification.Table::repaired).sum();
          node.services()
              .report(
                  replication.replicat().name(),
                  "Verified. "
                      + (repaired > 0 ? Words.count(repaired, "row") + " repaired. " : "")
                      + found.summary());
          return found;
        });
  }

  /** A pump that is restarted loses its snapshot. What has been repaired by then stays so. */
  private static Verification untilDone(Verifier first) throws InterruptedException {
    Verifier verifier = first;
    for (int tries = 1; ; tries++) {
      try {
        return verifier.run();
      } catch (Fault fault) {
        if (fault.code() != Code.LOAD_BROKEN_OFF || tries == MOST_TRIES) {
          throw fault;
        }
        verifier = verifier.anew();
      }
    }
  }
}

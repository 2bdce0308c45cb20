package io.strait.cli.session;

import io.strait.cli.http.Retry;
import io.strait.config.command.Command;
import java.util.Set;

/** Which commands are safe to send twice. One that is not listed is not. */
final class Retries {
  private static final Set<Class<? extends Command>> REPEATABLE =
      Set.of(
          Command.Info.class,
          Command.InfoCluster.class,
          Command.InfoConnection.class,
          Command.InfoToken.class,
          Command.InfoTrail.class,
          Command.Lag.class,
          Command.Stats.class,
          Command.ViewAudit.class,
          Command.ViewParams.class,
          Command.ViewReport.class,
          Command.ExportParams.class,
          Command.TestConnection.class,
          Command.DbLogin.class,
          // These name a state to be in, not a step to take.
          Command.Start.class,
          Command.Stop.class,
          Command.DrainNode.class,
          Command.AddTrandata.class);

  private Retries() {}

  static Retry of(Command command) {
    if (command instanceof Command.Wait) {
      return Retry.THROUGH_OUTAGE;
    }
    return REPEATABLE.contains(command.getClass()) ? Retry.REPEATABLE : Retry.UNLESS_TAKEN;
  }
}

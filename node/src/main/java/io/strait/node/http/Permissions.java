package io.strait.node.http;

import io.strait.config.access.Role;
import io.strait.config.command.Command;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The least role for each route and each command. What needs more than a viewer is audited. */
final class Permissions {
  private static final Map<Object, Role> LEAST = new HashMap<>();

  static {
    allow(
        Role.VIEWER,
        Route.COMMAND,
        Route.READ_PARAMS,
        Route.FOLLOW_PIPELINE,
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
        Command.Wait.class,
        // The client carries these out, and a node only says so.
        Command.EditParams.class,
        Command.ImportParams.class,
        Command.Obey.class,
        Command.Help.class,
        Command.Exit.class);
    allow(
        Role.OPERATOR,
        Command.Start.class,
        Command.Stop.class,
        Command.DrainNode.class,
        Command.TestConnection.class,
        Command.DbLogin.class);
    allow(
        Role.ADMINISTRATOR,
        Route.STORE_PARAMS,
        Route.SET_UP_PIPELINE,
        Command.AddConnection.class,
        Command.AlterConnection.class,
        Command.DeleteConnection.class,
        Command.AddToken.class,
        Command.DeleteToken.class,
        Command.AddTrandata.class,
        Command.AddExtract.class,
        Command.AddPump.class,
        Command.AddReplicat.class,
        Command.AddTrail.class,
        Command.DeleteTrail.class,
        Command.Reposition.class,
        Command.Delete.class);
    allow(Role.PUMP, Route.OPEN_TRAIL, Route.APPEND_TO_TRAIL);
  }

  static Role least(Route route) {
    return LEAST.getOrDefault(route, Role.ADMINISTRATOR);
  }

  static Role least(Command command) {
    return LEAST.getOrDefault(command.getClass(), Role.ADMINISTRATOR);
  }

  /** The routes, and the classes of the commands. */
  static Set<Object> listed() {
    return Set.copyOf(LEAST.keySet());
  }

  private static void allow(Role role, Object... routesAndCommands) {
    for (Object each : routesAndCommands) {
      LEAST.put(each, role);
    }
  }

  private Permissions() {}
}

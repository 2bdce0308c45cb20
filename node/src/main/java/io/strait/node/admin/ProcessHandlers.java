package io.strait.node.admin;

import io.strait.config.command.ClusterCommands;
import io.strait.config.command.ProcessCommands;
import io.strait.config.command.SetupCommands;
import io.strait.node.catalog.Group;
import io.strait.node.cluster.Incarnation;

/** Carries out the commands that add, run and delete processes. */
final class ProcessHandlers {
  private ProcessHandlers() {}

  static void register(Handlers handlers, Incarnation.Joined node) {
    Setup setup = new Setup(node);
    Control control = new Control(node);
    handlers.on(
        SetupCommands.AddExtract.class,
        (add, context) -> setup.addExtract(add.name(), context.login()));
    handlers.on(
        SetupCommands.AddPump.class,
        (add, context) -> setup.addReader(add.name(), Group.Kind.PUMP, add.trail(), add.begin()));
    handlers.on(
        SetupCommands.AddReplicat.class,
        (add, context) ->
            setup.addReader(add.name(), Group.Kind.REPLICAT, add.trail(), add.begin()));
    handlers.on(SetupCommands.AddTrail.class, (add, context) -> setup.addTrail(add));
    handlers.on(
        SetupCommands.DeleteTrail.class, (delete, context) -> setup.deleteTrail(delete.trail()));
    handlers.on(
        SetupCommands.Reposition.class,
        (move, context) -> setup.reposition(move.process(), move.begin()));
    handlers.on(
        ProcessCommands.Delete.class,
        (delete, context) -> setup.delete(delete.processes(), delete.force()));
    handlers.on(ProcessCommands.Start.class, (start, context) -> control.start(start.processes()));
    handlers.on(ProcessCommands.Stop.class, (stop, context) -> control.stop(stop.processes()));
    handlers.on(
        ClusterCommands.DrainNode.class,
        (drain, context) -> control.drain(drain.address(), drain.drained()));
    handlers.on(
        ProcessCommands.Wait.class,
        (wait, context) -> new CatchUp(node, wait.name()).await(wait.timeout()));
  }
}

package io.strait.node.api.commands;

import io.strait.config.command.ClusterCommands;
import io.strait.config.command.ProcessCommands;
import io.strait.config.command.SendCommands;
import io.strait.config.command.SetupCommands;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.support.run.Steering;

/** Carries out the commands that add, run and delete processes. */
final class ProcessHandlers {
  private ProcessHandlers() {}

  static void register(Handlers handlers, Incarnation.Joined node) {
    Setup setup = new Setup(node);
    Control control = new Control(node);
    handlers.on(
        SetupCommands.AddExtract.class,
        (add, context) -> setup.addExtract(add.name(), add.begin(), context));
    handlers.on(
        SetupCommands.AddExtractTask.class,
        (add, context) -> setup.addTask(add.name(), Group.Kind.EXTRACT, null));
    handlers.on(
        SetupCommands.AddReplicatTask.class,
        (add, context) -> setup.addTask(add.name(), Group.Kind.REPLICAT, add.trail()));
    handlers.on(
        SetupCommands.AddPump.class,
        (add, context) -> setup.addReader(add.name(), Group.Kind.PUMP, add.trail(), add.begin()));
    handlers.on(
        SetupCommands.AddReplicat.class,
        (add, context) ->
            setup.addReader(add.name(), Group.Kind.REPLICAT, add.trail(), add.begin()));
    handlers.on(SetupCommands.AddTrail.class, (add, context) -> setup.addTrail(add));
    handlers.on(
        SetupCommands.DeleteTrail.class, (delete, context) -> setup.deleteTrails(delete.trails()));
    handlers.on(
        SetupCommands.Reposition.class,
        (move, context) -> new Repositioning(node.services(), control).move(move));
    handlers.on(
        ProcessCommands.Delete.class,
        (delete, context) -> setup.delete(delete.processes(), delete.force()));
    handlers.on(
        ProcessCommands.Start.class,
        (start, context) -> control.start(start.processes(), Steering.NONE, context.request()));
    handlers.on(
        ProcessCommands.StartPast.class,
        (start, context) ->
            control.start(
                start.processes(),
                new Steering(start.skips() ? System.currentTimeMillis() : 0, start.fromCsn(), null),
                context.request()));
    handlers.on(
        ProcessCommands.Stop.class,
        (stop, context) -> control.stop(stop.processes(), stop.abrupt()));
    SendRequests sending = new SendRequests(node);
    handlers.on(
        SendCommands.HandleCollisions.class,
        (send, context) -> sending.handleCollisions(send.processes(), send.on()));
    handlers.on(SendCommands.Resume.class, (send, context) -> sending.resume(send.processes()));
    handlers.on(
        SendCommands.ShowTransactions.class, (send, context) -> sending.showTransactions(send));
    handlers.on(
        SendCommands.SkipTransaction.class, (send, context) -> sending.skipTransaction(send));
    handlers.on(SendCommands.Report.class, (send, context) -> sending.report(send.processes()));
    handlers.on(
        SendCommands.Moot.class,
        (send, context) -> sending.toEach(send.processes(), group -> send.answer()));
    handlers.on(
        ClusterCommands.DrainNode.class,
        (drain, context) -> control.drain(drain.address(), drain.drained()));
    handlers.on(
        ProcessCommands.Wait.class,
        (wait, context) ->
            new CatchUp(node, node.services().catalog().read().groupOrPipeline(wait.name()).name())
                .onlyArrived(wait.arrived())
                .orToItsEnd()
                .await(wait.timeout()));
  }
}

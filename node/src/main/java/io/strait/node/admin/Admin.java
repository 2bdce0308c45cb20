package io.strait.node.admin;

import io.strait.config.InputException;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.Reply;
import io.strait.config.command.Command;
import io.strait.config.command.CommandParser;
import io.strait.node.catalog.Group;
import io.strait.node.cluster.Incarnation;
import io.strait.node.process.Services;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries out the admin language on any node. Every call blocks until it has taken effect. */
public final class Admin {
  private interface Handler<C> {
    Reply handle(C command, @Nullable String login) throws InterruptedException;
  }

  private final Map<Class<?>, Handler<Command>> handlers = new HashMap<>();
  private final ParamFiles params;
  private final Pipelines pipelines;

  public Admin(Incarnation.Joined node) {
    Services services = node.services();
    Connections connections = new Connections(services);
    Inspection inspection = new Inspection(node);
    Control control = new Control(node);
    Setup setup = new Setup(node);
    params = new ParamFiles(services);
    pipelines = new Pipelines(node, setup, control, inspection);

    on(Command.AddConnection.class, (add, login) -> connections.add(add));
    on(Command.AlterConnection.class, (alter, login) -> connections.alter(alter));
    on(Command.DeleteConnection.class, (delete, login) -> connections.delete(delete.name()));
    on(Command.InfoConnection.class, (info, login) -> connections.list(info.names()));
    on(Command.TestConnection.class, (test, login) -> connections.test(test.name()));
    on(Command.DbLogin.class, (dblogin, login) -> connections.test(dblogin.connection()));
    on(Command.AddTrandata.class, (add, login) -> connections.addTrandata(add.tables(), login));
    on(Command.ExportParams.class, (export, login) -> params.all());
    on(Command.ViewParams.class, (view, login) -> params.view(view.name(), view.version()));
    on(Command.AddExtract.class, (add, login) -> setup.addExtract(add.name(), login));
    on(
        Command.AddPump.class,
        (add, login) -> setup.addReader(add.name(), Group.Kind.PUMP, add.trail(), add.begin()));
    on(
        Command.AddReplicat.class,
        (add, login) -> setup.addReader(add.name(), Group.Kind.REPLICAT, add.trail(), add.begin()));
    on(Command.AddTrail.class, (add, login) -> setup.addTrail(add));
    on(Command.DeleteTrail.class, (delete, login) -> setup.deleteTrail(delete.trail()));
    on(Command.Reposition.class, (move, login) -> setup.reposition(move.process(), move.begin()));
    on(Command.Delete.class, (delete, login) -> setup.delete(delete.processes(), delete.force()));
    on(Command.Start.class, (start, login) -> control.start(start.processes()));
    on(Command.Stop.class, (stop, login) -> control.stop(stop.processes()));
    on(Command.DrainNode.class, (drain, login) -> control.drain(drain.address(), drain.drained()));
    on(Command.Wait.class, (wait, login) -> new CatchUp(node, wait.name()).await(wait.timeout()));
    on(Command.Info.class, (info, login) -> inspection.processes(info.processes()));
    on(Command.Lag.class, (lag, login) -> inspection.processes(lag.processes()));
    on(Command.Stats.class, (stats, login) -> inspection.stats(stats.processes()));
    on(Command.InfoCluster.class, (info, login) -> inspection.cluster());
    on(Command.InfoTrail.class, (info, login) -> inspection.trails(info.trails()));
    on(Command.ViewReport.class, (view, login) -> inspection.report(view.name()));
  }

  private <C extends Command> void on(Class<C> type, Handler<C> handler) {
    handlers.put(type, (command, login) -> handler.handle(type.cast(command), login));
  }

  public Reply run(CommandRequest request) throws InterruptedException {
    Command command = CommandParser.parse(request.command());
    Handler<Command> handler = handlers.get(command.getClass());
    if (handler == null) {
      throw new InputException(
          "this command is the client's to carry out; give it to the strait program");
    }
    return handler.handle(command, request.login());
  }

  public ParamFiles params() {
    return params;
  }

  public Pipelines pipelines() {
    return pipelines;
  }
}

package io.strait.node.admin;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.Command;
import io.strait.node.catalog.Group;
import io.strait.node.cluster.Incarnation;
import io.strait.node.process.Services;
import io.strait.node.security.Audit;
import io.strait.node.security.Caller;
import io.strait.node.security.Tokens;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries out the admin language on any node. Every call blocks until it has taken effect. */
public final class Admin {
  private interface Handler<C> {
    Reply handle(C command, Context context) throws InterruptedException;
  }

  /** Who gives a command, and the connection of their last DBLOGIN. */
  private record Context(Caller caller, @Nullable String login) {}

  private final Map<Class<?>, Handler<Command>> handlers = new HashMap<>();
  private final ParamFiles params;
  private final Pipelines pipelines;

  public Admin(Incarnation.Joined node, Tokens tokens, Audit audit) {
    Services services = node.services();
    Connections connections = new Connections(services);
    Inspection inspection = new Inspection(node);
    Control control = new Control(node);
    Setup setup = new Setup(node);
    AccessControl access = new AccessControl(tokens, audit);
    params = new ParamFiles(services);
    pipelines = new Pipelines(node, setup, control, inspection);

    on(Command.AddConnection.class, (add, context) -> connections.add(add));
    on(Command.AlterConnection.class, (alter, context) -> connections.alter(alter));
    on(Command.DeleteConnection.class, (delete, context) -> connections.delete(delete.name()));
    on(Command.InfoConnection.class, (info, context) -> connections.list(info.names()));
    on(Command.TestConnection.class, (test, context) -> connections.test(test.name()));
    on(Command.DbLogin.class, (dblogin, context) -> connections.logIn(dblogin.connection()));
    on(
        Command.AddTrandata.class,
        (add, context) -> connections.addTrandata(add.tables(), context.login()));
    on(Command.ExportParams.class, (export, context) -> params.all());
    on(Command.ViewParams.class, (view, context) -> params.view(view.name(), view.version()));
    on(Command.AddExtract.class, (add, context) -> setup.addExtract(add.name(), context.login()));
    on(
        Command.AddPump.class,
        (add, context) -> setup.addReader(add.name(), Group.Kind.PUMP, add.trail(), add.begin()));
    on(
        Command.AddReplicat.class,
        (add, context) ->
            setup.addReader(add.name(), Group.Kind.REPLICAT, add.trail(), add.begin()));
    on(Command.AddTrail.class, (add, context) -> setup.addTrail(add));
    on(Command.DeleteTrail.class, (delete, context) -> setup.deleteTrail(delete.trail()));
    on(Command.Reposition.class, (move, context) -> setup.reposition(move.process(), move.begin()));
    on(Command.Delete.class, (delete, context) -> setup.delete(delete.processes(), delete.force()));
    on(Command.Start.class, (start, context) -> control.start(start.processes()));
    on(Command.Stop.class, (stop, context) -> control.stop(stop.processes()));
    on(
        Command.DrainNode.class,
        (drain, context) -> control.drain(drain.address(), drain.drained()));
    on(Command.Wait.class, (wait, context) -> new CatchUp(node, wait.name()).await(wait.timeout()));
    on(Command.Info.class, (info, context) -> inspection.processes(info.processes()));
    on(Command.Lag.class, (lag, context) -> inspection.processes(lag.processes()));
    on(Command.Stats.class, (stats, context) -> inspection.stats(stats.processes()));
    on(Command.InfoCluster.class, (info, context) -> inspection.cluster());
    on(Command.InfoTrail.class, (info, context) -> inspection.trails(info.trails()));
    on(Command.ViewReport.class, (view, context) -> inspection.report(view.name()));
    on(Command.AddToken.class, (add, context) -> access.add(add, context.caller()));
    on(Command.DeleteToken.class, (delete, context) -> access.delete(delete.name()));
    on(Command.InfoToken.class, (info, context) -> access.list(info.names()));
    on(Command.ViewAudit.class, (view, context) -> access.viewAudit(view.entries()));
  }

  private <C extends Command> void on(Class<C> type, Handler<C> handler) {
    handlers.put(type, (command, context) -> handler.handle(type.cast(command), context));
  }

  public Reply run(Command command, @Nullable String login, Caller caller)
      throws InterruptedException {
    Handler<Command> handler = handlers.get(command.getClass());
    if (handler == null) {
      throw new InputException(
          "this command is the client's to carry out; give it to the strait program");
    }
    return handler.handle(command, new Context(caller, login));
  }

  public ParamFiles params() {
    return params;
  }

  public Pipelines pipelines() {
    return pipelines;
  }
}

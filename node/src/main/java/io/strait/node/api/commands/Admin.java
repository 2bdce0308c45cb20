package io.strait.node.api.commands;

import io.strait.config.api.CommandRequest;
import io.strait.config.api.Reply;
import io.strait.config.command.Command;
import io.strait.node.api.security.Audit;
import io.strait.node.api.security.Caller;
import io.strait.node.api.security.Tokens;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Services;

/** Carries out the admin language on any node. Every call blocks until it has taken effect. */
public final class Admin {
  private final Handlers handlers = new Handlers();
  private final Services services;
  private final ParamFiles params;
  private final Pipelines pipelines;

  public Admin(Incarnation.Joined node, Tokens tokens, Audit audit) {
    Inspection inspection = new Inspection(node);
    services = node.services();
    params = new ParamFiles(services);
    pipelines = new Pipelines(node, new Setup(node), new Control(node), inspection);
    params.register(handlers);
    pipelines.register(handlers);
    inspection.register(handlers);
    new Statistics(node).register(handlers);
    new Connections(services).register(handlers);
    new LoginHandlers(services).register(handlers);
    new Logs(services).register(handlers);
    new ChangeJournalHandlers(services).register(handlers);
    new PlanHandlers(node).register(handlers);
    new AccessControl(tokens, audit).register(handlers);
    ProcessHandlers.register(handlers, node);
    TrailHandlers.register(handlers, node);
    ReloadHandlers.register(handlers, node);
    VerifyHandlers.register(handlers, node);
    MappingHandlers.register(handlers, node);
    DeliveryHandlers.register(handlers, node);
  }

  public Reply run(Command command, CommandRequest request, Caller caller)
      throws InterruptedException {
    return handlers.run(
        command, new Handlers.Context(caller, DbSession.of(services, request), request.id()));
  }

  public ParamFiles params() {
    return params;
  }

  public Pipelines pipelines() {
    return pipelines;
  }
}

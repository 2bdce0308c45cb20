package io.strait.node.admin;

import io.strait.config.api.Reply;
import io.strait.config.command.Command;
import io.strait.node.cluster.Incarnation;
import io.strait.node.security.Audit;
import io.strait.node.security.Caller;
import io.strait.node.security.Tokens;
import org.jspecify.annotations.Nullable;

/** Carries out the admin language on any node. Every call blocks until it has taken effect. */
public final class Admin {
  private final Handlers handlers = new Handlers();
  private final ParamFiles params;
  private final Pipelines pipelines;

  public Admin(Incarnation.Joined node, Tokens tokens, Audit audit) {
    Inspection inspection = new Inspection(node);
    params = new ParamFiles(node.services());
    pipelines = new Pipelines(node, new Setup(node), new Control(node), inspection);
    params.register(handlers);
    inspection.register(handlers);
    new Connections(node.services()).register(handlers);
    new AccessControl(tokens, audit).register(handlers);
    ProcessHandlers.register(handlers, node);
    TrailHandlers.register(handlers, node);
    ReloadHandlers.register(handlers, node);
    DeliveryHandlers.register(handlers, node);
  }

  public Reply run(Command command, @Nullable String login, Caller caller)
      throws InterruptedException {
    return handlers.run(command, new Handlers.Context(caller, login));
  }

  public ParamFiles params() {
    return params;
  }

  public Pipelines pipelines() {
    return pipelines;
  }
}

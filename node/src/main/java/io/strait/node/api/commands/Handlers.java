package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.Command;
import io.strait.node.api.security.Caller;
import io.strait.node.spi.connection.Endpoint;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What carries out each command on a node. Every subject registers its own. */
final class Handlers {
  interface Handler<C> {
    Reply handle(C command, Context context) throws InterruptedException;
  }

  /**
   * Who gives a command, their last DBLOGIN, and the id that a command keeps if it is sent again.
   */
  record Context(Caller caller, DbSession session, @Nullable String request) {
    /** The connection of the DBLOGIN; null if there was none. */
    @Nullable String login() {
      return session.login() == null ? null : session.connection();
    }

    /** That connection, as the DBLOGIN's user. Fails if there was none. */
    Endpoint endpoint() {
      return session.endpoint();
    }
  }

  private final Map<Class<?>, Handler<Command>> byType = new HashMap<>();

  <C extends Command> void on(Class<C> type, Handler<C> handler) {
    byType.put(type, (command, context) -> handler.handle(type.cast(command), context));
  }

  Reply run(Command command, Context context) throws InterruptedException {
    Handler<Command> handler = byType.get(command.getClass());
    if (handler == null) {
      throw new InputException(
          "this command is the client's to carry out; give it to the strait program");
    }
    return handler.handle(command, context);
  }
}

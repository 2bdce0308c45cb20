package io.strait.cli.io;

import io.strait.config.command.Command;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** The commands in which the client has a part. Any other is sent to a node as it was typed. */
public final class Actions {
  private final Map<Class<?>, BiConsumer<Command, String>> byType = new HashMap<>();

  /** The action is given the command and its text. */
  public <C extends Command> void on(Class<C> type, BiConsumer<C, String> action) {
    byType.put(type, (command, line) -> action.accept(type.cast(command), line));
  }

  /** Returns whether the command has an action. */
  public boolean run(Command command, String line) {
    BiConsumer<Command, String> action = byType.get(command.getClass());
    if (action != null) {
      action.accept(command, line);
    }
    return action != null;
  }
}

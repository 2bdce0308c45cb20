package io.strait.config.command;

/** The commands that load tables afresh. */
public final class ReloadCommands {
  private ReloadCommands() {}

  static void define(CommandTable table) {}
}

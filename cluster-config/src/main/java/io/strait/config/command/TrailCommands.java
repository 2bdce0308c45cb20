package io.strait.config.command;

/** The commands that look into trails and carry them between clusters. */
public final class TrailCommands {
  private TrailCommands() {}

  static void define(CommandTable table) {}
}

package io.strait.config.command;

/** The commands about file targets. */
public final class DeliveryCommands {
  private DeliveryCommands() {}

  static void define(CommandTable table) {}
}

package io.strait.config.command;

import io.strait.config.access.Role;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.List;
import java.util.stream.Stream;

/** The commands about tokens and the audit log. */
public final class AccessCommands {
  public record AddToken(String name, Role role) implements Command {}

  public record DeleteToken(String name) implements Command {}

  public record InfoToken(NamePattern names) implements Command.Reads {}

  /** The latest so many entries. */
  public record ViewAudit(int entries) implements Command.Reads {}

  private static final int USUAL_ENTRIES = 100;
  private static final int MOST_ENTRIES = 10_000;

  private AccessCommands() {}

  static void define(CommandTable table) {
    table.add(
        "ADD TOKEN",
        "name, ROLE VIEWER|OPERATOR|ADMINISTRATOR|PUMP",
        "Makes a credential for a person, a program or another cluster, and shows it once",
        AccessCommands::addToken);
    table.add(
        "DELETE TOKEN", "name", "Revokes a token", in -> new DeleteToken(NameReader.token(in)));
    table.add(
        "INFO TOKEN",
        "[pattern]",
        "Lists the names and roles of tokens",
        AccessCommands::infoToken);
    table.add(
        "VIEW AUDIT",
        "[LAST n]",
        "Shows who changed what, and who was refused",
        AccessCommands::viewAudit);
  }

  private static Command addToken(Cursor in) {
    String name = NameReader.token(in);
    in.keyword(List.of("ROLE"));
    String role = in.keyword(Stream.of(Role.values()).map(Role::name).toList());
    return new AddToken(name, Role.valueOf(role));
  }

  private static Command infoToken(Cursor in) {
    return new InfoToken(in.hasMore() ? NameReader.tokens(in) : NamePattern.ANY);
  }

  private static Command viewAudit(Cursor in) {
    if (!in.hasMore()) {
      return new ViewAudit(USUAL_ENTRIES);
    }
    in.keyword(List.of("LAST"));
    return new ViewAudit((int) Values.number(in, "a number of entries", 1, MOST_ENTRIES));
  }
}

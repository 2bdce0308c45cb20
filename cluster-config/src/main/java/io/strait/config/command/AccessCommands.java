package io.strait.config.command;

import io.strait.config.access.Role;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.List;
import java.util.stream.Stream;

/** Reads the commands about tokens and the audit log. */
final class AccessCommands {
  private static final int USUAL_ENTRIES = 100;
  private static final int MOST_ENTRIES = 10_000;

  private AccessCommands() {}

  static Command addToken(Cursor in) {
    String name = NameReader.token(in);
    in.keyword(List.of("ROLE"));
    String role = in.keyword(Stream.of(Role.values()).map(Role::name).toList());
    return new Command.AddToken(name, Role.valueOf(role));
  }

  static Command infoToken(Cursor in) {
    return new Command.InfoToken(in.hasMore() ? NameReader.tokens(in) : NamePattern.ANY);
  }

  static Command viewAudit(Cursor in) {
    if (!in.hasMore()) {
      return new Command.ViewAudit(USUAL_ENTRIES);
    }
    in.keyword(List.of("LAST"));
    return new Command.ViewAudit((int) Values.number(in, "a number of entries", 1, MOST_ENTRIES));
  }
}

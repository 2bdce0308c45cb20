package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.access.Role;
import io.strait.config.api.Reply;
import io.strait.config.command.AccessCommands;
import io.strait.config.names.NamePattern;
import io.strait.node.api.security.Audit;
import io.strait.node.api.security.Caller;
import io.strait.node.api.security.Tokens;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The commands on tokens and the audit log. */
final class AccessControl {
  private final Tokens tokens;
  private final Audit audit;

  AccessControl(Tokens tokens, Audit audit) {
    this.tokens = tokens;
    this.audit = audit;
  }

  void register(Handlers handlers) {
    handlers.on(AccessCommands.AddToken.class, (add, context) -> add(add, context.caller()));
    handlers.on(AccessCommands.DeleteToken.class, (delete, context) -> delete(delete.name()));
    handlers.on(AccessCommands.InfoToken.class, (info, context) -> list(info.names()));
    handlers.on(AccessCommands.ViewAudit.class, (view, context) -> viewAudit(view.entries()));
  }

  Reply add(AccessCommands.AddToken add, Caller by) {
    return new Reply.NewToken(
        add.name(), add.role(), tokens.add(add.name(), add.role(), by).text());
  }

  Reply delete(String name) throws InterruptedException {
    tokens.delete(name);
    return Results.of("Token " + name + " deleted.");
  }

  Reply list(NamePattern names) {
    List<Reply.TokenInfo> found =
        tokens.all().stream()
            .filter(token -> names.matches(token.name()))
            .map(
                token ->
                    new Reply.TokenInfo(
                        token.name(),
                        Role.valueOf(token.role()),
                        time(token.addedAt()),
                        token.addedBy()))
            .toList();
    if (found.isEmpty() && !names.isWildcard()) {
      throw new InputException("there is no token " + names.text() + "; INFO TOKEN lists them");
    }
    return new Reply.Tokens(found);
  }

  Reply viewAudit(int entries) {
    return new Reply.Audit(
        audit.latest(entries).stream()
            .map(
                entry ->
                    new Reply.AuditEntry(
                        time(entry.at()),
                        entry.who(),
                        entry.origin(),
                        entry.what(),
                        entry.outcome()))
            .toList());
  }

  private static String time(Instant at) {
    return at.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}

package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.CommandRequest;
import io.strait.config.command.CommandParser;
import io.strait.config.command.LoginCommands;
import io.strait.config.names.Login;
import io.strait.node.cluster.process.Logins;
import io.strait.node.cluster.process.Services;
import io.strait.node.spi.connection.Endpoint;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a client's last DBLOGIN means. It is looked up only by a command that needs it. */
public record DbSession(Services services, @Nullable Login login, @Nullable String clientDatabase) {
  static DbSession of(Services services, CommandRequest request) {
    return new DbSession(services, loginIn(request), request.database());
  }

  public static @Nullable Login loginIn(CommandRequest request) {
    if (request.login() == null) {
      return null;
    } else if (CommandParser.parse(request.login()) instanceof LoginCommands.DbLogin given) {
      return given.login();
    }
    throw new InputException("the request's login is not a DBLOGIN command; send that whole");
  }

  DbSession with(Login next) {
    return new DbSession(services, next, clientDatabase);
  }

  String connection() {
    if (login == null) {
      throw new InputException(
          "this needs a database; give DBLOGIN USERIDALIAS name before it, in the same script or shell");
    }
    Logins logins = logins();
    Login given =
        login.withEnvironment(
            clientDatabase == null ? null : clientDatabase.toLowerCase(Locale.ROOT));
    return logins.required(given, given.database() == null ? soleImported() : null);
  }

  Endpoint endpoint() {
    return logins().endpoint(connection(), requireNonNull(login));
  }

  /** The CONNECTION of IMPORT PARAMS, unless the stored files have several. */
  private @Nullable String soleImported() {
    List<String> named = services.params().connections();
    return named.size() == 1 ? named.get(0) : null;
  }

  private Logins logins() {
    return services.logins(services.catalog().read());
  }
}

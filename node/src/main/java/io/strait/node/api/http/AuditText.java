package io.strait.node.api.http;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.api.ImportRequest;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.command.Command;
import io.strait.config.command.ConnectionCommands;
import io.strait.config.command.LoginCommands;
import io.strait.config.command.TrailCommands;
import io.strait.config.names.Login;
import io.strait.config.params.Library;
import io.strait.node.spi.connection.Endpoint;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Requests as the audit log shows them. One that can hold a password is written anew from its
 * parts, so that no way of typing it gets past a pattern.
 */
final class AuditText {
  private static final Pattern COMMENT = Pattern.compile("(?im)--.*|^\\s*COMMENT\\b.*");
  private static final Pattern PLAIN_LOCATION =
      Pattern.compile("[\\w:]+//(?:(?:[\\w.-]++|\\[[\\w:.]++])(?::\\d++)?+,?+)*+(?:/[^:=@/]*)?");

  static String of(Command command, String typed, @Nullable Login login) {
    if (command instanceof ConnectionCommands.AddConnection add) {
      return connection("ADD", add.name(), add.url(), add.user(), add.password());
    } else if (command instanceof ConnectionCommands.AlterConnection alter) {
      return connection("ALTER", alter.name(), alter.url(), alter.user(), alter.password());
    } else if (command instanceof LoginCommands.DbLogin dblogin) {
      return "DBLOGIN " + login(dblogin.login());
    } else if (command instanceof LoginCommands.SaveAlias save) {
      return "ALTER CREDENTIALSTORE "
          + (save.replaces() ? "REPLACE" : "ADD")
          + " ALIAS "
          + save.alias()
          + ", "
          + login(save.login());
    } else if (command instanceof LoginCommands.DeleteAlias delete) {
      return "ALTER CREDENTIALSTORE DELETE USER " + delete.name();
    } else if (command instanceof LoginCommands.EncryptPassword) {
      return "ENCRYPT PASSWORD ***";
    } else if (command instanceof TrailCommands.ViewTrail view && view.search().value() != null) {
      // Viewers can read the audit log.
      return "VIEW TRAIL " + view.trail() + ", VALUE ***";
    } else if (command instanceof Command.Local) {
      return "a command for the client";
    }

    String text = COMMENT.matcher(typed).replaceAll("");
    return login != null && command instanceof Command.UsesLogin
        ? text + " (with " + login(login) + ")"
        : text;
  }

  private static String login(Login login) {
    return Stream.of(
            login.database() == null ? "" : "SOURCEDB " + login.database(),
            login.alias() == null ? "" : "USERIDALIAS " + login.alias(),
            login.user() == null ? "" : "USERID " + login.user(),
            login.password() == null ? "" : "PASSWORD ***")
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(", "));
  }

  static String of(ReplicateRequest request) {
    return "replicate "
        + request.name()
        + " --from "
        + masked(request.from())
        + " --to "
        + masked(request.to())
        + " --tables "
        + request.tables()
        + option("--exclude", request.exclude())
        + option("--exclude-column", request.excludeColumns())
        + option("--mask", request.masks())
        + requireNonNullElse(request.where(), List.<String>of()).stream()
            .map(filter -> option("--where", filter))
            .collect(Collectors.joining())
        + option("--convert", request.convert())
        + option("--target-schema", request.targetSchema())
        + option("--names", request.names())
        + (request.overwrite() ? " --overwrite" : "")
        + (request.isDryRun() ? " --dry-run" : "");
  }

  private static String option(String name, @Nullable String value) {
    return value == null ? "" : " " + name + " " + value;
  }

  static String of(ImportRequest request) {
    return request.files().stream()
        .map(file -> Library.baseName(file.name()))
        .collect(
            Collectors.joining(
                ", ",
                "IMPORT PARAMS ",
                request.connection() == null ? "" : ", CONNECTION " + request.connection()));
  }

  private static String connection(
      String verb,
      String name,
      @Nullable String url,
      @Nullable String user,
      @Nullable String password) {
    return verb
        + " CONNECTION "
        + name
        + (url == null ? "" : ", URL " + masked(url))
        // GoldenGate's users write user/password.
        + (user == null ? "" : ", USER " + user.replaceFirst("(?s)/.*", "/***"))
        + (password == null ? "" : ", PASSWORD ***");
  }

  /** Where the password lies in a URL of an unknown form is anybody's guess, so none is shown. */
  private static String masked(String url) {
    String location = new Endpoint(url, null, null).location();
    if (!PLAIN_LOCATION.matcher(location).matches()) {
      return "***";
    }
    return location.equals(url) ? url : location + "?***";
  }

  private AuditText() {}
}

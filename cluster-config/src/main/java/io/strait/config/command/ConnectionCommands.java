package io.strait.config.command;

import io.strait.config.api.NodeUrl;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import org.jspecify.annotations.Nullable;

/** The commands about databases. */
public final class ConnectionCommands {
  public record AddConnection(
      String name, String url, @Nullable String user, @Nullable String password)
      implements Command {}

  public record AlterConnection(
      String name, @Nullable String url, @Nullable String user, @Nullable String password)
      implements Command {}

  public record DeleteConnection(String name) implements Command {}

  public record InfoConnection(NamePattern names) implements Command.Reads {}

  public record TestConnection(String name) implements Command.ForOperators, Command.Repeatable {}

  private static final Options SETTINGS = Options.of("URL", "USER", "USERID", "PASSWORD");

  private ConnectionCommands() {}

  static void define(CommandTable table) {
    table.add(
        "ADD CONNECTION",
        "name, URL 'jdbc:...'|'https://...' [, USER user] [, PASSWORD password]",
        "Names a database, or the cluster at a RMTHOST",
        ConnectionCommands::add);
    table.add(
        "ALTER CONNECTION",
        "name [, URL 'jdbc:...'|'https://...'] [, USER user] [, PASSWORD password]",
        "Changes a connection",
        ConnectionCommands::alter);
    table.add(
        "DELETE CONNECTION",
        "name",
        "Forgets a connection",
        in -> new DeleteConnection(NameReader.connection(in)));
    table.add(
        "INFO CONNECTION",
        "[pattern]",
        "Lists connections, without their passwords",
        ConnectionCommands::info);
    table.add(
        "TEST CONNECTION",
        "name",
        "Logs in to the database or the cluster",
        in -> new TestConnection(NameReader.connection(in)));
  }

  private static Command add(Cursor in) {
    AlterConnection given = settings(in);
    String url = given.url();
    if (url == null) {
      throw in.expected("URL", "add , URL 'jdbc:postgresql://host:5432/database'");
    }
    return new AddConnection(given.name(), url, given.user(), given.password());
  }

  private static Command alter(Cursor in) {
    AlterConnection given = settings(in);
    if (given.url() == null && given.user() == null && given.password() == null) {
      throw in.expected("URL, USER or PASSWORD", "add what is to change");
    }
    return given;
  }

  private static Command info(Cursor in) {
    return new InfoConnection(in.hasMore() ? NameReader.connections(in) : NamePattern.ANY);
  }

  private static AlterConnection settings(Cursor in) {
    String name = NameReader.connection(in);
    String url = null;
    String user = null;
    String password = null;
    while (in.hasMore()) {
      switch (SETTINGS.next(in)) {
        case "URL" -> url = url(in);
        case "PASSWORD" -> password = Values.raw(in, "a password");
        default -> user = Values.raw(in, "a user");
      }
    }
    return new AlterConnection(name, url, user, password);
  }

  private static String url(Cursor in) {
    int start = in.nextOffset();
    String url = Values.raw(in, "a URL");
    if (url.startsWith("jdbc:")) {
      return url;
    }
    NodeUrl cluster = url.contains("://") ? NodeUrl.parse(url).orElse(null) : null;
    if (cluster == null || cluster.isExposed()) {
      throw in.error(
          start,
          "this is not a JDBC URL; write it as 'jdbc:postgresql://host:5432/database', or as"
              + " 'https://host:7809' for another cluster");
    }
    return cluster.uri().toString();
  }
}

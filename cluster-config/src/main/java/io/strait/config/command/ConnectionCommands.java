package io.strait.config.command;

import io.strait.config.access.NodeUrl;
import io.strait.config.names.Login;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;

/** Reads the commands about databases. */
final class ConnectionCommands {
  private static final Options SETTINGS = Options.of("URL", "USER", "USERID", "PASSWORD");

  private ConnectionCommands() {}

  static Command add(Cursor in) {
    Command.AlterConnection given = settings(in);
    String url = given.url();
    if (url == null) {
      throw in.expected("URL", "add , URL 'jdbc:postgresql://host:5432/database'");
    }
    return new Command.AddConnection(given.name(), url, given.user(), given.password());
  }

  static Command alter(Cursor in) {
    Command.AlterConnection given = settings(in);
    if (given.url() == null && given.user() == null && given.password() == null) {
      throw in.expected("URL, USER or PASSWORD", "add what is to change");
    }
    return given;
  }

  static Command info(Cursor in) {
    return new Command.InfoConnection(in.hasMore() ? NameReader.connections(in) : NamePattern.ANY);
  }

  static Command login(Cursor in) {
    var login = new Login();
    login.readRest(in);
    String connection = login.connection();
    if (connection == null) {
      throw in.expected("USERIDALIAS", "write DBLOGIN USERIDALIAS connection");
    }
    return new Command.DbLogin(connection);
  }

  static Command trandata(Cursor in) {
    TablePattern tables = TablePatterns.read(in);
    if (in.hasMore()) {
      Options.of("ALLCOLS").refusing("COLS", "NOKEY").next(in);
    }
    return new Command.AddTrandata(tables);
  }

  private static Command.AlterConnection settings(Cursor in) {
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
    return new Command.AlterConnection(name, url, user, password);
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

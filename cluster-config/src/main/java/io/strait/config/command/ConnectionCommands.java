package io.strait.config.command;

import io.strait.config.access.NodeUrl;
import io.strait.config.names.Login;
import io.strait.config.names.LoginReader;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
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

  /** The node tests the connection; the client names it in the requests that follow. */
  public record DbLogin(String connection) implements Command.ForOperators, Command.Repeatable {}

  public record AddTrandata(TablePattern tables) implements Command.Repeatable, Command.UsesLogin {}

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
    table.add(
        "DBLOGIN",
        "USERIDALIAS|SOURCEDB connection",
        "Chooses the database for the commands that follow",
        ConnectionCommands::login);
    table.add(
        "ADD TRANDATA",
        "schema.table [, ALLCOLS]",
        "Makes the database of DBLOGIN log whole rows of these tables",
        ConnectionCommands::trandata);

    table.refuse("ADD EXTRACT and DELETE do this themselves", "REGISTER", "UNREGISTER");
    table.refuse(
        "use ADD CONNECTION",
        "ADD CREDENTIALSTORE",
        "ALTER CREDENTIALSTORE",
        "DELETE CREDENTIALSTORE",
        "INFO CREDENTIALSTORE",
        "ENCRYPT");
    table.refuse(
        "a replicat makes its own checkpoint table",
        "ADD CHECKPOINTTABLE",
        "DELETE CHECKPOINTTABLE",
        "INFO CHECKPOINTTABLE");
    table.refuse("use ADD TRANDATA schema.*", "ADD SCHEMATRANDATA");
    table.refuse(
        "ask the database how the table is logged", "INFO TRANDATA", "INFO SCHEMATRANDATA");
    table.refuse(
        "change the table's logging in the database", "DELETE TRANDATA", "DELETE SCHEMATRANDATA");
    table.refuse("LAG needs no table", "ADD HEARTBEATTABLE");
    table.refuse("files are kept in the cluster", "CREATE SUBDIRS");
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

  private static Command login(Cursor in) {
    Login login = LoginReader.read(in);
    String connection = login.connection();
    if (connection == null) {
      throw in.expected("USERIDALIAS", "write DBLOGIN USERIDALIAS connection");
    }
    return new DbLogin(connection);
  }

  private static Command trandata(Cursor in) {
    TablePattern tables = TablePatterns.read(in);
    if (in.hasMore()) {
      Options.of("ALLCOLS").refusing("COLS", "NOKEY").next(in);
    }
    return new AddTrandata(tables);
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

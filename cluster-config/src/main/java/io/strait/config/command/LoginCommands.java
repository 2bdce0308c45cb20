package io.strait.config.command;

import io.strait.config.names.Login;
import io.strait.config.names.LoginReader;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.util.List;
import java.util.Locale;

/** DBLOGIN, the commands that work on its database, and the credential store. */
public final class LoginCommands {
  /** The node tries the login; the client sends the line again with each command that follows. */
  public record DbLogin(Login login) implements Command.ForOperators, Command.Repeatable {}

  public record AddTrandata(TablePattern tables) implements Command.Repeatable, Command.UsesLogin {}

  public record InfoTrandata(TablePattern tables) implements Command.ReadsRows, Command.UsesLogin {}

  public record ListTables(TablePattern tables) implements Command.ReadsRows, Command.UsesLogin {}

  /** The login has a user. */
  public record SaveAlias(String alias, Login login, boolean replaces) implements Command {}

  /** The user as it was added, or an alias. */
  public record DeleteAlias(String name) implements Command {}

  public record EncryptPassword(Login.Password password)
      implements Command.ForOperators, Command.Repeatable {}

  public record DeleteAliases() implements Command.Repeatable {}

  public record InfoAliases() implements Command.Reads {}

  /** Whole rows are all that any of these asks for, or more. */
  private static final Options LOGGING =
      Options.of(
          "ALLCOLS",
          "COLS",
          "NOKEY",
          "KEYCOLSONLY",
          "NOSCHEDULINGCOLS",
          "SCHEDULINGCOLS",
          "ALLOWNONVALIDATEDKEYS",
          "NOVALIDATE",
          "INCLUDELONG",
          "EXCLUDELONG",
          "LOBSNEVER",
          "LOBSALWAYS",
          "LOBSIFCHANGED",
          "LOBSALWAYSNOINDEX",
          "OLDFORMAT",
          "PARTIALJSON",
          "PREPARECSN",
          "WAIT",
          "LOCK",
          "NOWAIT",
          "NONE");

  private static final Options ALIAS = Options.of("PASSWORD", "ALIAS", "DOMAIN", "NOCONNECT");

  /** The cluster has one algorithm and one key. */
  private static final Options CIPHER =
      Options.of("AES128", "AES192", "AES256", "BLOWFISH", "ENCRYPTKEY");

  private static final String STAYS =
      "another extract may need whole rows; on PostgreSQL, ALTER TABLE name REPLICA IDENTITY DEFAULT ends them";

  private LoginCommands() {}

  static void define(CommandTable table) {
    table.add(
        "DBLOGIN",
        "[SOURCEDB connection] [USERIDALIAS alias|USERID user[@connection] [, PASSWORD password]]",
        "Chooses the database for the commands that follow",
        LoginCommands::login);
    table.accept("capture reads the source's own log", "MININGDBLOGIN");
    table.add(
        "ADD TRANDATA",
        "schema.table [, ALLCOLS]",
        "Makes the database of DBLOGIN log whole rows of these tables",
        in -> new AddTrandata(withOptions(in, TablePatterns.read(in))));
    table.add(
        "ADD SCHEMATRANDATA",
        "schema [, ALLCOLS]",
        "Does so for a schema's tables",
        in -> new AddTrandata(withOptions(in, schema(in))));
    table.add(
        "INFO TRANDATA",
        "schema.table",
        "Shows whether whole rows of these tables are logged",
        in -> new InfoTrandata(tables(in)));
    table.add(
        "INFO SCHEMATRANDATA",
        "schema",
        "Does so for a schema",
        in -> new InfoTrandata(schema(in)));
    table.accept(STAYS, "DELETE TRANDATA", "DELETE SCHEMATRANDATA");
    table.add(
        "LIST TABLES",
        "[schema.table]",
        "Lists tables in the database of DBLOGIN",
        in -> new ListTables(tables(in)));
    table.add(
        "ENCRYPT PASSWORD",
        "password [algorithm] [ENCRYPTKEY name]",
        "Gives a value that stands for the password in this cluster's logins",
        LoginCommands::encrypt);
    table.accept("every cluster has one", "ADD CREDENTIALSTORE");
    table.add(
        "ALTER CREDENTIALSTORE",
        "ADD|REPLACE|DELETE USER user[@connection] [, PASSWORD password] [, ALIAS alias]",
        "Keeps a user and a password under an alias, for USERIDALIAS",
        LoginCommands::alias);
    table.add(
        "INFO CREDENTIALSTORE",
        "",
        "Lists the aliases, without their passwords",
        LoginCommands::infoAliases);
    table.add(
        "DELETE CREDENTIALSTORE",
        "",
        "Forgets every alias; connections stay",
        in -> new DeleteAliases());
  }

  private static Command login(Cursor in) {
    if (!in.hasMore()) {
      throw in.expected("USERIDALIAS", "write DBLOGIN USERIDALIAS connection");
    }
    return new DbLogin(LoginReader.read(in));
  }

  /** For a command that only shows them, so that a name with no schema can mean any. */
  static TablePattern tables(Cursor in) {
    if (!in.hasMore()) {
      return new TablePattern(null, NamePattern.ANY, NamePattern.ANY);
    }
    int start = in.offset();
    NamePattern first = part(in);
    if (in.peek() != '.') {
      return new TablePattern(null, NamePattern.ANY, first);
    }
    in.moveTo(start);
    return TablePatterns.read(in);
  }

  /** {@code [catalog.]schema}, which people also write as {@code schema.*}. */
  private static TablePattern schema(Cursor in) {
    NamePattern schema = part(in);
    while (in.accept('.')) {
      NamePattern next = part(in);
      schema = next.equals(NamePattern.ANY) ? schema : next;
    }
    return new TablePattern(null, schema, NamePattern.ANY);
  }

  static NamePattern part(Cursor in) {
    in.hasMore();
    boolean quoted = in.peek() == '"';
    String name = quoted ? in.quoted() : in.take(Characters::inIdentifier);
    if (name.isEmpty()) {
      throw in.expected("a name", "write it as in public, or public.orders");
    }
    return new NamePattern(name, quoted);
  }

  private static TablePattern withOptions(Cursor in, TablePattern tables) {
    while (in.hasMore()) {
      if (LOGGING.next(in).equals("COLS") && in.open()) {
        while (in.hasMore() && in.peek() != ')') {
          Values.word(in, "a column");
        }
        in.close();
      }
    }
    return tables;
  }

  private static Command alias(Cursor in) {
    String verb = in.keyword(List.of("ADD", "REPLACE", "DELETE"));
    in.keyword(List.of("USER"));
    int userAt = in.nextOffset();
    String[] user = Values.user(in).split("@", 2);
    if (user[0].isEmpty() || user[0].contains("/")) {
      throw in.error(userAt, "write the user as user@connection, and its password after PASSWORD");
    }
    String database = user.length == 2 ? user[1].toLowerCase(Locale.ROOT) : null;
    String alias = user[0].toLowerCase(Locale.ROOT) + (database == null ? "" : "@" + database);
    String password = null;
    while (in.hasMore()) {
      switch (ALIAS.next(in)) {
        case "PASSWORD" -> password = Values.raw(in, "a password");
        case "ALIAS" -> alias = NameReader.connection(in);
        case "DOMAIN" -> Values.word(in, "a domain");
        default -> {}
      }
    }
    if (verb.equals("DELETE")) {
      return new DeleteAlias(alias);
    }
    return new SaveAlias(
        alias,
        new Login(
            null,
            database,
            null,
            user[0],
            password == null ? null : new Login.Password(password, false),
            null),
        verb.equals("REPLACE"));
  }

  private static Command infoAliases(Cursor in) {
    if (in.accept("DOMAIN")) {
      Values.word(in, "a domain");
    }
    return new InfoAliases();
  }

  private static Command encrypt(Cursor in) {
    String password = Values.raw(in, "a password");
    while (in.hasMore()) {
      if (CIPHER.next(in).equals("ENCRYPTKEY")) {
        Values.word(in, "a key's name");
      }
    }
    return new EncryptPassword(new Login.Password(password, false));
  }
}

package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.LoginCommands;
import io.strait.config.names.Login;
import io.strait.config.names.TablePattern;
import io.strait.config.params.Params;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.Logins;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.secrets.Aliases;
import io.strait.node.cluster.secrets.EncryptedPasswords;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Carries out DBLOGIN, the commands on its database, and those on the credential store. */
final class LoginHandlers {
  private final Services services;

  LoginHandlers(Services services) {
    this.services = services;
  }

  void register(Handlers handlers) {
    handlers.on(
        LoginCommands.DbLogin.class,
        (given, context) -> logIn(context.session().with(given.login())));
    handlers.on(
        LoginCommands.AddTrandata.class, (add, context) -> addTrandata(add.tables(), context));
    handlers.on(
        LoginCommands.InfoTrandata.class, (info, context) -> infoTrandata(info.tables(), context));
    handlers.on(
        LoginCommands.ListTables.class, (list, context) -> listTables(list.tables(), context));
    handlers.on(LoginCommands.EncryptPassword.class, (given, context) -> encrypt(given.password()));
    handlers.on(LoginCommands.SaveAlias.class, (save, context) -> save(save));
    handlers.on(LoginCommands.DeleteAlias.class, (delete, context) -> delete(delete.name()));
    handlers.on(LoginCommands.DeleteAliases.class, (delete, context) -> deleteAll());
    handlers.on(LoginCommands.InfoAliases.class, (info, context) -> list());
  }

  private Reply logIn(DbSession session) {
    return Results.of(
        "Logged in to "
            + session.connection()
            + ": "
            + Connections.describe(services, session.endpoint())
            + ".");
  }

  private Reply encrypt(Login.Password password) {
    return new Reply.Messages(
        List.of(
            "Encrypted password: "
                + new EncryptedPasswords(services.vault()).encrypt(password.text()),
            "Algorithm used: AES256, with this cluster's own key"));
  }

  private Reply addTrandata(TablePattern tables, Handlers.Context context) {
    try (SourceDatabase source = services.openSource(context.endpoint())) {
      List<TableName> logged = found(source.logWholeRows(selecting(tables)), tables, context);
      if (logged.isEmpty()) {
        return Results.of("No table matches.");
      }
      Results results = new Results();
      results.say("Whole rows are logged for " + Words.some(logged, "table") + ".");
      List<TableName> keyless =
          source.shapes(logged).stream()
              .filter(
                  table ->
                      table.indexes().stream()
                          .allMatch(index -> index.role() == Table.Index.Role.PLAIN))
              .map(Table::name)
              .toList();
      if (!keyless.isEmpty()) {
        results.say(
            "WARNING: No unique key is defined for "
                + Words.some(keyless, "table")
                + ". An update or a delete finds its row by all columns, which can read the whole target table, and changes one of several equal rows. If some columns are unique, name them in KEYCOLS.");
      }
      return results.reply();
    }
  }

  private Reply infoTrandata(TablePattern tables, Handlers.Context context) {
    try (SourceDatabase source = services.openSource(context.endpoint())) {
      Set<TableName> whole = Set.copyOf(source.withWholeRows(selecting(tables)));
      return lines(
          found(names(source, tables), tables, context).stream()
              .map(
                  table ->
                      "Logging of whole rows is "
                          + (whole.contains(table) ? "enabled" : "disabled")
                          + " for table "
                          + table
                          + ".")
              .toList(),
          "No table matches.");
    }
  }

  private Reply listTables(TablePattern tables, Handlers.Context context) {
    try (SourceDatabase source = services.openSource(context.endpoint())) {
      return lines(
          names(source, tables).stream().map(TableName::toString).sorted().toList(),
          "No table matches.");
    }
  }

  private static List<TableName> names(SourceDatabase source, TablePattern tables) {
    return source.tables(selecting(tables)).stream().map(SourceView.Candidate::name).toList();
  }

  private static List<TableName> found(
      List<TableName> names, TablePattern tables, Handlers.Context context) {
    if (names.isEmpty() && !tables.isWildcard()) {
      throw new InputException(
          "connection " + context.login() + " has no table " + tables + "; check its name");
    }
    return names;
  }

  private static Selection selecting(TablePattern tables) {
    return new Selection(List.of(tables), List.of());
  }

  private Reply save(LoginCommands.SaveAlias save) {
    Login login = save.login();
    var alias =
        new Aliases.Alias(
            requireNonNull(login.user()),
            login.database(),
            login.password() == null ? null : login.password().text());
    Optional<Aliases.Alias> earlier = services.aliases().find(save.alias());
    if (!save.replaces() && earlier.isPresent() && !earlier.get().equals(alias)) {
      throw new InputException(
          "alias "
              + save.alias()
              + " exists, and all domains are one here; change it with REPLACE USER, or choose another ALIAS");
    }
    services.aliases().put(save.alias(), alias);
    return Results.of(
        "Credential store altered: "
            + describe(save.alias(), alias)
            + "."
            + (alias.password() == null
                ? " Nothing prompts for a password: add PASSWORD, unless the connection has this user's."
                : ""));
  }

  private Reply delete(String name) {
    Aliases aliases = services.aliases();
    List<String> all = aliases.store().aliases();
    List<String> gone =
        all.contains(name)
            ? List.of(name)
            : all.stream()
                .filter(
                    each ->
                        aliases
                            .find(each)
                            .filter(alias -> name.equalsIgnoreCase(alias.toString()))
                            .isPresent())
                .toList();
    if (gone.size() != 1) {
      throw new InputException(
          (gone.isEmpty() ? "there is no such alias" : "that user has several aliases")
              + "; add the ALIAS as INFO CREDENTIALSTORE lists it");
    }
    return forget(gone);
  }

  private Reply deleteAll() {
    return forget(services.aliases().store().aliases());
  }

  /** At its next connect, a process would otherwise fail, or go on as another user. */
  private Reply forget(List<String> names) {
    for (Group group : services.catalog().read().groups().values()) {
      String alias =
          group.order().run()
              ? Logins.of(services.paramsInForce(group, Params.class)).alias()
              : null;
      if (alias != null && names.contains(alias)) {
        throw new InputException(group + " logs in with alias " + alias + "; STOP it first");
      }
    }
    names.forEach(services.aliases().store()::delete);
    return lines(
        names.stream().map(name -> "Alias " + name + " deleted.").toList(),
        "The credential store is empty.");
  }

  private Reply list() {
    Aliases aliases = services.aliases();
    return lines(
        aliases.store().aliases().stream()
            .flatMap(name -> aliases.find(name).map(alias -> describe(name, alias)).stream())
            .toList(),
        "The credential store is empty.");
  }

  private String describe(String name, Aliases.Alias alias) {
    String where;
    try {
      where =
          services
              .logins(services.catalog().read())
              .connection(new Login(name, null, null, null, null, null), null)
              .map(connection -> "on connection " + connection)
              .orElse("on the database that a file or DBLOGIN names");
    } catch (InputException missing) {
      where = "but " + missing.getMessage();
    }
    return "Alias: " + name + ", Userid: " + alias + ", " + where;
  }

  private static Reply lines(List<String> lines, String ifNone) {
    return new Reply.Messages(lines.isEmpty() ? List.of(ifNone) : lines);
  }
}

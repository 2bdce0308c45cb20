package io.strait.node.api.commands;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.ConnectionCommands;
import io.strait.config.names.NamePattern;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.StoredConnection;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.remote.RemoteCluster;
import io.strait.node.cluster.secrets.EncryptedPasswords;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Endpoint;
import java.util.Optional;

/** The commands on connections. */
final class Connections {
  private final Services services;

  Connections(Services services) {
    this.services = services;
  }

  void register(Handlers handlers) {
    handlers.on(ConnectionCommands.AddConnection.class, (add, context) -> add(add));
    handlers.on(ConnectionCommands.AlterConnection.class, (alter, context) -> alter(alter));
    handlers.on(
        ConnectionCommands.DeleteConnection.class, (delete, context) -> delete(delete.name()));
    handlers.on(ConnectionCommands.InfoConnection.class, (info, context) -> list(info.names()));
    handlers.on(ConnectionCommands.TestConnection.class, (test, context) -> test(test.name()));
  }

  Reply add(ConnectionCommands.AddConnection add) {
    save(add.name(), new Endpoint(add.url(), add.user(), add.password()), false);
    return Results.of("Connection " + add.name() + " added.");
  }

  Reply alter(ConnectionCommands.AlterConnection alter) {
    Endpoint old = services.catalog().read().connection(alter.name()).open(services.vault());
    String url = alter.url();
    // A stored password is never sent to a server that it was not given for.
    boolean moves = url != null && !new Endpoint(url, null, null).location().equals(old.location());
    if (moves && old.password() != null && alter.password() == null) {
      throw new InputException("the URL names another database; give its PASSWORD too");
    }
    save(
        alter.name(),
        new Endpoint(
            requireNonNullElse(url, old.url()),
            alter.user() == null ? old.user() : alter.user(),
            alter.password() == null ? old.password() : alter.password()),
        true);
    return Results.of(
        "Connection " + alter.name() + " altered. Processes use it when they next connect.");
  }

  private void save(String name, Endpoint typed, boolean replaces) {
    String password = typed.password();
    Endpoint endpoint =
        password == null
            ? typed
            : new Endpoint(
                typed.url(),
                typed.user(),
                new EncryptedPasswords(services.vault()).clear(password));
    if (RemoteCluster.addressOf(endpoint).isPresent()) {
      RemoteCluster.check(endpoint);
      refuseSecondTo(endpoint, name);
    } else {
      Connectors.of(endpoint);
    }
    services
        .catalog()
        .propose(
            new CatalogEvent.ConnectionSaved(
                StoredConnection.seal(name, endpoint, services.vault()), replaces));
  }

  /** RMTHOST finds its connection by address, so there must be no choice. */
  private void refuseSecondTo(Endpoint cluster, String name) {
    for (StoredConnection other : services.catalog().read().connections().values()) {
      Optional<String> address = RemoteCluster.addressOf(other.open(services.vault()));
      if (!other.name().equals(name) && address.equals(RemoteCluster.addressOf(cluster))) {
        throw new InputException(
            "connection "
                + other.name()
                + " has that address already; change it with ALTER CONNECTION");
      }
    }
  }

  Reply delete(String name) {
    services.catalog().read().connection(name);
    services.catalog().propose(new CatalogEvent.ConnectionDeleted(name));
    return Results.of("Connection " + name + " deleted.");
  }

  Reply list(NamePattern names) {
    Catalog catalog = services.catalog().read();
    if (!names.isWildcard()) {
      catalog.connection(names.text());
    }
    return new Reply.Connections(
        catalog.connections().values().stream()
            .filter(stored -> names.matches(stored.name()))
            .map(stored -> info(stored, services))
            .toList());
  }

  static Reply.ConnectionInfo info(StoredConnection stored, Services services) {
    Endpoint endpoint = stored.open(services.vault());
    return new Reply.ConnectionInfo(stored.name(), endpoint.location(), endpoint.login());
  }

  Reply test(String name) {
    Catalog catalog = services.catalog().read();
    Endpoint endpoint = catalog.connection(name).open(services.vault());
    if (RemoteCluster.addressOf(endpoint).isEmpty()) {
      return Results.of("Logged in to " + name + ": " + describe(services, endpoint) + ".");
    }
    String greeting = new RemoteCluster(endpoint, catalog, services.secret()).test();
    return Results.of("Logged in to " + name + ": " + greeting + ".");
  }

  /** Logs in, and returns the product and its version. */
  static String describe(Services services, Endpoint endpoint) {
    return Connectors.of(endpoint).describe(services.adminAccess(endpoint));
  }
}

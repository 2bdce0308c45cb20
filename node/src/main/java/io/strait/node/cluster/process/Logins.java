package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.names.Login;
import io.strait.config.params.DefgenParams;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.MappingParams;
import io.strait.config.params.Params;
import io.strait.config.params.PlanParams;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.StoredConnection;
import io.strait.node.cluster.secrets.Aliases;
import io.strait.node.cluster.secrets.Aliases.Alias;
import io.strait.node.cluster.secrets.EncryptedPasswords;
import io.strait.node.cluster.secrets.MaskedText;
import io.strait.node.cluster.secrets.Vault;
import io.strait.node.spi.connection.Endpoint;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the connection that a login means, and the user to be on it.
 *
 * <p>Invariant: a password goes only to a connection that an administrator has added, never to an
 * address in a file or a command; and a connection's own password is sent only for its own user.
 */
public record Logins(Catalog catalog, Vault vault, Aliases aliases) {
  /** The login of a file, which is {@link Login#NONE} for one that has none. */
  public static Login of(Params params) {
    if (params instanceof ExtractParams extract) {
      return extract.login();
    } else if (params instanceof ReplicatParams replicat) {
      return replicat.login();
    } else if (params instanceof MappingParams mapping) {
      return mapping.login();
    } else if (params instanceof PlanParams plan) {
      return plan.login();
    }
    return params instanceof DefgenParams defgen ? defgen.login() : Login.NONE;
  }

  /**
   * Empty if nothing names a database. Fails if what is named is no connection.
   *
   * @param imported the CONNECTION of IMPORT PARAMS
   */
  public Optional<String> connection(Login login, @Nullable String imported) {
    if (login.database() != null) {
      return Optional.of(
          find(login.database(), login.address())
              .orElseThrow(() -> missing(requireNonNull(login.database()))));
    }
    String name = login.alias();
    if (name != null) {
      Optional<Alias> alias = aliases.find(name);
      Optional<String> database = alias.map(Alias::database);
      Optional<String> found = database.flatMap(each -> find(each, null)).or(() -> known(name));
      if (found.isPresent()) {
        return found;
      } else if (alias.isEmpty() || database.isPresent()) {
        throw missing(database.orElse(name));
      }
    }
    Optional<String> environment = Optional.ofNullable(login.environment());
    Optional<String> named =
        environment.flatMap(each -> find(each, null)).or(() -> Optional.ofNullable(imported));
    if (named.isEmpty() && environment.isPresent() && (name != null || login.user() != null)) {
      throw missing(environment.get());
    }
    return named.map(each -> catalog.connection(each).name());
  }

  /** As {@link #connection}, for a file that must have one. */
  public String required(Login login, @Nullable String imported) {
    return connection(login, imported)
        .orElseThrow(
            () ->
                new InputException(
                    "the login names no database; write USERID user@connection or USERIDALIAS"
                        + " connection, or import the file again, with CONNECTION name"
                        + " or with ORACLE_SID set to a connection's name"));
  }

  /** The connection, with the login's user and password if it has any. */
  public Endpoint endpoint(String connection, Login login) {
    Endpoint own = catalog.connection(connection).open(vault);
    if (login.user() != null) {
      return as(own, login.user(), login.password());
    }
    Alias alias = login.alias() == null ? null : aliases.find(login.alias()).orElse(null);
    if (alias == null) {
      return own;
    }
    if (login.database() == null
        && alias.database() != null
        && !connection(login, null).equals(Optional.of(connection))) {
      throw new InputException(
          "alias "
              + login.alias()
              + " is no longer for connection "
              + connection
              + "; change it back, or START the process anew");
    }
    String password = alias.password();
    return as(own, alias.user(), password == null ? null : new Login.Password(password, false));
  }

  private Endpoint as(Endpoint own, String user, Login.@Nullable Password password) {
    // Oracle's users ignore letter case, so files spell them either way.
    boolean isOwn = user.equalsIgnoreCase(own.login());
    if (password != null && !password.foreign() && !password.text().equals(MaskedText.MASK)) {
      return new Endpoint(
          own.url(),
          isOwn ? own.login() : user,
          new EncryptedPasswords(vault).clear(password.text()));
    } else if (isOwn) {
      return own;
    } else if (password == null) {
      return new Endpoint(own.url(), user, "");
    }
    throw new InputException(
        password.foreign()
            ? Login.Password.FOREIGN
            : "the password of "
                + user
                + " is only a mask; type it with EDIT PARAMS, or give the connection that USER");
  }

  /** {@code host:port/name} is the connection with such a URL, or else the one of that name. */
  private Optional<String> find(String database, @Nullable String address) {
    String place = address == null ? database.replaceFirst("^//", "") : address + "/" + database;
    String name = place.substring(place.lastIndexOf('/') + 1);
    List<String> there =
        catalog.connections().values().stream()
            .filter(
                each -> each.open(vault).location().toLowerCase(Locale.ROOT).endsWith("//" + place))
            .map(StoredConnection::name)
            .toList();
    return there.isEmpty() || there.contains(name) ? known(name) : Optional.of(there.get(0));
  }

  private Optional<String> known(String name) {
    return Optional.of(name).filter(catalog.connections()::containsKey);
  }

  private static InputException missing(String database) {
    String name = database.substring(database.lastIndexOf('/') + 1);
    return new InputException("there is no connection " + name + "; add it with ADD CONNECTION");
  }
}

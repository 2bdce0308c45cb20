package io.strait.node.cluster.catalog;

import io.strait.node.cluster.secrets.Vault;
import io.strait.node.spi.connection.Endpoint;
import io.strait.persistence.format.Wire;
import org.jspecify.annotations.Nullable;

/** A named connection. The URL is sealed whole, since a password can be anywhere in it. */
public record StoredConnection(
    String name, String sealedUrl, @Nullable String user, @Nullable String sealedPassword)
    implements Wire {

  public static StoredConnection seal(String name, Endpoint endpoint, Vault vault) {
    String password = endpoint.password();
    return new StoredConnection(
        name,
        vault.seal(endpoint.url()),
        endpoint.user(),
        password == null ? null : vault.seal(password));
  }

  public Endpoint open(Vault vault) {
    return new Endpoint(
        vault.open(sealedUrl), user, sealedPassword == null ? null : vault.open(sealedPassword));
  }
}

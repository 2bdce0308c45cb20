package io.strait.node.cluster.secrets;

import io.strait.config.api.Json;
import io.strait.persistence.store.CredentialStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** GoldenGate's credential store: an alias is a user and a password, and may name a database. */
public record Aliases(CredentialStore store, Vault vault) {
  public record Alias(String user, @Nullable String database, @Nullable String password) {
    /** As it was typed, without the password. */
    @Override
    public String toString() {
      return database == null ? user : user + "@" + database;
    }
  }

  public Optional<Alias> find(String name) {
    return store.find(name).map(vault::open).map(json -> Json.read(json, Alias.class));
  }

  public void put(String name, Alias alias) {
    store.put(name, vault.seal(Json.write(alias)));
  }
}

package io.strait.node.replication.extract;

import io.strait.config.api.Json;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.CaptureStore;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The tables that a process has found under the names in its parameters. One that the source drops
 * or renames later is thereby told from a name that was never right.
 */
public record KnownTables(CaptureStore store) {
  private static final String TABLE = "table ";
  private static final String CHECKED = "checked";

  public List<TableName> all() {
    return store.all().stream()
        .filter(version -> version.subject().startsWith(TABLE))
        .map(version -> Json.read(version.body(), TableName.class))
        .toList();
  }

  public void add(Collection<TableName> tables) {
    if (!tables.isEmpty()) {
      store.put(
          tables.stream()
              .map(table -> new CaptureStore.Version(TABLE + table, 0, Json.write(table)))
              .toList());
    }
  }

  /**
   * The parameters whose names were last found right. Empty until this release has started the
   * process.
   */
  public Optional<String> checkedFor() {
    return store.of(CHECKED).stream().findFirst().map(CaptureStore.Version::body);
  }

  public void markChecked(String parameters) {
    store.put(List.of(new CaptureStore.Version(CHECKED, 0, parameters)));
  }
}

package io.strait.node.cluster.process;

import io.strait.config.InputException;
import io.strait.config.api.FileKeys;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.Library;
import io.strait.config.params.Params;
import io.strait.config.params.ParamsParser;
import io.strait.config.params.ReplicatParams;
import io.strait.config.syntax.Source;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.secrets.Vault;
import io.strait.persistence.store.ParamStore;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The stored files as processes read them, passwords and all.
 *
 * <p>Invariant: a version of a parameter file always sees the files that it names as they were when
 * it was stored. So the version in a START order fixes them all, and a failover picks up no edit.
 */
public record StoredFiles(ParamStore store, Vault vault) {
  public ParamStore.Stored latest(String key) {
    return store
        .latest(key)
        .orElseThrow(
            () ->
                new InputException(
                    "there is no parameter file "
                        + FileKeys.fileName(key)
                        + "; store one with IMPORT PARAMS or EDIT PARAMS "
                        + (key.endsWith(".") ? FileKeys.fileName(key) : key)));
  }

  /** The version for an operator's START: a new one if a file that it may read has changed. */
  public ParamStore.Stored forStart(String name) {
    ParamStore.Stored file = latest(name);
    List<String> changed = store.changedAfter(file.revision());
    if (changed.isEmpty()) {
      return file;
    }
    Set<String> named = new HashSet<>();
    Library newest = library(ParamStore.NEWEST);
    Params params =
        parse(
            file,
            path -> {
              named.add(FileKeys.of(path));
              return newest.find(path);
            });
    // A handler's properties name further files, which the parser does not follow.
    boolean hasHandler = params instanceof ReplicatParams replicat && replicat.handler() != null;
    return changed.stream()
            .anyMatch(key -> named.contains(key) || (hasHandler && !FileKeys.isParams(key)))
        ? store.renew(name)
        : file;
  }

  /** What a process would run with if it were started now. */
  public <T extends Params> Optional<T> newest(String name, Class<T> type) {
    return store
        .latest(name)
        .map(file -> ofType(file, parse(file, library(ParamStore.NEWEST)), type));
  }

  public <T extends Params> T parse(ParamStore.Stored file, Class<T> type) {
    return ofType(file, parse(file, library(file.revision())), type);
  }

  public ParamStore.Stored inForce(Group group) {
    return store.version(group.name(), group.order().paramsVersion()).orElseThrow();
  }

  public Library library(long revision) {
    return path ->
        store
            .asOf(FileKeys.of(path), revision)
            .map(file -> new Source(FileKeys.fileName(file.name()), 1, clearText(file)))
            .orElse(null);
  }

  public String clearText(ParamStore.Stored file) {
    String sealed = file.content().sealed();
    return sealed == null ? file.text() : vault.open(sealed);
  }

  private Params parse(ParamStore.Stored file, Library library) {
    Params params = ParamsParser.parse(FileKeys.fileName(file.name()), clearText(file), library);
    return params instanceof ExtractParams extract ? extract.keyedBy(vault.hashKey()) : params;
  }

  private static <T extends Params> T ofType(ParamStore.Stored file, Params params, Class<T> type) {
    if (!type.isInstance(params)) {
      throw new InputException(
          file.name()
              + ".prm is the file of another type of process; change it with EDIT PARAMS "
              + file.name());
    }
    return type.cast(params);
  }
}

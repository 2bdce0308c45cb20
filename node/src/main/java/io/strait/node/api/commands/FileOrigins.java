package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.FileKeys;
import io.strait.config.api.ImportRequest;
import io.strait.config.names.Names;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.ManagerParams;
import io.strait.config.params.Params;
import io.strait.config.params.ParamsParser;
import io.strait.config.params.PassiveParams;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.Services;
import io.strait.persistence.store.CaptureStore;
import io.strait.persistence.store.ParamStore;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where each stored file came from. Files are known by their base names, and two installations have
 * many of the same, so a folder's file replaces only one that came from that folder.
 */
final class FileOrigins {
  /**
   * A file keeps the folder that it first came from, and the last that was allowed to replace it.
   */
  private static final long FIRST = 0;

  private static final long LATEST = 1;

  private final Services services;
  private final ImportRequest request;
  private final CaptureStore store;

  FileOrigins(Services services, ImportRequest request) {
    this.services = services;
    this.request = request;
    store = new CaptureStore(services.journal(), "file origins");
  }

  /** The other folder that the stored file came from, unless this import may replace it. */
  Optional<String> rivalOf(IncomingFile file) {
    if (request.origin() == null || mayReplace(file) || !differs(file)) {
      return Optional.empty();
    }
    List<String> origins = store.of(file.key()).stream().map(CaptureStore.Version::body).toList();
    return origins.contains(request.origin()) ? Optional.empty() : origins.stream().findFirst();
  }

  /** Whether it is one of those that every installation has, and has the stored one's effect. */
  boolean saysTheSame(IncomingFile file, @Nullable Params params) {
    ParamStore.Stored earlier = requireNonNull(file.earlier());
    if (file.key().equals(FileKeys.GLOBALS)) {
      return ParamsParser.hasOldQuotes(file.source().text())
          == ParamsParser.hasOldQuotes(earlier.text());
    }
    return file.key().equals("jagent")
        || (params instanceof ManagerParams && params.equals(stored(earlier).orElse(null)));
  }

  String refusal(IncomingFile file, @Nullable Params params, String rival) {
    String remedy =
        file.key().equals(Names.MANAGER)
            ? "A cluster has one, so add this one's lines with EDIT PARAMS MGR"
            : file.key().equals(FileKeys.GLOBALS)
                ? "A cluster has one, so remove NOUSEANSISQLQUOTES from it and put that in the files that need it"
                : params == null || params instanceof PassiveParams
                    ? "Rename this file, also in the files that name it"
                    : "A cluster has one process of each name, so rename this file and the process in it";
    return "%s: the stored %s differs, and came from %s. %s. If this folder is to take the place of that one, import it with IMPORT PARAMS folder, REPLACE."
        .formatted(file.source().name(), FileKeys.fileName(file.key()), rival, remedy);
  }

  /**
   * Fails for a replicat's file in the place of an extract's, or the other way round, wherever it
   * is from.
   */
  void requireSameKind(IncomingFile file, @Nullable Params params) {
    ParamStore.Stored earlier = file.earlier();
    if (earlier == null || !(params instanceof ExtractParams || params instanceof ReplicatParams)) {
      return;
    }
    Class<?> other = params instanceof ExtractParams ? ReplicatParams.class : ExtractParams.class;
    Group process = services.catalog().read().groups().get(file.key());
    if (process != null
        && (process.kind() == Group.Kind.REPLICAT) == (other == ReplicatParams.class)
        && stored(earlier).filter(other::isInstance).isPresent()) {
      throw new InputException(
          "%s: the stored file of this name is that of %s. Rename this file and the process in it, or DELETE that process first."
              .formatted(file.source().name(), process));
    }
  }

  /** For files that have just been stored. */
  void record(Collection<IncomingFile> files) {
    String origin = request.origin();
    if (origin != null) {
      store.put(
          files.stream()
              .flatMap(
                  file -> {
                    List<String> known =
                        store.of(file.key()).stream().map(CaptureStore.Version::body).toList();
                    if (file.earlier() == null || known.isEmpty()) {
                      return Stream.of(
                          new CaptureStore.Version(file.key(), FIRST, origin),
                          new CaptureStore.Version(file.key(), LATEST, origin));
                    }
                    return Stream.of(new CaptureStore.Version(file.key(), LATEST, origin))
                        .filter(
                            any -> mayReplace(file) && differs(file) && !known.contains(origin));
                  })
              .toList());
    }
  }

  /** The files that a named one reads may serve the other installation's processes too. */
  private boolean mayReplace(IncomingFile file) {
    return Boolean.TRUE.equals(request.replaces()) || file.source().name().equals(request.named());
  }

  private boolean differs(IncomingFile file) {
    ParamStore.Stored earlier = file.earlier();
    return earlier != null
        && (!services.files().clearText(earlier).equals(file.source().text())
            || (namesProcess(file)
                && !Objects.equals(earlier.content().connection(), file.connection())));
  }

  /** The same text with another CONNECTION is another site's process. */
  private boolean namesProcess(IncomingFile file) {
    return stored(requireNonNull(file.earlier()))
        .filter(params -> !(params instanceof ManagerParams || params instanceof PassiveParams))
        .isPresent();
  }

  private Optional<Params> stored(ParamStore.Stored file) {
    try {
      return Optional.of(file)
          .filter(any -> FileKeys.isParams(file.name()))
          .map(any -> services.files().parse(file, Params.class));
    } catch (InputException onlyForIncluding) {
      return Optional.empty();
    }
  }
}

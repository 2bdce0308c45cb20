package io.strait.node.api.commands;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.FileKeys;
import io.strait.config.api.ImportRequest;
import io.strait.config.api.Reply;
import io.strait.config.command.FileCommands;
import io.strait.node.cluster.process.Services;
import io.strait.persistence.store.ParamStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The files that the cluster holds. What leaves here has its passwords masked. */
public final class ParamFiles {
  private final Services services;

  ParamFiles(Services services) {
    this.services = services;
  }

  void register(Handlers handlers) {
    handlers.on(
        FileCommands.ExportParams.class, (export, context) -> files(services.params().allLatest()));
    handlers.on(
        FileCommands.ViewParams.class, (view, context) -> view(view.name(), view.version()));
    handlers.on(FileCommands.ListParams.class, (list, context) -> list());
  }

  public Reply store(ImportRequest request) {
    return new ParamImport(services, request).run();
  }

  public Reply latest(String key) {
    return files(find(key).stream().toList());
  }

  /** A bare word is a process's file or, failing that, a file with no ending. */
  private Optional<ParamStore.Stored> find(String key) {
    return services.params().latest(key).or(() -> services.params().latest(key + "."));
  }

  private Reply view(String key, @Nullable Integer version) {
    ParamStore.Stored latest = find(key).orElseGet(() -> services.files().latest(key));
    return new Reply.Text(
        services
            .params()
            .version(latest.name(), requireNonNullElse(version, latest.version()))
            .orElseThrow(
                () ->
                    new InputException(
                        FileKeys.fileName(latest.name())
                            + " has versions 1 to "
                            + latest.version()
                            + "; name one of those"))
            .text());
  }

  private Reply list() {
    List<String> lines =
        services.params().allLatest().stream()
            .map(
                file ->
                    FileKeys.fileName(file.name())
                        + ", version "
                        + file.version()
                        + (file.content().connection() == null
                            ? ""
                            : ", CONNECTION " + file.content().connection()))
            .toList();
    return new Reply.Messages(lines.isEmpty() ? List.of("No parameter files are stored.") : lines);
  }

  private static Reply files(List<ParamStore.Stored> stored) {
    return new Reply.ParamFiles(
        stored.stream()
            .map(file -> new Reply.ParamFile(FileKeys.fileName(file.name()), file.text()))
            .toList());
  }
}

package io.strait.node.admin;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.FileCommands;
import io.strait.config.names.Names;
import io.strait.config.params.ParamsParser;
import io.strait.node.process.Services;
import io.strait.persistence.store.ParamStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameter files that the cluster holds. */
public final class ParamFiles {
  private final Services services;

  ParamFiles(Services services) {
    this.services = services;
  }

  /** Stores all of the files or, if one is wrong, none. */
  public Reply store(List<Reply.ParamFile> files) {
    Results results = new Results();
    Map<String, String> texts = new LinkedHashMap<>();
    List<String> notes = new ArrayList<>();
    for (Reply.ParamFile file : files) {
      try {
        String name = Names.paramFile(file.name());
        notes.addAll(ParamsParser.check(name + ".prm", file.text()).notes());
        if (texts.put(name, file.text()) != null) {
          results.fail("There are two files for " + name + "; leave one out.");
        }
      } catch (InputException wrong) {
        results.fail(String.valueOf(wrong.getMessage()));
      }
    }
    if (results.hasFailed()) {
      return results.reply();
    }
    Map<String, Integer> before = new HashMap<>();
    texts
        .keySet()
        .forEach(
            name ->
                services.params().latest(name).ifPresent(old -> before.put(name, old.version())));
    for (ParamStore.Stored stored : services.params().save(texts)) {
      results.say(stored.name() + ".prm " + outcome(stored, before.getOrDefault(stored.name(), 0)));
    }
    notes.forEach(results::say);
    return results.reply();
  }

  private static String outcome(ParamStore.Stored stored, int before) {
    if (before == 0) {
      return "stored.";
    }
    return before == stored.version()
        ? "is unchanged."
        : "replaces version "
            + before
            + ", which is kept."
            + (stored.name().equals(Names.MANAGER) ? "" : " It takes effect at the next START.");
  }

  public Reply latest(String name) {
    return files(services.params().latest(Names.paramFile(name)).stream().toList());
  }

  void register(Handlers handlers) {
    handlers.on(FileCommands.ExportParams.class, (export, context) -> all());
    handlers.on(
        FileCommands.ViewParams.class, (view, context) -> view(view.name(), view.version()));
  }

  Reply all() {
    return files(services.params().allLatest());
  }

  Reply view(String name, @Nullable Integer version) {
    ParamStore.Stored latest = services.files().latest(name);
    return new Reply.Text(
        services
            .params()
            .version(name, requireNonNullElse(version, latest.version()))
            .orElseThrow(
                () ->
                    new InputException(
                        name
                            + ".prm has versions 1 to "
                            + latest.version()
                            + "; name one of those"))
            .text());
  }

  static ParamStore.Stored latestOf(Services services, String name) {
    return services.files().forStart(name);
  }

  private static Reply files(List<ParamStore.Stored> stored) {
    return new Reply.ParamFiles(
        stored.stream().map(file -> new Reply.ParamFile(file.name(), file.text())).toList());
  }
}

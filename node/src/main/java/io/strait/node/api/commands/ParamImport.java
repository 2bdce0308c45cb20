package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.FileKeys;
import io.strait.config.api.ImportRequest;
import io.strait.config.api.Reply;
import io.strait.config.names.Login;
import io.strait.config.names.Names;
import io.strait.config.params.DefgenParams;
import io.strait.config.params.Library;
import io.strait.config.params.Params;
import io.strait.config.params.ParamsParser;
import io.strait.config.params.PassiveParams;
import io.strait.config.props.ProducerProps;
import io.strait.config.props.PropsParser;
import io.strait.config.syntax.Source;
import io.strait.node.cluster.process.Logins;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.process.StoredFiles;
import io.strait.persistence.store.ParamStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One IMPORT PARAMS. The valid files are stored together; each of the others is named with its
 * error, fails the command, and leaves its earlier version in place.
 */
final class ParamImport {
  /** {@code named} are the keys of the files that it reads. */
  private record Valid(@Nullable Params params, List<String> notes, Set<String> named) {}

  private final Services services;
  private final StoredFiles stored;
  private final ImportRequest request;
  private final FileOrigins origins;
  private final List<String> kept = new ArrayList<>();
  private final Map<String, IncomingFile> incoming = new LinkedHashMap<>();
  private final Map<String, Valid> valid = new HashMap<>();
  private final List<String> maskNotes = new ArrayList<>();
  private final List<String> errors = new ArrayList<>();

  ParamImport(Services services, ImportRequest request) {
    this.services = services;
    this.request = request;
    stored = services.files();
    origins = new FileOrigins(services, request);
  }

  Reply run() {
    receive();
    checkAll();
    keepOthersFiles();
    incoming.replaceAll((key, file) -> withImpliedConnection(file));
    Map<String, ParamStore.Content> contents = new LinkedHashMap<>();
    incoming.forEach((key, file) -> contents.put(key, file.content(stored)));
    Results results = new Results();
    Set<String> changed = new LinkedHashSet<>();
    for (ParamStore.Stored saved : stored.store().saveAll(contents)) {
      ParamStore.Stored earlier = requireNonNull(incoming.get(saved.name())).earlier();
      if (earlier == null || earlier.version() != saved.version()) {
        changed.add(saved.name());
      }
      results.say(FileKeys.fileName(saved.name()) + " " + outcome(saved, earlier));
    }
    origins.record(incoming.values());
    kept.forEach(results::say);
    notes(changed).forEach(results::say);
    errors.forEach(error -> results.fail("Not stored: " + error));
    return results.reply();
  }

  private void receive() {
    String connection =
        request.connection() == null ? null : Names.connection(request.connection());
    Map<String, Long> copies =
        request.files().stream()
            .collect(
                Collectors.groupingBy(file -> FileKeys.of(file.name()), Collectors.counting()));
    for (Reply.ParamFile file : request.files()) {
      try {
        if (copies.getOrDefault(FileKeys.of(file.name()), 0L) > 1) {
          throw new InputException(
              file.name()
                  + ": another file has its name, but for folder or letter case; remove one");
        }
        IncomingFile received = IncomingFile.of(file, connection, stored);
        received.checkMasks(stored).ifPresent(maskNotes::add);
        incoming.put(received.key(), received);
      } catch (InputException wrong) {
        errors.add(String.valueOf(wrong.getMessage()));
      }
    }
  }

  /** Again after any refusal, since a file that read the refused one now reads the stored one. */
  private void checkAll() {
    Map<String, String> wrong;
    do {
      wrong = checkEach();
      if (wrong.containsKey(FileKeys.GLOBALS)) {
        wrong.keySet().retainAll(Set.of(FileKeys.GLOBALS)); // every file reads it
      }
      wrong.keySet().removeIf(this::isIncluded);
      incoming.keySet().removeAll(wrong.keySet());
      errors.addAll(wrong.values());
    } while (!wrong.isEmpty());
  }

  /** Leaves out the files that would replace another installation's, and those that read them. */
  private void keepOthersFiles() {
    Deque<String> refused = new ArrayDeque<>();
    for (IncomingFile file : List.copyOf(incoming.values())) {
      origins
          .rivalOf(file)
          .ifPresent(
              rival -> {
                incoming.remove(file.key());
                Params params = paramsOf(file);
                if (origins.saysTheSame(file, params)) {
                  kept.add(
                      FileKeys.fileName(file.key())
                          + " stays as it came from "
                          + rival
                          + "; this one has the same effect.");
                } else {
                  refused.add(file.key());
                  errors.add(origins.refusal(file, params, rival));
                }
              });
    }
    for (String key = refused.poll(); key != null; key = refused.poll()) {
      for (IncomingFile file : List.copyOf(incoming.values())) {
        Valid checked = valid.get(file.key());
        if (checked != null && checked.named().contains(key)) {
          incoming.remove(file.key());
          refused.add(file.key());
          errors.add(
              file.source().name()
                  + ": it reads "
                  + FileKeys.fileName(key)
                  + ", which was not stored.");
        }
      }
    }
  }

  /** A bare USERID with no CONNECTION means the client's ORACLE_SID, as it does for GoldenGate. */
  private IncomingFile withImpliedConnection(IncomingFile file) {
    Params params = paramsOf(file);
    Login login = params == null ? Login.NONE : Logins.of(params);
    if (file.connection() != null
        || login.user() == null
        || login.alias() != null
        || login.database() != null
        || login.environment() != null) {
      return file;
    }
    // The program stores its file under a name of its own, beside the one that was imported.
    String connection =
        Optional.ofNullable(params)
            .filter(DefgenParams.class::isInstance)
            .flatMap(any -> stored.store().latest(file.key().replaceFirst("^defgen-", "")))
            .map(imported -> imported.content().connection())
            .or(
                () ->
                    Optional.ofNullable(request.environment())
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .filter(services.catalog().read().connections()::containsKey))
            .orElse(null);
    return new IncomingFile(
        file.key(), file.source(), file.earlier(), file.usesMasks(), connection);
  }

  private @Nullable Params paramsOf(IncomingFile file) {
    Valid checked = valid.get(file.key());
    return checked == null ? null : checked.params();
  }

  /** Returns the errors by key. */
  private Map<String, String> checkEach() {
    Map<String, String> wrong = new LinkedHashMap<>();
    valid.clear();
    for (IncomingFile file : incoming.values()) {
      try {
        Valid checked = check(file.key(), file.source());
        file.checkDestination(checked.params(), stored);
        origins.requireSameKind(file, checked.params());
        valid.put(file.key(), checked);
      } catch (InputException error) {
        wrong.put(file.key(), String.valueOf(error.getMessage()));
      }
    }
    return wrong;
  }

  /** A .prm file that a valid one includes need not be valid by itself. */
  private boolean isIncluded(String key) {
    return FileKeys.isParams(key)
        && !key.equals(FileKeys.GLOBALS)
        && !key.equals(Names.MANAGER)
        && valid.values().stream().anyMatch(each -> each.named().contains(key));
  }

  private Valid check(String key, Source source) {
    if (FileKeys.isParams(key)) {
      Set<String> named = new HashSet<>();
      Library newest = stored.library(ParamStore.NEWEST);
      ParamsParser.Checked checked =
          ParamsParser.check(
              source.name(),
              source.text(),
              path -> {
                named.add(FileKeys.of(path));
                IncomingFile sent = incoming.get(FileKeys.of(path));
                return sent == null ? newest.find(path) : sent.source();
              });
      return new Valid(checked.params(), checked.notes(), named);
    }
    boolean isHandler =
        FileKeys.isProperties(key) && PropsParser.namesHandler(source.name(), source.text());
    if (FileKeys.isProperties(key)
        && !isHandler
        && ProducerProps.namesBrokers(source.name(), source.text())) {
      ProducerProps.parse(source.name(), source.text());
    }
    return new Valid(
        null,
        isHandler ? PropsParser.check(source.name(), source.text()).notes() : List.of(),
        FileKeys.isProperties(key)
            ? PropsParser.plain(source.name(), source.text()).values().stream()
                .map(FileKeys::of)
                .filter(FileKeys::isProperties)
                .collect(Collectors.toSet())
            : Set.of());
  }

  private static String outcome(ParamStore.Stored saved, ParamStore.@Nullable Stored earlier) {
    if (earlier == null) {
      return "stored.";
    }
    return earlier.version() == saved.version()
        ? "is unchanged."
        : "replaces version "
            + earlier.version()
            + ", which is kept."
            + (saved.name().equals(Names.MANAGER) ? "" : " It takes effect at the next START.");
  }

  private List<String> notes(Set<String> changed) {
    Set<String> notes = new LinkedHashSet<>(maskNotes);
    Logins logins = services.logins(services.catalog().read());
    boolean mayBeIncluded = false;
    for (String key : changed) {
      IncomingFile file = requireNonNull(incoming.get(key));
      Valid checked = valid.getOrDefault(key, new Valid(null, List.of(), Set.of()));
      Params params = checked.params();
      notes.addAll(checked.notes());
      if (params != null) {
        notes.addAll(ImportNotes.on(file, params, logins));
      }
      mayBeIncluded |=
          file.earlier() != null && (params == null || params instanceof PassiveParams);
    }
    if (mayBeIncluded) {
      notes.addAll(brokenOthers());
    }
    return List.copyOf(notes);
  }

  private List<String> brokenOthers() {
    List<String> broken = new ArrayList<>();
    Set<String> names = new TreeSet<>(services.catalog().read().groups().keySet());
    names.add(Names.MANAGER);
    for (String name : names) {
      try {
        stored.newest(name, Params.class);
      } catch (InputException wrong) {
        broken.add(
            "WARNING: " + FileKeys.fileName(name) + " is no longer valid: " + wrong.getMessage());
      }
    }
    return broken;
  }
}

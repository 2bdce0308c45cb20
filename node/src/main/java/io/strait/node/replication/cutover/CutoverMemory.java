package io.strait.node.replication.cutover;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.api.Json;
import io.strait.persistence.store.CaptureStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** What a replicat's cutovers remember from one command to the next, in the journal database. */
public record CutoverMemory(CaptureStore store) {
  private static final String CARRIED = "carried ";
  private static final String PREPARED = "prepared";

  /**
   * An object that Strait has made on the target. No other is ever removed.
   *
   * @param version of the source's definition that it was made from
   * @param turn grows with each object
   */
  record Carried(String subject, String version, List<String> removal, long turn) {}

  /**
   * A comparison that found no difference.
   *
   * @param history as in {@link Replication#history}
   * @param tables as in {@link Copies#versions}
   */
  record Preparation(String history, String time, List<String> tables) {}

  static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }

  Map<String, Carried> carried() {
    return store.all().stream()
        .filter(version -> version.subject().startsWith(CARRIED) && !version.body().isEmpty())
        .map(version -> Json.read(version.body(), Carried.class))
        .collect(Collectors.toMap(Carried::subject, each -> each));
  }

  void remember(Carried object) {
    put(CARRIED + digest(object.subject()), Json.write(object));
  }

  void forget(String subject) {
    put(CARRIED + digest(subject), "");
  }

  Optional<Preparation> preparation() {
    return store.of(PREPARED).stream()
        .filter(version -> !version.body().isEmpty())
        .findFirst()
        .map(version -> Json.read(version.body(), Preparation.class));
  }

  void remember(Preparation preparation) {
    put(PREPARED, Json.write(preparation));
  }

  /** For when a later comparison has found differences. */
  public void forgetPreparation() {
    put(PREPARED, "");
  }

  private void put(String subject, String body) {
    store.put(List.of(new CaptureStore.Version(subject, 0, body)));
  }
}

package io.strait.node.spi.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.strait.config.api.Json;
import io.strait.persistence.store.CaptureStore;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The open transactions of a source whose log has them too, as SHOWTRANS lists them. It lies in the
 * journal database, and so do the requests of SKIPTRANS, so neither command waits for the source or
 * the extract.
 *
 * @param at how far the log has been read
 * @param oldest at most {@link #MOST} of them, the oldest first
 */
public record TransactionList(String at, int count, List<Open> oldest) {
  public static final int MOST = 200;

  private static final String LIST = "open transactions";
  private static final String SKIPPED = "skipped transactions";

  /** Its changes are those to captured tables. */
  public record Open(String xid, String user, String start, long startMillis, long changes) {}

  /** Empty if the source has not told of any, as one whose log has only committed transactions. */
  public static Optional<TransactionList> of(CaptureStore store) {
    return store.of(LIST).stream()
        .findFirst()
        .map(version -> Json.read(version.body(), TransactionList.class));
  }

  public CaptureStore.Version toStore() {
    return new CaptureStore.Version(LIST, 0, Json.write(this));
  }

  /**
   * It is remembered for good, or a restart would take the rest of the transaction for all of it.
   */
  public static void skip(CaptureStore store, String xid) {
    // Each has a version of its own, so that two commands cannot overwrite each other.
    store.put(
        List.of(
            new CaptureStore.Version(
                SKIPPED,
                UUID.nameUUIDFromBytes(xid.getBytes(UTF_8)).getMostSignificantBits() >>> 2,
                xid)));
  }

  public static Set<String> skipped(CaptureStore store) {
    return store.of(SKIPPED).stream().map(CaptureStore.Version::body).collect(toSet());
  }
}

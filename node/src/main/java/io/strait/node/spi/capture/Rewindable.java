package io.strait.node.spi.capture;

import io.strait.config.command.Begin;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.Position;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.store.CaptureStore;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A source that keeps and purges its log by its own rules. A capture can begin in its past, and can
 * be overtaken by a purge.
 */
public interface Rewindable {
  /** The subject in a {@link CaptureStore} that names the oldest log that is still needed. */
  String NEEDED = "needed";

  /** Whether it can begin at this kind of position. */
  default boolean takes(Begin begin) {
    return begin instanceof Begin.Now
        || begin instanceof Begin.AtCsn
        || begin instanceof Begin.AtEvent;
  }

  /**
   * As {@link SourceDatabase#register}, at a position that it {@link #takes}. Changes nothing in
   * the journal, and fails, if that lies before {@code earliest} or is purged.
   */
  Position register(
      String capture,
      @Nullable Selection selection,
      Begin begin,
      long earliest,
      Consumer<String> notes);

  /** Whether the log that a capture would read next is gone. False if that cannot be told. */
  default boolean hasLostLog(String capture) {
    return false;
  }

  /** For INFO, which does not wait for a source. Empty for one that keeps its log for a capture. */
  static Optional<String> oldestNeeded(Journal journal, String capture) {
    return new CaptureStore(journal, capture)
        .of(NEEDED).stream().findFirst().map(CaptureStore.Version::body);
  }
}

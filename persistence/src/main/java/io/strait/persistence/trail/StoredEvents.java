package io.strait.persistence.trail;

import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import java.util.List;
import java.util.Optional;

/** The events of trails, as their readers get them. */
public interface StoredEvents {

  /**
   * An event that has not been fetched.
   *
   * @param bytes the larger of its sizes as it is stored and once it is decompressed
   */
  record Outline(EventId id, long bytes, boolean encrypted) {}

  /** Whether other nodes write to it too. */
  boolean isShared();

  /**
   * The next few events from this number on; not checked for holes. Ends before an event that is
   * stored in more than {@code largest} bytes, a megabyte or more.
   */
  List<TrailEvent> read(String trail, long from, long largest);

  /** Of the first retained event with at least this number. */
  Optional<Outline> outlineFrom(String trail, long number);

  Optional<TrailEvent> event(String trail, long number);

  /** The number of the trail's last event; 0 if it has had none. */
  long last(String trail);
}

package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one identity, oldest first. A key can have several within a transaction, where keys
 * are shifted or their check is deferred.
 */
final class KeyRows {
  record Stored(TableFiles.Part part, int position) {}

  /** A stored row, or a new one, whose absent values are still in the stored one. */
  static final class Version {
    final boolean isNew;
    @Nullable StructLike values;
    @Nullable BitSet absent;
    @Nullable Stored stored;

    Version(Stored stored) {
      isNew = false;
      this.stored = stored;
    }

    Version(StructLike values, @Nullable BitSet absent) {
      isNew = true;
      this.values = values;
      this.absent = absent;
    }

    boolean lacksValues() {
      return absent != null && !absent.isEmpty();
    }

    /** Takes what it lacks from the row that it replaces. */
    void follow(Version earlier) {
      stored = earlier.stored;
      if (earlier.values != null) {
        fillFrom(earlier.values);
        requireNonNull(absent).and(requireNonNullElse(earlier.absent, new BitSet()));
      }
    }

    void fillFrom(StructLike other) {
      StructLike own = requireNonNull(values);
      requireNonNull(absent).stream().forEach(at -> own.set(at, other.get(at, Object.class)));
    }

    private void remove() {
      if (!isNew) {
        requireNonNull(stored).part().remove(stored.position());
      }
    }
  }

  final List<@Nullable Object> key;
  final Deque<Version> versions = new ArrayDeque<>(1);

  /** How many of the stored ones the changes can reach: all of a key's, and few of equal rows. */
  int wanted;

  KeyRows(List<@Nullable Object> key) {
    this.key = key;
  }

  /** Removes the one that has these values, or else the oldest. */
  @Nullable Version take(Predicate<StructLike> wasBefore) {
    Version taken = versions.peek();
    if (versions.size() > 1 && wanted == Integer.MAX_VALUE) {
      taken =
          versions.stream()
              .filter(row -> row.values != null && wasBefore.test(row.values))
              .findFirst()
              .orElse(taken);
    }
    if (taken != null) {
      versions.remove(taken);
      taken.remove();
    }
    return taken;
  }

  void keepNewest() {
    while (versions.size() > 1) {
      versions.remove().remove();
    }
  }
}

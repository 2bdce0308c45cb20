package io.strait.node.replication.verify;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jpountz.xxhash.XXHashFactory;

/**
 * Checksums of ranges of a table's rows. A range is all keys whose hashes begin with the same bits,
 * so the ranges are even whatever the key, and need no order that both ends agree on.
 */
public final class Ranges implements SourceSide.Checksums {
  private static final int FIRST_BITS = 14;
  private static final int MOST_BITS = 16;
  private static final int DEEPEST = 48;

  /** What a row held in memory takes besides its bytes. */
  private static final int ROW_OVERHEAD = 300;

  /** The ranges that are looked into, by their leading bits, in ascending order. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Scope(int bits, long[] prefixes) {
    static final Scope ALL = new Scope(0, new long[] {0});

    /** Negative for a hash that is in none. */
    int indexOf(long hash) {
      return bits == 0 ? 0 : Arrays.binarySearch(prefixes, hash >>> (Long.SIZE - bits));
    }

    boolean canSplit() {
      return bits < DEEPEST && splitBits() > 1;
    }

    private int splitBits() {
      return bits == 0
          ? FIRST_BITS
          : MOST_BITS - (Integer.SIZE - Integer.numberOfLeadingZeros(prefixes.length - 1));
    }
  }

  /** The ranges that differ, with the memory that the rows of each would take. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Differing(Scope scope, long[] bytes) {
    long totalBytes() {
      return LongStream.of(bytes).sum();
    }

    /** Each is at most so large, unless it is a single range. */
    List<Scope> portions(long mostBytes) {
      List<Scope> portions = new ArrayList<>();
      for (int from = 0, to = 0; from < bytes.length; from = to) {
        for (long size = 0;
            to < bytes.length && (to == from || size + bytes[to] <= mostBytes);
            to++) {
          size += bytes[to];
        }
        portions.add(new Scope(scope.bits(), Arrays.copyOfRange(scope.prefixes(), from, to)));
      }
      return portions;
    }
  }

  private final Scope scope;
  private final int split;
  private final long[] sums;
  private final long[] bytes;
  private long rows;

  /** Splits each range of the scope into smaller ones. */
  Ranges(Scope scope) {
    this.scope = scope;
    split = scope.splitBits();
    sums = new long[scope.prefixes().length << split];
    bytes = new long[sums.length];
  }

  void add(long keyHash, long rowHash, int size) {
    int index = scope.indexOf(keyHash);
    if (index >= 0) {
      int part = (index << split) | (int) (keyHash << scope.bits() >>> (Long.SIZE - split));
      sums[part] += rowHash;
      bytes[part] += 2L * size + ROW_OVERHEAD;
      rows++;
    }
  }

  @Override
  public long rows() {
    return rows;
  }

  /** The same for two sets of ranges only if none of them differs. */
  long digest() {
    ByteBuffer all = ByteBuffer.allocate(2 * Long.BYTES * sums.length);
    all.asLongBuffer().put(sums).put(bytes);
    return XXHashFactory.fastestInstance().hash64().hash(all, 0);
  }

  @Override
  public Differing against(Ranges other) {
    int[] parts =
        IntStream.range(0, sums.length)
            .filter(i -> sums[i] != other.sums[i] || bytes[i] != other.bytes[i])
            .toArray();
    long[] prefixes =
        IntStream.of(parts)
            .mapToLong(i -> (scope.prefixes()[i >>> split] << split) | (i & ((1 << split) - 1)))
            .toArray();
    return new Differing(
        new Scope(scope.bits() + split, prefixes),
        IntStream.of(parts).mapToLong(i -> bytes[i] + other.bytes[i]).toArray());
  }
}

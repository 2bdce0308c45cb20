package io.strait.config.names;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL Server's log sequence numbers as commit numbers. An LSN is a virtual log file, a block and a
 * slot; their order survives in 24, 27 and 12 bits.
 */
public final class Lsn {
  private static final Pattern TEXT =
      Pattern.compile(
          "(?:0x)?(\\p{XDigit}{8}):?(\\p{XDigit}{8}):?(\\p{XDigit}{4})", Pattern.CASE_INSENSITIVE);
  private static final int FILE_BITS = 24;
  private static final int BLOCK_BITS = 27;
  private static final int SLOT_BITS = 12;

  /** Reads {@code 0000002a:00000f48:0003} or {@code 0x0000002A00000F480003}, if it fits. */
  public static OptionalLong parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? of(
            Long.parseLong(parts.group(1), 16),
            Long.parseLong(parts.group(2), 16),
            Long.parseLong(parts.group(3), 16))
        : OptionalLong.empty();
  }

  public static OptionalLong of(long file, long block, long slot) {
    return (file >> FILE_BITS | block >> BLOCK_BITS | slot >> SLOT_BITS) == 0
        ? OptionalLong.of((file << BLOCK_BITS | block) << SLOT_BITS | slot)
        : OptionalLong.empty();
  }

  public static String format(long csn) {
    return String.format(
        Locale.ROOT,
        "%08x:%08x:%04x",
        csn >> (BLOCK_BITS + SLOT_BITS),
        (csn >> SLOT_BITS) & ((1L << BLOCK_BITS) - 1),
        csn & ((1L << SLOT_BITS) - 1));
  }

  private Lsn() {}
}

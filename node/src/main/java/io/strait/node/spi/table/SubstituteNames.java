package io.strait.node.spi.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * What stands on a target for a name that the target cannot take. A substitute follows from the
 * name alone, so nothing has to remember it. That makes it a stored format.
 */
public final class SubstituteNames {
  /** PostgreSQL's limit, which is the lowest. It would cut a longer name in silence. */
  private static final int LONGEST_BYTES = 63;

  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  /** The name itself, or else its beginning and a checksum of all of it. */
  public static String of(String name) {
    if (fits(name)) {
      return name;
    }
    CRC32 checksum = new CRC32();
    checksum.update(name.toLowerCase(Locale.ROOT).getBytes(UTF_8));
    return withSuffix(name, "_" + HexFormat.of().toHexDigits((int) checksum.getValue()));
  }

  public static String ofColumn(String name) {
    return SYSTEM_COLUMNS.contains(name.toLowerCase(Locale.ROOT)) ? name + "_" : of(name);
  }

  /** As much of the stem as leaves room for the suffix. */
  public static String withSuffix(String stem, String suffix) {
    String kept = stem;
    while (!fits(kept + suffix)) {
      kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
    }
    return kept + suffix;
  }

  /** Whether they differ at most in letter case, or one stands for the other. */
  public static boolean match(String one, String other) {
    return one.equalsIgnoreCase(other)
        || (one.indexOf('_') >= 0 && one.equalsIgnoreCase(ofColumn(other)))
        || (other.indexOf('_') >= 0 && other.equalsIgnoreCase(ofColumn(one)));
  }

  /** The name that is just this one, or else the only one that matches it. */
  public static Optional<String> find(String name, List<String> names) {
    if (names.contains(name)) {
      return Optional.of(name);
    }
    List<String> alike = names.stream().filter(each -> match(each, name)).toList();
    return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
  }

  private static boolean fits(String name) {
    return name.length() <= LONGEST_BYTES / 3 || name.getBytes(UTF_8).length <= LONGEST_BYTES;
  }

  private SubstituteNames() {}
}

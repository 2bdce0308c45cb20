package io.strait.node.api.selftest;

import static java.util.stream.Collectors.toSet;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names one run. All that the run makes has this in its name, so a later run can find what is left
 * with nothing but the two URLs.
 */
record RunName(String id) {
  private static final String OWN = "strait_selftest_";

  /** A scratch schema, or the capture of a run's extract. */
  private static final Pattern MADE =
      Pattern.compile("(?i)(?:strait_)?" + OWN + "(\\p{XDigit}{6})_(?:src|tgt|ext_\\p{XDigit}{8})");

  static RunName random() {
    return new RunName(HexFormat.of().toHexDigits(new SecureRandom().nextInt(), 6));
  }

  /** Empty if no selftest has made that. */
  static Optional<RunName> thatMade(String name) {
    return Optional.of(MADE.matcher(name))
        .filter(Matcher::matches)
        .map(made -> new RunName(made.group(1).toLowerCase(Locale.ROOT)));
  }

  String pipeline() {
    return OWN + id;
  }

  /** The two differ, so that one server can be both ends. */
  String scratch(boolean onSource) {
    return pipeline() + (onSource ? "_src" : "_tgt");
  }

  /** Strait never captures a table whose name begins as its own do. */
  String tablePrefix() {
    return "selftest_" + id + "_";
  }

  Path folder() {
    return Path.of(System.getProperty("java.io.tmpdir"), pipeline());
  }

  /** Each group of tables that the text names. A table's name goes on with its group's. */
  Set<String> groupsIn(String text) {
    return Pattern.compile("(?<!strait_)" + tablePrefix() + "([a-z0-9]+)")
        .matcher(text.toLowerCase(Locale.ROOT))
        .results()
        .map(found -> found.group(1))
        .collect(toSet());
  }
}

package io.strait.config.props;

import io.strait.config.syntax.Source;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The further files that the {@code iceberg} handler names. Only listed properties pass: others
 * could make a node load a class, send its environment away, or write outside the warehouse.
 */
public final class IcebergFiles {
  private static final Pattern OF_CATALOG =
      Pattern.compile(
          "token|credential|scope|audience|resource|oauth2-server-uri|prefix|warehouse|header\\..+"
              + "|token-(refresh|exchange)-enabled|token-expires-in-ms"
              + "|rest\\.auth\\.(type|basic\\.(username|password))"
              + "|rest\\.client\\.(max-retries|(connection|socket)-timeout-ms)");

  private static final Pattern NUMBER_OF_TABLE =
      Pattern.compile(
          "write\\.target-file-size-bytes|write\\.metadata\\.previous-versions-max"
              + "|write\\.parquet\\.((row-group|page|dict)-size-bytes|page-row-limit|compression-level)"
              + "|history\\.expire\\.(max-snapshot-age-ms|min-snapshots-to-keep)"
              + "|commit\\.manifest\\.(target-size-bytes|min-count-to-merge)|read\\.split\\.target-size");

  private IcebergFiles() {}

  /** Of a REST catalog. Errors are thrown as {@link InputException}. */
  public static Map<String, String> catalog(String name, String text) {
    Map<String, String> values = new TreeMap<>();
    for (Line line : Line.read(new Source(name, 1, text))) {
      String key = line.key().toLowerCase(Locale.ROOT);
      if (!OF_CATALOG.matcher(key).matches()) {
        throw line.error(
            line.key()
                + " is not supported: this file holds the catalog's login, prefix, headers and time-outs");
      }
      values.put(
          key,
          key.equals("rest.auth.type")
              ? Section.choice(line, List.of("none", "basic", "oauth2"))
              : key.matches(".*(-ms|-retries)") ? number(line) : literal(line));
    }
    return values;
  }

  /** Of the tables that are created. */
  public static Map<String, String> table(String name, String text) {
    Map<String, String> values = new TreeMap<>();
    for (Line line : Line.read(new Source(name, 1, text))) {
      String key = line.key().toLowerCase(Locale.ROOT);
      if (NUMBER_OF_TABLE.matcher(key).matches()) {
        values.put(key, number(line));
      } else if (key.equals("write.parquet.compression-codec")) {
        values.put(key, Section.choice(line, List.of("zstd", "snappy", "gzip", "uncompressed")));
      } else if (key.equals("format-version")) {
        values.put(key, Section.choice(line, List.of("2")));
      } else if (key.equals("comment")) {
        values.put(key, line.value());
      } else {
        throw line.error(
            line.key()
                + " is not supported: this file sets sizes, compression and how long snapshots are kept;"
                + " set others on the table itself");
      }
    }
    return values;
  }

  /** Iceberg would put a variable of the node's in place of {@code env:NAME}. */
  static String literal(Line line) {
    if (line.value().startsWith("env:")) {
      throw line.expected("the value itself; a stored file may not read a node's environment");
    }
    return line.value();
  }

  private static String number(Line line) {
    if (!line.value().matches("[1-9]\\d{0,14}")) {
      throw line.expected("a whole number above 0");
    }
    return line.value();
  }
}

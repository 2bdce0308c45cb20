package io.strait.node.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a name or a value a harmless part of a path, in the escapes that Hive reads back. */
final class PathNames {
  private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";
  private static final String UNSAFE = "\"#%'*/:=?\\[]^{}<>|";

  /** In bytes. File systems take 255, and a name may yet get a number. */
  private static final int LONGEST = 240;

  private static final int KEPT_END = 48;

  private PathNames() {}

  /** Readers skip a name that begins with a dot or an underscore, so no value makes one. */
  static void append(StringBuilder path, @Nullable String value) {
    char last = path.isEmpty() ? '/' : path.charAt(path.length() - 1);
    if (value == null || (value.isEmpty() && last == '=')) {
      path.append(NO_VALUE);
      return;
    }
    for (int at = 0; at < value.length(); at++) {
      char c = value.charAt(at);
      if (c < ' '
          || c == 0x7F
          || UNSAFE.indexOf(c) >= 0
          || (at == 0 && last == '/' && (c == '.' || c == '_'))) {
        path.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
      } else {
        path.append(c);
      }
    }
  }

  static String escape(String value) {
    var path = new StringBuilder();
    append(path, value);
    return shortened(path.toString());
  }

  /** With no empty part, none too long, and none that begins with a dot, whatever made it so. */
  static String clean(String path) {
    return Stream.of(path.split("/"))
        .filter(part -> !part.isEmpty() && !part.equals("."))
        .map(part -> part.startsWith(".") ? "%2E" + part.substring(1) : part)
        .map(PathNames::shortened)
        .collect(joining("/"));
  }

  /** Another name for a file, which sorts after the first. */
  static String numbered(String path, int number) {
    return beforeEnding(path, String.format(Locale.ROOT, "_%03d", number));
  }

  static String beforeEnding(String path, String more) {
    int ending = endingOf(path);
    return path.substring(0, ending) + more + path.substring(ending);
  }

  private static int endingOf(String path) {
    Matcher ending = Pattern.compile("\\.\\p{Alpha}\\w*$").matcher(path);
    return ending.find() ? ending.start() : path.length();
  }

  /** Its end stays, where a file's name has its time. */
  private static String shortened(String name) {
    if (name.getBytes(UTF_8).length <= LONGEST) {
      return name;
    }
    int end = name.length();
    while (name.length() - end < KEPT_END && name.charAt(end - 1) < 0x80) {
      end--;
    }
    String digest = UUID.nameUUIDFromBytes(name.substring(0, end).getBytes(UTF_8)).toString();
    return name.substring(0, name.offsetByCodePoints(0, 36)) + "~" + digest + name.substring(end);
  }
}

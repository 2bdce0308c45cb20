package io.strait.config.names;

import io.strait.config.InputException;
import java.util.Locale;

/** The rules for names. A message never repeats the name, which may be a misplaced password. */
public final class Names {
  public static final int MAX_PROCESS = 32;
  public static final int MAX_CONNECTION = 64;
  public static final int MAX_TRAIL = 128;
  public static final int MAX_TOKEN = 64;
  public static final String MANAGER = "mgr";

  /** In the audit log, whoever gave the cluster's secret. */
  public static final String SECRET_HOLDER = "secret";

  /** In the audit log, whoever gave no credential that was accepted. */
  public static final String STRANGER = "unknown";

  private static final String PARAMS_SUFFIX = ".prm";
  private static final String TRAIL_FOLDER = "dirdat/";

  private Names() {}

  /** The name of an extract, a pump or a replicat, in lower case. */
  public static String process(String name) {
    String valid = checked(name, "a process", MAX_PROCESS, "_-$");
    if (valid.equals(MANAGER) || valid.equals("all")) {
      throw new InputException("'" + valid + "' cannot name a process; choose another name");
    }
    return valid;
  }

  /** The name of a connection, in lower case. */
  public static String connection(String name) {
    return checked(name, "a connection", MAX_CONNECTION, "_-$#.@");
  }

  /** The name of a token, in lower case. */
  public static String token(String name) {
    String valid = checked(name, "a token", MAX_TOKEN, "_-.@");
    if (valid.equals(SECRET_HOLDER) || valid.equals(STRANGER)) {
      throw new InputException("'" + valid + "' cannot name a token; choose another name");
    }
    return valid;
  }

  /** The name of a stored parameter file: its process's, or {@code mgr}. */
  public static String paramFile(String name) {
    return name.equalsIgnoreCase(MANAGER) ? MANAGER : process(name);
  }

  /** A file's name without folder or {@code .prm}, in lower case. It is not validated. */
  public static String stem(String path) {
    String file = path.substring(path.replace('\\', '/').lastIndexOf('/') + 1);
    String name = file.toLowerCase(Locale.ROOT);
    return name.endsWith(PARAMS_SUFFIX)
        ? name.substring(0, name.length() - PARAMS_SUFFIX.length())
        : name;
  }

  /** A trail's name: its path after the last {@code dirdat/}, with forward slashes. */
  public static String trail(String path) {
    String name = trailOrWildcard(path);
    if (hasWildcard(name)) {
      throw new InputException("a trail's name cannot hold * or ?; name one trail");
    }
    return name;
  }

  static NamePattern trailPattern(String path) {
    return new NamePattern(trailOrWildcard(path), false);
  }

  static NamePattern processPattern(String text) {
    return new NamePattern(
        hasWildcard(text) ? checked(text, "a process", MAX_PROCESS, "_-$*?") : process(text),
        false);
  }

  static NamePattern connectionPattern(String text) {
    return new NamePattern(checked(text, "a connection", MAX_CONNECTION, "_-$#.@*?"), false);
  }

  static NamePattern tokenPattern(String text) {
    return new NamePattern(checked(text, "a token", MAX_TOKEN, "_-.@*?"), false);
  }

  private static boolean hasWildcard(String text) {
    return text.contains("*") || text.contains("?");
  }

  private static String trailOrWildcard(String path) {
    String name = path.replace('\\', '/').replaceAll("/{2,}", "/");
    for (int at = name.length() - TRAIL_FOLDER.length(); at >= 0; at--) {
      if (name.regionMatches(true, at, TRAIL_FOLDER, 0, TRAIL_FOLDER.length())) {
        name = name.substring(at + TRAIL_FOLDER.length());
        break;
      }
    }
    name = name.replaceFirst("^(\\./)++", "");
    if (name.isBlank() || name.endsWith("/")) {
      throw new InputException("the path names no trail; end it with a name, as in ./dirdat/aa");
    }
    if (name.length() > MAX_TRAIL) {
      throw new InputException(
          "a trail's name has at most " + MAX_TRAIL + " characters; shorten it");
    }
    if (name.chars().anyMatch(c -> Character.isISOControl(c) || "\"'|<>".indexOf(c) >= 0)) {
      throw new InputException(
          "a trail's name cannot hold quotes, | < > or control characters; remove them");
    }
    return name;
  }

  private static String checked(String name, String owner, int maxLength, String marks) {
    if (name.length() > maxLength) {
      throw new InputException(
          "the name of " + owner + " has at most " + maxLength + " characters; shorten it");
    }
    // Two hyphens begin a comment, so no command or file could spell such a name.
    boolean valid = !name.isEmpty() && !name.contains("--");
    for (int at = 0; valid && at < name.length(); at++) {
      char c = name.charAt(at);
      boolean mayLead = c == '*' || c == '?';
      valid =
          (c < 0x80 && Character.isLetterOrDigit(c))
              || (marks.indexOf(c) >= 0 && (at > 0 || mayLead));
    }
    if (!valid) {
      throw new InputException(
          "this cannot be the name of "
              + owner
              + "; begin with a letter (A to Z) or a digit, and go on with those or "
              + String.join(" ", marks.split("")));
    }
    return name.toLowerCase(Locale.ROOT);
  }
}

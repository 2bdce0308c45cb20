package io.strait.config.api;

import io.strait.config.InputException;
import io.strait.config.params.Library;
import java.util.regex.Pattern;

/**
 * The names under which files are stored. A {@code .prm} file's is that of its process, and has no
 * dot; any other file's has one. Neither folders nor letter case count.
 */
public final class FileKeys {
  public static final String GLOBALS = "globals.";

  private static final String PRM = ".prm";
  private static final Pattern NAME = Pattern.compile("(?!\\.)[^\\p{Cntrl}/\\\\]{1,128}(?<!\\.)");

  private FileKeys() {}

  public static String of(String path) {
    String name = Library.baseName(path);
    int dot = name.indexOf('.');
    if (dot < 0) {
      return name + ".";
    }
    return name.substring(dot).equals(PRM) ? name.substring(0, dot) : name;
  }

  /** As a command names a file: a bare word is a process, MGR or GLOBALS. */
  public static String typed(String word) {
    String key = of(word);
    return checked(
        key.endsWith(".") && !key.equals(GLOBALS) ? key.substring(0, key.length() - 1) : key);
  }

  /** Fails for a key whose file could not be written into a folder. */
  public static String checked(String key) {
    if (!NAME.matcher(fileName(key)).matches()) {
      throw new InputException(
          "a file's name has 1 to 128 printable characters, and no dot at either end; rename it");
    }
    return key;
  }

  public static String fileName(String key) {
    if (key.equals(GLOBALS)) {
      return "GLOBALS";
    }
    return key.endsWith(".")
        ? key.substring(0, key.length() - 1)
        : key.contains(".") ? key : key + PRM;
  }

  /** Whether it is read by itself, and not only as a part of another file. */
  public static boolean isParams(String key) {
    return key.equals(GLOBALS) || fileName(key).endsWith(PRM);
  }

  public static boolean isProperties(String key) {
    return key.endsWith(".props") || key.endsWith(".properties");
  }
}

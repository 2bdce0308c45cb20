package io.strait.node.connector.handler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes names for targets that take few characters. Names that differ stay different. */
public final class PlainNames {
  private static final int DIGEST = 8;

  private PlainNames() {}

  /**
   * The name itself, if it is short enough and nothing in it is {@code refused}. Otherwise each
   * such part becomes an underscore, and a digest of the name is added.
   */
  public static String of(String name, Pattern refused, int longest) {
    Matcher parts = refused.matcher(name);
    if (!name.isEmpty() && name.length() <= longest && !parts.find()) {
      return name;
    }
    // Both Kafka and Hadoop give a first underscore a meaning.
    String plain = parts.replaceAll("_").replaceFirst("^(?![a-zA-Z0-9])", "x");
    String digest = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString().substring(0, DIGEST);
    return plain.substring(0, Math.min(plain.length(), longest - DIGEST - 1)) + "_" + digest;
  }
}

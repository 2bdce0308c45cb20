package io.strait.config.syntax;

import java.util.regex.Pattern;

/** Decides what may be repeated in a message or kept in a history. It errs towards silence. */
public final class Secrets {
  private static final Pattern HINT =
      Pattern.compile(
          "pas+w|pwd|secret|strait_[0-9a-f]{32}|jdbc:|://|\\b(url|userid|sourcedb|targetdb|credentialstore|encrypt)\\b"
              + "|dblogin(?![\\s,]+useridalias[\\s,]+\\S+\\s*$)|\\b(add|alter)[\\s,]+con",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{N}_$#*?.\\-]{1,64}");

  private Secrets() {}

  /** Whether a password or a URL could be in this statement, even a mistyped one. */
  public static boolean mayHold(CharSequence statement) {
    return HINT.matcher(statement).find();
  }

  /** Whether a word is short, printable, and unlike a URL or {@code user/password}. */
  public static boolean isPlain(String word) {
    return PLAIN.matcher(word).matches();
  }
}

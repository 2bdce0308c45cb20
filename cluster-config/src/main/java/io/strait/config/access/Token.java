package io.strait.config.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A revocable credential: the fingerprint of its cluster's key, by which its holder knows that
 * cluster's nodes, and 192 random bits, by which they know the holder.
 */
public final class Token {
  private static final String PREFIX = "strait_";
  private static final int FINGERPRINT_DIGITS = 32;
  private static final Pattern WHOLE = Pattern.compile(PREFIX + "[0-9a-f]{32}_[0-9a-f]{48}");
  private static final Pattern EVEN_CUT_SHORT = Pattern.compile(PREFIX + "[0-9a-f]{32}_\\w*");

  private final String text;

  private Token(String text) {
    this.text = text;
  }

  public static Token issue(PublicKey clusterKey) {
    byte[] random = new byte[24];
    new SecureRandom().nextBytes(random);
    return new Token(prefixFor(clusterKey) + HexFormat.of().formatHex(random));
  }

  /** White space around it is no part of it. */
  public static Optional<Token> parse(String text) {
    String bare = text.strip();
    return WHOLE.matcher(bare).matches() ? Optional.of(new Token(bare)) : Optional.empty();
  }

  public static String maskedIn(String text) {
    return EVEN_CUT_SHORT.matcher(text).replaceAll("***");
  }

  public boolean isOf(PublicKey clusterKey) {
    return text.startsWith(prefixFor(clusterKey));
  }

  public String text() {
    return text;
  }

  /** What the cluster stores. The token is random, so a fast hash is enough. */
  public String hash() {
    return sha256(text.getBytes(UTF_8));
  }

  private static String prefixFor(PublicKey clusterKey) {
    return PREFIX + sha256(clusterKey.getEncoded()).substring(0, FINGERPRINT_DIGITS) + "_";
  }

  private static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}

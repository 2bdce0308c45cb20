package io.strait.persistence.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.pekko.actor.setup.Setup;

/**
 * Encrypts the payloads of trail events with AES-256-GCM. Each has a key of its own, derived from a
 * random salt that is stored before it: a busy trail would outgrow the 2^32 random nonces that one
 * key can safely have. It reaches the serializer as a {@link Setup} of the actor system.
 *
 * <p>A payload is encrypted in segments, since the JVM uses the processor's AES instructions only
 * in code that is called often. A segment's nonce is its place and the payload's length, so none
 * can be moved or left out.
 */
public final class TrailCipher extends Setup {
  private static final int SALT_BYTES = 24;
  private static final int SEGMENT_BYTES = 4096;
  private static final int TAG_BYTES = 16;
  private static final int NONCE_BYTES = 12;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SecretKeySpec master;

  public TrailCipher(byte[] key) {
    master = new SecretKeySpec(key, "HmacSHA256");
  }

  byte[] encrypt(byte[] associated, byte[] plain) {
    byte[] salt = new byte[SALT_BYTES];
    RANDOM.nextBytes(salt);
    byte[] sealed =
        Arrays.copyOf(salt, SALT_BYTES + plain.length + segments(plain.length) * TAG_BYTES);
    try {
      transform(Cipher.ENCRYPT_MODE, associated, plain, sealed);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    return sealed;
  }

  byte[] decrypt(byte[] associated, byte[] sealed) {
    int body = sealed.length - SALT_BYTES;
    int tags = (body / (SEGMENT_BYTES + TAG_BYTES) + 1) * TAG_BYTES;
    try {
      byte[] plain = new byte[body - tags];
      transform(Cipher.DECRYPT_MODE, associated, plain, sealed);
      return plain;
    } catch (GeneralSecurityException | NegativeArraySizeException e) {
      throw new FormatException(
          "a trail event was encrypted with another key, or has been altered", e);
    }
  }

  /** The last is never full, and can be empty. */
  private static int segments(int plainLength) {
    return plainLength / SEGMENT_BYTES + 1;
  }

  private void transform(int mode, byte[] associated, byte[] plain, byte[] sealed)
      throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(master);
    mac.update("trail event".getBytes(UTF_8));
    mac.update(sealed, 0, SALT_BYTES);
    // With the associated data in the key, every segment's tag covers it.
    SecretKeySpec key = new SecretKeySpec(mac.doFinal(associated), "AES");
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    for (int segment = 0; segment < segments(plain.length); segment++) {
      byte[] nonce = ByteBuffer.allocate(NONCE_BYTES).putInt(segment).putInt(sealed.length).array();
      cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
      int plainAt = segment * SEGMENT_BYTES;
      int sealedAt = SALT_BYTES + plainAt + segment * TAG_BYTES;
      int length = Math.min(SEGMENT_BYTES, plain.length - plainAt);
      if (mode == Cipher.ENCRYPT_MODE) {
        cipher.doFinal(plain, plainAt, length, sealed, sealedAt);
      } else {
        cipher.doFinal(sealed, sealedAt, length + TAG_BYTES, plain, plainAt);
      }
    }
  }
}

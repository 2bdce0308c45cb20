package io.strait.persistence.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.ProviderException;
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
 */
public final class TrailCipher extends Setup {
  private static final int SALT_BYTES = 24;
  private static final GCMParameterSpec ONLY_USE = new GCMParameterSpec(128, new byte[12]);
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SecretKeySpec master;

  public TrailCipher(byte[] key) {
    master = new SecretKeySpec(key, "HmacSHA256");
  }

  byte[] encrypt(byte[] associated, byte[] plain) {
    byte[] salt = new byte[SALT_BYTES];
    RANDOM.nextBytes(salt);
    try {
      Cipher cipher = cipher(Cipher.ENCRYPT_MODE, salt, associated);
      byte[] sealed = Arrays.copyOf(salt, SALT_BYTES + cipher.getOutputSize(plain.length));
      cipher.doFinal(plain, 0, plain.length, sealed, SALT_BYTES);
      return sealed;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  byte[] decrypt(byte[] associated, byte[] sealed) {
    try {
      return cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(sealed, SALT_BYTES), associated)
          .doFinal(sealed, SALT_BYTES, sealed.length - SALT_BYTES);
    } catch (GeneralSecurityException | ProviderException e) {
      throw new FormatException(
          "a trail event was encrypted with another key, or has been altered", e);
    }
  }

  private Cipher cipher(int mode, byte[] salt, byte[] associated) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(master);
    mac.update("trail event".getBytes(UTF_8));
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, new SecretKeySpec(mac.doFinal(salt), "AES"), ONLY_USE);
    cipher.updateAAD(associated);
    return cipher;
  }
}

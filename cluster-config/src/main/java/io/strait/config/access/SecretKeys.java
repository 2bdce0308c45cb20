package io.strait.config.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Derives keys from a secret, slowly: whatever is made with them lets its reader test guesses at
 * the secret, and each guess should cost a tenth of a second.
 */
public final class SecretKeys {
  private static final int ITERATIONS = 100_000;
  private static final int SALTS_REMEMBERED = 32;

  private final char[] secret;
  private final Map<String, byte[]> stretched = new HashMap<>();

  public SecretKeys(String secret) {
    this.secret = secret.toCharArray();
  }

  public static String newSalt() {
    byte[] salt = new byte[16];
    new SecureRandom().nextBytes(salt);
    return HexFormat.of().formatHex(salt);
  }

  /** Neither the secret nor another purpose's key follows from the result. */
  public synchronized byte[] derive(String salt, String purpose) {
    if (stretched.size() > SALTS_REMEMBERED) {
      stretched.clear();
    }
    try {
      byte[] key = stretched.get(salt);
      if (key == null) {
        key =
            SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(new PBEKeySpec(secret, salt.getBytes(UTF_8), ITERATIONS, 256))
                .getEncoded();
        stretched.put(salt, key);
      }
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return mac.doFinal(purpose.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}

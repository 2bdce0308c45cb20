package io.strait.node.cluster.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.persistence.format.FormatException;
import io.strait.persistence.format.TrailCipher;
import io.strait.persistence.journal.TextSeal;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts what the journal must not show, with AES-GCM. Its key is random, and is itself kept in
 * the {@link Keyring}.
 */
public final class Vault {
  private static final int NONCE_BYTES = 12;
  private static final String HMAC = "HmacSHA256";
  private static final String SEALED = "encrypted:";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SecretKeySpec key;

  Vault(byte[] key) {
    this.key = new SecretKeySpec(key, "AES");
  }

  /** Its keys follow from the vault's, so they outlast a change of the secret. */
  public TrailCipher trailCipher() {
    return new TrailCipher(key.getEncoded());
  }

  /** For masking values. It follows from the vault's key too, and does not give that away. */
  public SecretKey hashKey() {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(key.getEncoded(), HMAC));
      return new SecretKeySpec(mac.doFinal("masked columns".getBytes(UTF_8)), HMAC);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** For columns that release 0.1.0 filled in clear, so what is sealed carries a mark. */
  TextSeal textSeal() {
    return new TextSeal() {
      @Override
      public String seal(String text) {
        return SEALED + Vault.this.seal(text);
      }

      @Override
      public String open(String stored) {
        return stored.startsWith(SEALED)
            ? tryOpen(stored.substring(SEALED.length()))
                .orElse("This text is damaged in the journal.")
            : stored;
      }
    };
  }

  public String seal(String text) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    try {
      byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(text.getBytes(UTF_8));
      return Base64.getEncoder()
          .encodeToString(
              ByteBuffer.allocate(NONCE_BYTES + sealed.length).put(nonce).put(sealed).array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public String open(String sealed) {
    return tryOpen(sealed).orElseThrow(() -> new FormatException("a stored password is damaged"));
  }

  Optional<String> tryOpen(String sealed) {
    try {
      byte[] bytes = Base64.getDecoder().decode(sealed);
      Cipher cipher = cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(bytes, NONCE_BYTES));
      return Optional.of(
          new String(cipher.doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES), UTF_8));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(128, nonce));
    return cipher;
  }
}

package io.strait.node.cluster.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.Home;
import io.strait.config.InputException;
import io.strait.config.access.SecretKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The cluster's secret. It admits nodes, opens the keyring, and lets the CLI in. */
public final class Secret {
  private static final int SHORTEST = 16;

  private final byte[] bytes;
  private final SecretKeys keys;

  public Secret(String text) {
    if (text.length() < SHORTEST) {
      throw new InputException(
          "the secret is too short; give STRAIT_SECRET at least "
              + SHORTEST
              + " characters, as from: openssl rand -hex 24");
    }
    bytes = text.getBytes(UTF_8);
    keys = new SecretKeys(text);
  }

  /** The secret in a single node's home, made there first if there is none. */
  public static Secret ofHome(Path home) throws IOException {
    Path file = Home.secretFile(home);
    if (!Files.exists(file)) {
      byte[] random = new byte[24];
      new SecureRandom().nextBytes(random);
      Path draft =
          Files.createTempFile(
              home,
              "secret",
              "",
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      Files.writeString(draft, HexFormat.of().formatHex(random) + "\n", StandardOpenOption.SYNC);
      Files.move(draft, file);
    }
    return new Secret(Home.readSecret(home).orElseThrow());
  }

  public boolean is(byte[] candidate) {
    return MessageDigest.isEqual(bytes, candidate);
  }

  /** For whatever is stored, or shown to strangers. */
  public SecretKeys keys() {
    return keys;
  }

  /** A key for one purpose. It is quick to test guesses against, so it is never stored. */
  public byte[] keyFor(String purpose) {
    return hmac(bytes, purpose.getBytes(UTF_8));
  }

  public static byte[] hmac(byte[] key, byte[] message) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return mac.doFinal(message);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}

package io.strait.node.cluster.secrets;

import io.strait.config.access.SecretKeys;
import io.strait.config.api.Json;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The cluster's keys as the journal holds them. They are random and never change; a secret only
 * opens them, so changing it touches no password, token or certificate.
 *
 * @param slots the vault's key, sealed once with each secret that opens it, the newest last
 */
public record Keyring(
    String salt, List<String> slots, String sealedPublicKey, String sealedPrivateKey) {
  private static final HexFormat HEX = HexFormat.of();

  static Keyring create(Secret secret) {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    Vault vault = new Vault(key);
    KeyPair pair = TlsIdentity.newKeyPair();
    String salt = SecretKeys.newSalt();
    return new Keyring(
        salt,
        List.of(lock(secret, salt).seal(HEX.formatHex(key))),
        vault.seal(HEX.formatHex(pair.getPublic().getEncoded())),
        vault.seal(HEX.formatHex(pair.getPrivate().getEncoded())));
  }

  public static Keyring parse(String text) {
    return Json.read(text, Keyring.class);
  }

  String text() {
    return Json.write(this);
  }

  /** Empty if the secret does not open this keyring. */
  public Optional<String> slotOf(Secret secret) {
    Vault lock = lock(secret, salt);
    return slots.stream().filter(slot -> lock.tryOpen(slot).isPresent()).findFirst();
  }

  Vault vault(Secret opener) {
    return new Vault(HEX.parseHex(vaultKey(opener)));
  }

  KeyPair keyPair(Vault vault) {
    try {
      KeyFactory keys = KeyFactory.getInstance("EC");
      return new KeyPair(
          keys.generatePublic(new X509EncodedKeySpec(HEX.parseHex(vault.open(sealedPublicKey)))),
          keys.generatePrivate(
              new PKCS8EncodedKeySpec(HEX.parseHex(vault.open(sealedPrivateKey)))));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Makes a secret the newest. One that has a slot keeps it, since members are listed with it. */
  Keyring withNewest(Secret secret, Secret opener) {
    String slot = slotOf(secret).orElseGet(() -> lock(secret, salt).seal(vaultKey(opener)));
    return with(Stream.concat(without(slot).slots().stream(), Stream.of(slot)).toList());
  }

  Keyring without(String slot) {
    return with(slots.stream().filter(other -> !other.equals(slot)).toList());
  }

  /** None if there is no such slot. */
  List<String> slotsBefore(String slot) {
    return slots.subList(0, Math.max(0, slots.indexOf(slot)));
  }

  private Keyring with(List<String> others) {
    return new Keyring(salt, others, sealedPublicKey, sealedPrivateKey);
  }

  private String vaultKey(Secret opener) {
    return lock(opener, salt).open(slotOf(opener).orElseThrow());
  }

  private static Vault lock(Secret secret, String salt) {
    return new Vault(secret.keys().derive(salt, "keyring"));
  }
}

package io.strait.node.cluster.secrets;

import io.strait.config.InputException;
import io.strait.config.names.Login;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;

/** The values of ENCRYPT PASSWORD, which only this cluster can read. */
public record EncryptedPasswords(Vault vault) {
  /** Sealed with the password, so that nothing else that the vault has sealed passes for one. */
  private static final String PURPOSE = "ENCRYPT PASSWORD\0";

  public String encrypt(String password) {
    return Login.Password.ENCRYPTED
        + HexFormat.of()
            .withUpperCase()
            .formatHex(Base64.getDecoder().decode(vault.seal(PURPOSE + password)));
  }

  /** Any other text is a password itself. */
  public String clear(String text) {
    if (!Login.Password.isEncrypted(text)) {
      return text;
    }
    return Optional.of(text.substring(Login.Password.ENCRYPTED.length()))
        .filter(digits -> digits.length() % 2 == 0)
        .flatMap(
            digits ->
                vault.tryOpen(Base64.getEncoder().encodeToString(HexFormat.of().parseHex(digits))))
        .filter(opened -> opened.startsWith(PURPOSE))
        .orElseThrow(
            () ->
                new InputException(
                    "the password was encrypted by another cluster, or is cut short; give ENCRYPT PASSWORD in this cluster, and copy all of its value"))
        .substring(PURPOSE.length());
  }
}

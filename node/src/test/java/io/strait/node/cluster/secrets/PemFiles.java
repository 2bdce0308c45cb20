package io.strait.node.cluster.secrets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;

/** An operator's certificate for the name localhost, which is its own authority, and its key. */
public record PemFiles(Path certificate, Path key) {
  public static PemFiles write(Path folder, String name)
      throws GeneralSecurityException, IOException {
    KeyPair pair = KeyPairGenerator.getInstance("EC").generateKeyPair();
    byte[] certificate = Certificates.selfSigned(pair, "CN=localhost", List.of()).getEncoded();
    return new PemFiles(
        pem(folder.resolve(name + ".crt"), "CERTIFICATE", certificate),
        pem(folder.resolve(name + ".key"), "PRIVATE KEY", pair.getPrivate().getEncoded()));
  }

  private static Path pem(Path file, String label, byte[] der) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(der);
    return Files.writeString(
        file, "-----BEGIN %s-----\r\n%s\r\n-----END %s-----\r\n".formatted(label, text, label));
  }
}

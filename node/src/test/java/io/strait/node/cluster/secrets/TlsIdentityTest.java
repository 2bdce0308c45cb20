package io.strait.node.cluster.secrets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsIdentityTest {
  @Test
  void takesOnlyAKeyWithItsCertificate(@TempDir Path folder) throws Exception {
    PemFiles own = PemFiles.write(folder, "own");
    PemFiles other = PemFiles.write(folder, "other");

    assertThat(TlsIdentity.read(own.certificate(), own.key())).hasToString("CN=localhost");
    assertThatThrownBy(() -> TlsIdentity.read(own.certificate(), other.key()))
        .hasMessageContaining("not the key of the first certificate");
    assertThatThrownBy(() -> TlsIdentity.read(own.certificate(), own.certificate()))
        .hasMessageContaining("openssl pkcs8");
    assertThatThrownBy(() -> TlsIdentity.read(own.key(), own.key()))
        .hasMessageContainingAll("--tls-cert", "PEM");
    assertThatThrownBy(() -> TlsIdentity.read(own.certificate(), folder.resolve("none")))
        .hasMessageContainingAll("--tls-key", "cannot be read");
  }
}

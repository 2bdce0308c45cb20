package io.strait.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomeTest {
  @Test
  void straitHomeWinsOverTheUsersHome() {
    assertThat(Home.directory(Map.of("STRAIT_HOME", "/srv/s", "HOME", "/home/u")))
        .isEqualTo(Path.of("/srv/s"));
    assertThat(Home.directory(Map.of("STRAIT_HOME", "", "HOME", "/home/u")))
        .isEqualTo(Path.of("/home/u/.strait"));
  }

  @Test
  void theSecretHasNoWhiteSpaceAroundIt(@TempDir Path home) throws IOException {
    assertThat(Home.readSecret(home)).isEmpty();

    Files.writeString(Home.secretFile(home), " sé cret\r\n");

    assertThat(Home.readSecret(home)).contains("sé cret");
  }
}

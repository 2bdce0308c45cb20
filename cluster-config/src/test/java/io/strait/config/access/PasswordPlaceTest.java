package io.strait.config.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PasswordPlaceTest {
  @Test
  void aFileMayHaveAByteOrderMarkAndBlankLines(@TempDir Path home) throws IOException {
    Files.writeString(home.resolve("password"), "\uFEFFpass word\r\n\r\n");
    Map<String, String> env = Map.of("HOME", home.toString());

    assertThat(PasswordPlace.read("--to-password", "file:~/password", env)).isEqualTo("pass word");
    assertThatThrownBy(() -> PasswordPlace.read("--to-password", "file:~/other", env))
        .hasMessageContaining("cannot be read");
    assertThatThrownBy(() -> PasswordPlace.read("--to-password", "hunter2", env))
        .hasMessageContaining("env:NAME")
        .hasMessageNotContaining("hunter2");
  }
}

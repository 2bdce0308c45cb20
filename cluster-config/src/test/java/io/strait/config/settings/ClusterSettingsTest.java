package io.strait.config.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterSettingsTest {
  @TempDir Path home;

  private ClusterSettings load(String text) throws IOException {
    Files.writeString(home.resolve("strait.conf"), text);
    return ClusterSettings.load(home);
  }

  @Test
  void theFileOverridesOnlyWhatItNames() throws IOException {
    ClusterSettings defaults = ClusterSettings.load(home);
    ClusterSettings settings = load("\uFEFF# mine\r\nstrait.trail.keep-for = 3h\r\n");

    assertThat(settings.trailKeepFor())
        .isEqualTo(Duration.ofHours(3))
        .isNotEqualTo(defaults.trailKeepFor());
    assertThat(settings.trailMaxSize()).isEqualTo(defaults.trailMaxSize());
  }

  @Test
  void aMistakeIsNamedWithItsPlace() {
    assertThatThrownBy(() -> load("\nstrait.trail.keepfor = 3h"))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("strait.conf: 2", "strait.trail.keep-for");
    assertThatThrownBy(() -> load("strait.trail.max-size = lots"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("max-size");
    assertThatThrownBy(() -> load("strait.load.sessions = 0")).hasMessageContaining("at least 1");
  }
}

package io.strait.cli.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.cli.CliFixture;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServiceUnitTest extends CliFixture {
  private Path unit;

  @BeforeEach
  void useAHomeOfItsOwn() {
    env.put("HOME", folder.toString());
    env.put("STRAIT_LAUNCHER", "/opt/100% strait/bin/strait");
    unit = folder.resolve(".config/systemd/user/strait.service");
  }

  @Test
  void addsAndDeletesAnEnabledUnit() {
    env.remove("STRAIT_SECRET");
    assertThat(strait("install", "addservice").status()).isZero();
    assertThat(strait("install", "addservice").out()).contains("systemctl --user start strait");
    Path link = unit.resolveSibling("default.target.wants/strait.service");
    assertThat(link)
        .content()
        .contains(
            "ExecStart=\"/opt/100%% strait/bin/strait\" node --home \""
                + folder.resolve("home")
                + "\"");

    assertThat(strait("install", "deleteservice").status()).isZero();
    assertThat(unit).doesNotExist();
    assertThat(link.getParent()).isEmptyDirectory();
  }

  @Test
  void writesNoSecretAndReplacesNoOtherUnit() throws IOException {
    assertThat(strait("install", "addservice").err()).contains("examples/strait.service");
    assertThat(unit).doesNotExist();

    file(".config/systemd/user/strait.service", "[Unit]");
    assertThat(strait("install", "deleteservice").err()).contains("did not write");
    assertThat(unit).hasContent("[Unit]");
  }
}

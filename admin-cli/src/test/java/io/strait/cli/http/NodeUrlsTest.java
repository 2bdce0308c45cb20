package io.strait.cli.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parsing only: no name is looked up, and nothing is connected to. */
class NodeUrlsTest {
  @Test
  void readsAList() {
    assertThat(NodeUrls.parse(" HTTP://Localhost:1/, 127.0.0.2:2,http://[::1],https://a.invalid,"))
        .map(URI::toString)
        .containsExactly(
            "http://localhost:1",
            "http://127.0.0.2:2",
            "http://[::1]:7809",
            "https://a.invalid:7809");
    assertThat(NodeUrls.parse("localhost.invalid"))
        .containsExactly(URI.create("https://localhost.invalid:7809"));
    assertThat(NodeUrls.parse("")).containsExactly(URI.create("http://127.0.0.1:7809"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://127.0.0.1.invalid", "localhost,http://localhost.invalid"})
  void refusesPlainHttpOffLoopback(String list) {
    assertThatThrownBy(() -> NodeUrls.parse(list)).hasMessageContaining("expose the secret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://u:hunter2@localhost", "ftp://localhost", "localhost:99999", "%"})
  void refusesWhatIsNoNode(String list) {
    assertThatThrownBy(() -> NodeUrls.parse(list))
        .hasMessageContaining("not a list of nodes")
        .hasMessageNotContaining("hunter2");
  }
}

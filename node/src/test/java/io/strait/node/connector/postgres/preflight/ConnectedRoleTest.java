package io.strait.node.connector.postgres.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.support.fault.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConnectedRoleTest {
  private static List<Finding> findingsOf(int version) {
    return new ConnectedRole(version, "app", "shop", true, false, false, true)
        .checkServer("source");
  }

  @Test
  void fourteenIsTheOldestVersion() {
    assertThat(findingsOf(14)).isEmpty();
    assertThat(findingsOf(13))
        .containsExactly(
            new Finding(
                "The source runs PostgreSQL 13.", "Upgrade it to version 14 or later.", true));
  }
}

package io.strait.node.spi.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SubstituteNamesTest {
  @Test
  void aSubstituteFitsAndMatchesOnlyItsOwnName() {
    Random random = new Random(17);
    for (int i = 0; i < 1000; i++) {
      String stem =
          random
              .ints(random.nextInt(70), 0, 4)
              .mapToObj(List.of("A", "_", "я", "🎈")::get)
              .collect(joining());
      String substitute = SubstituteNames.ofColumn(stem + "1");

      assertThat(substitute.getBytes(UTF_8).length).isLessThanOrEqualTo(63);
      assertThat(SubstituteNames.ofColumn(substitute)).isEqualTo(substitute);
      assertThat(
              SubstituteNames.find(
                  stem + "1", List.of(SubstituteNames.ofColumn(stem + "2"), substitute)))
          .contains(substitute);
    }
  }

  @Test
  void substitutesNeverChangeSinceTargetsHaveThem() {
    assertThat(SubstituteNames.of("x".repeat(64))).isEqualTo("x".repeat(54) + "_3ad2ac12");
    assertThat(SubstituteNames.ofColumn("XMIN")).isEqualTo("XMIN_");
  }
}

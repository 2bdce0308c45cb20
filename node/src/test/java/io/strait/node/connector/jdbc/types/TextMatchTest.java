package io.strait.node.connector.jdbc.types;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextMatchTest {
  @ParameterizedTest
  @CsvSource({
    "utf8mb4_0900_ai_ci, true, true, false",
    "utf8mb4_0900_as_ci, true, false, false",
    "utf8mb4_0900_bin, false, false, false",
    "utf8mb4_sv_0900_ai_ci, true, false, false",
    "utf8mb4_uca1400_ai_cs, false, true, true",
    "utf8mb3_unicode_520_nopad_ci, true, true, false",
    "latin1_general_ci, true, false, true",
    "binary, false, false, false",
    "'', false, false, false"
  })
  void theNameOfACollationTellsWhatItDisregards(
      String name, boolean letterCase, boolean accents, boolean blanks) {
    assertThat(TextMatch.of(name)).isEqualTo(new TextMatch(letterCase, accents, blanks));
  }
}

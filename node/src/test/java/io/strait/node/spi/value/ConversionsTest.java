package io.strait.node.spi.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.rules.Conversion;
import io.strait.persistence.change.DataType.Kind;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ConversionsTest {
  private static String converted(Conversion conversion, Kind kind, String value) {
    return Conversions.apply(Set.of(conversion), kind, value);
  }

  @Test
  void onlyDaysThatNoCalendarHasBecomeNull() {
    Random random = new Random(17);
    for (int i = 0; i < 2000; i++) {
      String day = LocalDate.of(1, 1, 1).plusDays(random.nextInt(3_650_000)).toString();

      assertThat(
              Conversions.apply(
                  EnumSet.of(Conversion.ZERO_DATES_NULL, Conversion.OUT_OF_RANGE_DATES_NULL),
                  Kind.DATE,
                  day))
          .isEqualTo(day);
    }
    for (String day :
        List.of("0000-00-00", "2021-02-29", "2021-00-10", "2021-04-00", "0000-01-01")) {
      assertThat(converted(Conversion.ZERO_DATES_NULL, Kind.TIMESTAMP, day + " 00:00:00")).isNull();
      assertThat(converted(Conversion.ZERO_DATES_NULL, Kind.TEXT, day)).isEqualTo(day);
    }
  }

  @Test
  void datesOutOfRangeGoToTheNearestEnd() {
    assertThat(converted(Conversion.OUT_OF_RANGE_DATES_CLAMP, Kind.DATE, "infinity"))
        .isEqualTo("9999-12-31");
    assertThat(
            converted(Conversion.OUT_OF_RANGE_DATES_CLAMP, Kind.INSTANT, "12000-01-01 00:00:00+00"))
        .isEqualTo("9999-12-31 23:59:59+00");
    assertThat(
            converted(
                Conversion.OUT_OF_RANGE_DATES_CLAMP, Kind.TIMESTAMP, "0044-03-15 00:00:00 BC"))
        .isEqualTo("0001-01-01 00:00:00");
    assertThat(converted(Conversion.OUT_OF_RANGE_DATES_NULL, Kind.DATE, "-infinity")).isNull();
  }

  @Test
  void textOfOnlyNulCharactersCountsAsEmpty() {
    assertThat(
            Conversions.apply(
                Set.of(Conversion.EMPTY_STRINGS_BLANK, Conversion.NUL_CHARACTERS_REMOVE),
                Kind.TEXT,
                "\0"))
        .isEqualTo(" ");
  }

  @Test
  void everyRuleIsReadAsItIsWritten() {
    for (Conversion conversion : Conversion.values()) {
      assertThat(Conversion.parseOptions(" " + conversion.option().toUpperCase(Locale.ROOT)))
          .containsExactly(conversion);
    }
    assertThatThrownBy(() -> Conversion.parseOptions("empty-strings=null,empty-strings=blank"))
        .hasMessageContaining("two actions");
    assertThatThrownBy(() -> Conversion.parseOptions("zerodates"))
        .hasMessageContaining("zero-dates=null");
  }
}

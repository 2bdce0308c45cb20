package io.strait.node.spi.selftest;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.rules.Conversion;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The texts are in the forms that the five servers' manuals give. */
class ValueKindTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      NUMBER | .5                                     | 0.500                             | 0.5000000000000000000000000000000000000001
      NUMBER | t                                      | 1                                 | 0
      FLOAT  | 1.00000001E-001                        | 0.1                               | 0.10000001
      DOUBLE | -Inf                                   | -Infinity                         | Infinity
      DOUBLE | Nan                                    | NaN                               | 0
      PADDED | ' a  '                                 | ' a'                              | a
      MOMENT | ' 2024-02-29 00:00:00'                 | 2024-02-29                        | 2024-02-29 00:00:00.000000001
      MOMENT | -0044-03-15 12:00:00                   | 0044-03-15 12:00:00 BC            | 0044-03-15 12:00:00
      MOMENT | 2021-11-07 01:30:00.9999999 -05:00     | 2021-11-07 06:30:00.9999999+00    | 2021-11-07 01:30:00.9999999
      SPAN   | -34 22:59:59.000000                    | -838:59:59                        | 838:59:59
      SPAN   | -0000 00:00:00.000001                  | -00:00:00.000001                  | 00:00:00
      SPAN   | -9999-11                               | -9999 years -11 mons              | -9999 years 11 mons
      SPAN   | +0000-00                               | 00:00:00                          | ''
      UUID   | A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11   | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | a0eebc99
      JSON   | {"b":1,"a":[18446744073709551615]}     | {"a": [18446744073709551615], "b": 1} | {"a": [18446744073709551616], "b": 1}
      """)
  void anotherEngineMaySpellAValueOtherwiseButNotChangeIt(
      ValueKind kind, String value, String same, String other) {
    assertThat(kind.isSame(value, same, false)).isTrue();
    assertThat(kind.isSame(value, same, true)).isFalse();
    assertThat(kind.isSame(value, other, false)).isFalse();
    assertThat(kind.isSame(value, null, false)).isFalse();
  }

  @Test
  void onlyTheRulesInForceExcuseAChange() {
    Set<Conversion> intoOracle = Conversion.parseOptions("zero-dates=null,empty-strings=null");
    assertThat(ValueKind.TEXT.converted("", intoOracle)).isNull();
    assertThat(ValueKind.TEXT.converted(" \0", intoOracle)).isEqualTo(" \0");
    assertThat(ValueKind.MOMENT.converted("2021-02-30", intoOracle)).isNull();
    assertThat(ValueKind.MOMENT.converted("infinity", intoOracle)).isEqualTo("infinity");
    assertThat(ValueKind.TEXT.converted("", Set.of())).isEmpty();
  }
}

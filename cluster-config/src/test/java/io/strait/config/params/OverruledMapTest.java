package io.strait.config.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.InputException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverruledMapTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "MAP s.*, TARGET t.*; MAP s.a, TARGET t.a, WHERE (id = 1);",
        "MAP s.*, TARGET t.*; MAP s.a*, TARGET t.*, WHERE (id = 1);",
        "MAP *.*, TARGET *.*; MAP S.A, TARGET s.a, COLMAP (USEDEFAULTS, pin = 0);",
        "MAP s.a*, TARGET t.all; MAP s.\"ab\", TARGET T.ALL, FILTER (id > 1);",
        "MAP s.*, TARGET \"t\".*; MAP s.a, TARGET t.*, WHERE (id = 1); MAPEXCLUDE s.b;"
      })
  void aFilterOrMaskThatWouldBeIgnoredIsRefused(String maps) {
    assertThatThrownBy(() -> parse(maps))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(":4:1", "move this statement above");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MAP s.a, TARGET t.a, WHERE (id = 1); MAP s.*, TARGET t.*;",
        "MAP s.*, TARGET t.*; MAP s.a, TARGET t.a;",
        "MAP s.a?, TARGET t.*; MAP s.a*, TARGET t.*, WHERE (id = 1);",
        "MAP s.a*, TARGET t.*; MAP s.*, TARGET t.*, WHERE (id = 1);",
        "MAP s.*, TARGET t.*; MAP s.a*, TARGET t.*_old, WHERE (id = 1);",
        "MAP s.*, TARGET t.*; MAP s.a, TARGET t.some, WHERE (id = 1);",
        "MAP s.*, TARGET t.*; MAP r.a, TARGET t.a, WHERE (id = 1);",
        "MAP s.*, TARGET t.*, WHERE (id = 1); MAP s.a, TARGET t.a, WHERE (id = 1);",
        "MAP s.*, TARGET t.*; MAP s.a, TARGET t.a, WHERE (id = 1); MAPEXCLUDE s.a;",
        "MAP s.*, TARGET t.*; MAP s.a, TARGET t.a, ALLOWDUPTARGETMAP, WHERE (id = 1);"
      })
  void oneThatAppliesOrChangesNothingIsTaken(String maps) {
    assertThat(parse(maps).maps()).hasSize(2);
  }

  private static ReplicatParams parse(String maps) {
    return (ReplicatParams)
        ParamsParser.parse("r", "REPLICAT r\nUSERIDALIAS t\n" + maps.replace("; ", ";\n"));
  }
}

package io.strait.config.names;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
  @Test
  void namesAreLowerCased() {
    assertThat(Names.process("RIG_Ext-1$")).isEqualTo("rig_ext-1$");
    assertThat(Names.connection("C##Admin@db.prod")).isEqualTo("c##admin@db.prod");
    assertThat(Names.paramFile("MGR")).isEqualTo("mgr");
  }

  @Test
  void namesHaveALongestLength() {
    assertThat(Names.process("p".repeat(32))).hasSize(32);
    assertThat(Names.connection("c".repeat(64))).hasSize(64);
    assertThat(Names.trail("/" + "x".repeat(200) + "/dirdat/" + "t".repeat(128))).hasSize(128);
    assertThatThrownBy(() -> Names.process("p".repeat(33))).hasMessageContaining("at most 32");
    assertThatThrownBy(() -> Names.connection("c".repeat(65))).hasMessageContaining("at most 64");
    assertThatThrownBy(() -> Names.trail("t".repeat(129))).hasMessageContaining("at most 128");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "_a", "a b", "a.b", "../a", "a*", "*", "a--b", "é", "MGR", "All"})
  void refusesABadProcessName(String name) {
    assertThatThrownBy(() -> Names.process(name)).isInstanceOf(InputException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "./dirdat/aa, aa",
    "/opt/dirdat/old/dirdat//Aa, Aa",
    "D:\\GG\\DIRDAT\\east\\1t, east/1t",
    "./aa, aa",
    "/trails/aa, /trails/aa"
  })
  void aTrailIsItsPathAfterDirdat(String path, String name) {
    assertThat(Names.trail(path)).isEqualTo(name);
    assertThat(Names.trail(name)).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "./dirdat/", "dirdat/a*", "a\nb"})
  void refusesABadTrail(String path) {
    assertThatThrownBy(() -> Names.trail(path)).isInstanceOf(InputException.class);
  }

  @Test
  void readsAListOfPatterns() {
    assertThat(TablePatterns.parseList(" a.*,\"Mixed.Case,\".* , b.tablé"))
        .containsExactly(
            new TablePattern(null, new NamePattern("a", false), NamePattern.ANY),
            new TablePattern(null, NamePattern.exactly("Mixed.Case,"), NamePattern.ANY),
            new TablePattern(null, new NamePattern("b", false), new NamePattern("tablé", false)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "orders", "a.", "a.b;c.d", "a.b--c", "a.\"\"", "a.\"b\"*", "a.'b'"})
  void refusesABadList(String text) {
    assertThatThrownBy(() -> TablePatterns.parseList(text)).hasMessageStartingWith("tables:1:");
  }
}

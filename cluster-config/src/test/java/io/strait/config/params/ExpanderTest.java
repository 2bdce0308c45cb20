package io.strait.config.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.syntax.Source;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExpanderTest {
  private static final String HEAD = "REPLICAT r\nUSERIDALIAS c##admin\n";

  @Test
  void macrosAndIncludedFilesReadAsTheirTextWould() {
    String library =
        """
        MACRO #schema BEGIN hr END;
        MACRO #stamp
        BEGIN
          op = '#schema' -- it's not the END; yet
        END;
        Macro #Map PARAMS (#t, #keys)
        BEGIN
          MAP #schema.#t, TARGET dw.#t, KEYCOLS (#keys), COLMAP (USEDEFAULTS, #stamp());
        END;
        """;
    String text =
        "INCLUDE .\\dirmac\\LIB.mac\n#map(a, {x, y});\n#MAP (#schema, z)\nOBEY 'tail.oby'";
    String plain =
        """
        MAP hr.a, TARGET dw.a, KEYCOLS (x, y), COLMAP (USEDEFAULTS, op = '#schema');
        MAP hr.hr, TARGET dw.hr, KEYCOLS (z), COLMAP (USEDEFAULTS, op = '#schema');
        MAP s.t, TARGET s.t;
        """;

    assertThat(
            parse(
                text,
                Map.of(
                    "lib.mac",
                    library,
                    "tail.oby",
                    "MACROCHAR $\nMACRO $s BEGIN s END;\nMAP $s.t, TARGET $s.t;")))
        .isEqualTo(parse(plain, Map.of()));
  }

  @Test
  void anErrorNamesWhereItsTextWasWritten() {
    var files = Map.of("m.mac", "\nMACRO #m PARAMS (#t) BEGIN\n MAP s.#t, TRAGET d.t; END;");

    assertThatThrownBy(() -> parse("INCLUDE m.mac\n#m(a)", files))
        .hasMessageStartingWith("m.mac:3:12: ");
    assertThatThrownBy(() -> parse("INCLUDE m.mac\n#m( %)", files))
        .hasMessageStartingWith("r:4:5: ");
    assertThatThrownBy(() -> parse("INCLUDE m.mac\n  oops", files))
        .hasMessageStartingWith("r:4:3: ");
  }

  @Test
  void globalsCanMakeDoubleQuotesText() {
    assertThat(
            parse(
                "MAP a.b, TARGET c.d, COLMAP (x = \"y\");",
                Map.of("globals", "NoUseAnsiSqlQuotes")))
        .isEqualTo(parse("MAP a.b, TARGET c.d, COLMAP (x = 'y');", Map.of()));
  }

  @Test
  void cyclesAndBombsAreRefused() {
    String bomb =
        IntStream.range(1, 30)
            .mapToObj(n -> "MACRO #m%s BEGIN #m%s#m%2$s END;\n".formatted(n, n - 1))
            .collect(Collectors.joining("", "MACRO #m0 BEGIN END;\n", "#m29"));

    assertThatThrownBy(() -> parse("INCLUDE a", Map.of("a", "INCLUDE a")))
        .hasMessageContaining("a:1:1: ", "more than 32 deep");
    assertThatThrownBy(() -> parse("MACRO #m BEGIN #m END;\n#m", Map.of()))
        .hasMessageContaining("more than 32 deep");
    assertThatThrownBy(() -> parse(bomb, Map.of())).hasMessageContaining("more than 16 MiB");
  }

  private static Params parse(String statements, Map<String, String> files) {
    return ParamsParser.parse(
        "r",
        HEAD + statements,
        path -> {
          String name = Library.baseName(path);
          return files.containsKey(name) ? new Source(name, 1, files.get(name)) : null;
        });
  }
}

package io.strait.config.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds docs/functions.md to the tables that the parser reads. */
class FunctionsPageTest {
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  @Test
  void thePageHasEveryFunctionAndNoOther() throws IOException {
    assertThat(rows("Functions"))
        .containsExactlyElementsOf(
            Arrays.stream(Builtin.values())
                .map(f -> "| `" + f.syntax() + "` | " + f.summary() + " |")
                .toList());
    assertThat(firstColumn("Refused"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Builtin.REFUSED, EnvironmentKey.REFUSED, EnvironmentKey.REFUSED_KEYS)
                .flatMap(refused -> refused.keySet().stream())
                .toList());
  }

  @Test
  void thePageHasEveryKeyAndNoOther() throws IOException {
    assertThat(firstColumn("Keys of @GETENV"))
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(EnvironmentKey.values())
                .flatMap(key -> key.spellings().stream())
                .toList());
  }

  private static List<String> firstColumn(String heading) throws IOException {
    return rows(heading).stream()
        .flatMap(row -> CODE.matcher(row.substring(0, row.indexOf(" | "))).results())
        .map(code -> code.group(1))
        .toList();
  }

  private static List<String> rows(String heading) throws IOException {
    return Files.readAllLines(Path.of("../docs/functions.md")).stream()
        .dropWhile(line -> !line.equals("## " + heading))
        .skip(1)
        .takeWhile(line -> !line.startsWith("## "))
        .filter(line -> line.startsWith("| `"))
        .toList();
  }
}

package io.strait.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.params.Parameter;
import io.strait.config.params.Parameters;
import io.strait.config.params.ParamsParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds docs/commands.md and docs/parameters.md to the tables that the parsers read. */
class ReferencePagesTest {
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  @Test
  void thePageOfParametersHasEveryParameterAndNoOther() throws IOException {
    assertThat(firstColumn("parameters.md", "Built"))
        .containsExactlyInAnyOrderElementsOf(parameters(Parameter.Support.BUILT));
    assertThat(firstColumn("parameters.md", "Accepted, with no effect"))
        .containsExactlyInAnyOrderElementsOf(parameters(Parameter.Support.NO_EFFECT));
    assertThat(firstColumn("parameters.md", "Refused"))
        .containsExactlyInAnyOrderElementsOf(parameters(Parameter.Support.REFUSED));
  }

  @Test
  void theExamplesOfParameterFilesAreValid() throws IOException {
    Matcher example =
        Pattern.compile("(?s)```\n-- (\\w+\\.prm)\n(.*?)```").matcher(page("parameters.md"));

    assertThat(example.results().map(found -> ParamsParser.check(found.group(1), found.group(2))))
        .hasSize(3)
        .allSatisfy(checked -> assertThat(checked.notes()).isEmpty());
  }

  private static List<String> parameters(Parameter.Support support) {
    return Parameters.all().stream()
        .filter(parameter -> parameter.support() == support)
        .map(Parameter::syntax)
        .toList();
  }

  /** What is in backquotes in the first cell of each table row under a heading. */
  private static List<String> firstColumn(String page, String heading) throws IOException {
    return page(page)
        .lines()
        .dropWhile(line -> !line.equals("## " + heading))
        .skip(1)
        .takeWhile(line -> !line.startsWith("## "))
        .filter(line -> line.startsWith("| `"))
        .flatMap(row -> CODE.matcher(row.substring(0, row.indexOf(" | "))).results())
        .map(code -> code.group(1).replace("\\|", "|"))
        .toList();
  }

  private static String page(String name) throws IOException {
    return Files.readString(Path.of("../docs", name));
  }
}

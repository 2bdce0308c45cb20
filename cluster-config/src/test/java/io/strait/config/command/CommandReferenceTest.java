package io.strait.config.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the pages under docs/ to the table of commands. Any page may describe a command. */
class CommandReferenceTest {
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  @Test
  void everyCommandHasARowOnSomePage() throws IOException {
    List<String> described = firstCells();

    assertThat(
            Stream.concat(
                Commands.all().stream().map(CommandForm::syntax),
                Commands.refused().keySet().stream()))
        .filteredOn(syntax -> !described.contains(syntax))
        .isEmpty();
  }

  /** What is in backquotes in the first cell of each table row. */
  private static List<String> firstCells() throws IOException {
    var rows = new ArrayList<String>();
    try (var pages = Files.newDirectoryStream(Path.of("../docs"), "*.md")) {
      for (Path page : pages) {
        rows.addAll(Files.readAllLines(page));
      }
    }
    return rows.stream()
        .filter(line -> line.startsWith("| `"))
        .flatMap(row -> CODE.matcher(row.split(" \\| ", 2)[0]).results())
        .map(code -> code.group(1).replace("\\|", "|"))
        .toList();
  }
}

package io.strait.cli.replicate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OptionFilesTest {
  @Test
  void quotedWordsComeBackWhateverLiesBetweenThem() {
    Random random = new Random(17);
    List<String> between = List.of(" ", "\t", "\r\n", " \\\n", "\n\n# it's a comment\n", "\u00a0");
    for (int i = 0; i < 500; i++) {
      List<String> words =
          Stream.generate(
                  () ->
                      random
                          .ints(random.nextInt(6), 0, 8)
                          .mapToObj(at -> "a '\"#\\@=".substring(at, at + 1))
                          .collect(joining()))
              .limit(4)
              .toList();
      String text =
          words.stream()
              .map(
                  word ->
                      word.contains("'")
                          ? '"' + word.replaceAll("[\"\\\\]", "\\\\$0") + '"'
                          : "'" + word + "'")
              .map(word -> word + between.get(random.nextInt(between.size())))
              .collect(joining());

      assertThat(OptionFiles.words(text, "f")).isEqualTo(words);
    }
  }

  @Test
  void anOpenQuoteIsNamedByItsLine() {
    assertThatThrownBy(() -> OptionFiles.words("shop\n--to 'x", "f"))
        .hasMessageContaining("f, line 2");
  }
}

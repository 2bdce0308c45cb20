package io.strait.node.api.commands;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.params.ParamsParser;
import io.strait.node.spi.table.Selection;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PipelineHeaderTest {
  private static final String BODY = "EXTRACT e\nEXTTRAIL aa\nTABLE s.t;\n";

  @Property(tries = 200, seed = "1")
  void anyNamesStayACommentAndAreReadBack(
      @ForAll("patterns") List<TablePattern> included,
      @ForAll("patterns") List<TablePattern> excluded) {
    String text = PipelineHeader.on(BODY, new Selection(included, excluded));

    assertThat(ParamsParser.parse("e.prm", text)).isEqualTo(ParamsParser.parse("e.prm", BODY));
    assertThat(PipelineHeader.without(text)).isEqualTo(BODY);
    Selection noted = new Selection(onOneLine(included), onOneLine(excluded));
    assertThat(
            PipelineHeader.of(text.replace("\n", "\r\n"))
                .orElse(new Selection(List.of(), List.of())))
        .isEqualTo(noted);
  }

  @Provide
  Arbitrary<List<TablePattern>> patterns() {
    return Arbitraries.strings()
        .withChars("aB*.,;-&#\"' \n\r")
        .ofMinLength(1)
        .ofMaxLength(6)
        .map(name -> new TablePattern(null, NamePattern.ANY, NamePattern.exactly(name)))
        .list()
        .ofMaxSize(3);
  }

  private static List<TablePattern> onOneLine(List<TablePattern> patterns) {
    return patterns.stream().filter(pattern -> pattern.toString().lines().count() == 1).toList();
  }
}

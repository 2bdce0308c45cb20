package io.strait.node.connector.postgres.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.Rows;
import io.strait.persistence.change.Row;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class CopyTextTest {
  @Provide
  Arbitrary<List<String>> rows() {
    return Arbitraries.strings()
        .withChars("\\\t\n\r\b\f\013\007\016N.ntx0 é漢")
        .ofMaxLength(6)
        .injectNull(0.2)
        .list()
        .ofMaxSize(5);
  }

  @Property(seed = "1")
  void aRowIsOneLineThatReadsBackTheSame(@ForAll("rows") List<String> values) {
    String line = write(Rows.text(values));

    assertThat(line).containsOnlyOnce("\n").endsWith("\n").doesNotContain("\r");
    assertThat(Rows.values(CopyText.parse(line.getBytes(UTF_8), values.size()))).isEqualTo(values);
  }

  @Test
  void textThatLooksLikeNullOrTheEndOfTheDataIsEscaped() {
    assertThat(write(Rows.text(null, "", "\\N", "\\.", "a\tb\r\n")))
        .isEqualTo("\\N\t\t\\\\N\t\\\\.\ta\\tb\\r\\n\n");
  }

  private static String write(Row row) {
    byte[] buffer = new byte[3 + CopyText.longest(row)];
    return new String(buffer, 3, CopyText.write(row, buffer, 3) - 3, UTF_8);
  }
}

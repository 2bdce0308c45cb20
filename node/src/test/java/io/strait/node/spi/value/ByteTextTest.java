package io.strait.node.spi.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class ByteTextTest {
  @Property(tries = 500, seed = "1")
  void bytesComeBackFromTextOrAreRefused(@ForAll @Size(max = 4) byte[] bytes) {
    String form = ByteText.format(bytes);

    if (Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes)) {
      assertThat(carried(carried(form, Kind.BYTES, Kind.TEXT), Kind.TEXT, Kind.BYTES))
          .isEqualTo(form);
    } else {
      assertThatThrownBy(() -> carried(form, Kind.BYTES, Kind.TEXT)).isInstanceOf(Misfit.class);
    }
  }

  private static String carried(String text, Kind from, Kind to) {
    Column source = new Column("c", DataType.of(from), 0, -1, "own", false, false);
    return ByteText.between(source, to).orElseThrow().apply(text);
  }
}

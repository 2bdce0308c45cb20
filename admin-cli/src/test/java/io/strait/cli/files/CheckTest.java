package io.strait.cli.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.cli.CliFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CheckTest extends CliFixture {
  private static final String REPLICAT =
      "REPLICAT r\nUSERID u@db, PASSWORD hunter2\nOBEY .\\dirmac\\Maps.oby";

  @Test
  void findsIncludedFilesAndExplainsTheResult() throws IOException {
    String maps = file("dirmac/maps.OBY", "");
    Files.writeString(Path.of(maps), "-- café\nMAP a.b, TARGET c.d;", ISO_8859_1);

    Result result = strait("check", "--explain", file("dirprm/r.prm", REPLICAT));

    assertThat(result.status()).isZero();
    assertThat(result.out()).contains("source: a.b", "target: c.d").doesNotContain("hunter2");
    assertThat(strait("check", maps).out()).contains("can only be included", ": OK");
  }

  @Test
  void aMissingIncludeAndAnEmptyFileAreErrors() throws IOException {
    Result result = strait("check", file("dirprm/r.prm", REPLICAT), file("dirprm/e.prm", "\n"));

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err())
        .contains("r.prm:3:6: the file to include", "e.prm:1:1: the file is empty");
  }
}

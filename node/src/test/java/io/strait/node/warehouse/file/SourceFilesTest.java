package io.strait.node.warehouse.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.params.DelimitedFile;
import io.strait.config.params.MappingParams;
import io.strait.config.params.ParamsParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceFilesTest {
  @TempDir Path home;

  private static DelimitedFile format(String options) {
    return requireNonNull(
        ((MappingParams)
                ParamsParser.parse(
                    "m.prm", "MAPPING m\nUSERIDALIAS dw\nTARGET s.t\nSOURCEFILE f " + options))
            .file());
  }

  private static List<String> read(byte[] bytes, String options) throws IOException {
    Records records = Records.of(new ByteArrayInputStream(bytes), format(options));
    List<String> all = new ArrayList<>();
    for (Records.Parsed record; (record = records.next()) != null; ) {
      all.add(record.line() + " " + requireNonNullElse(record.flaw(), record.fields()));
    }
    return all;
  }

  @Test
  void anyTextsComeBackHoweverTheFileIsSaved() throws IOException {
    Random random = new Random(Long.getLong("strait.seed", 1));
    List<String> pieces =
        List.of("a", "é", "\uD83D\uDE00", " ", "\"", ",", ";", "\t", "\n", "\\", "#");
    for (int round = 0; round < 300; round++) {
      String delimiter = List.of(",", ";", "\t").get(round % 3);
      StringBuilder file = new StringBuilder();
      List<String> expected = new ArrayList<>();
      for (int row = 0; row < 4; row++) {
        file.append("\n".repeat(random.nextInt(2)));
        List<String> fields =
            Stream.concat(
                    Stream.generate(
                            () ->
                                random
                                    .ints(random.nextInt(5), 0, pieces.size())
                                    .mapToObj(pieces::get)
                                    .collect(joining()))
                        .limit(3),
                    Stream.of("end"))
                .toList();
        expected.add(file.chars().filter(c -> c == '\n').count() + 1 + " " + fields);
        file.append(
                fields.stream()
                    .map(
                        field ->
                            field.matches("[aé#\\\\]+")
                                ? field
                                : '"' + field.replace("\"", "\"\"") + '"')
                    .collect(joining(delimiter)))
            .append('\n');
      }
      String saved =
          "\uFEFF"
              + file.substring(0, file.length() - random.nextInt(2))
                  .replace("\n", List.of("\n", "\r\n", "\r").get(random.nextInt(3)));
      assertThat(
              read(
                  saved.getBytes(random.nextBoolean() ? UTF_8 : StandardCharsets.UTF_16LE),
                  "DELIMITER '" + delimiter + "'"))
          .as(saved)
          .isEqualTo(expected);
    }
  }

  @Test
  void aBadLineCostsOnlyItself() throws IOException {
    byte[] bytes =
        "title\n\"a,1\nb,5\" disk,\nJosé\n\"c\"d\n\"open\ne\n\032"
            .getBytes(StandardCharsets.ISO_8859_1);
    assertThat(read(bytes, "SKIP 2"))
        .zipSatisfy(
            List.of(
                "3 [b, 5\" disk, null]", "4 it is not UTF-8", "5 a quote", "6 a quote", "7 [e]"),
            (read, start) -> assertThat(read).startsWith(start));
    assertThat(read(bytes, "ENCODING latin1, NOQUOTE")).contains("2 [\"a, 1]", "4 [José]");
    assertThat(read("a\t\t b \n".getBytes(UTF_8), "DELIMITER TAB"))
        .containsExactly("1 [a, null, b]");
    assertThat(read(("x".repeat(5 << 20) + "\n y ").getBytes(UTF_8), "NOTRIMSPACES"))
        .containsExactly("1 it is longer than 4 million characters", "2 [ y ]");
  }

  @Test
  void aDateFormatIsReadAsDatabasesWriteIt() {
    Map.of(
            "dd-mon-yyyy",
            "03-FEB-2024",
            "YYYYMMDD",
            "20240203",
            "YYYYMMDDHH24MISS",
            "20240203101112",
            "MM/DD/YYYY HH24:MI:SS",
            "2/3/2024 9:05")
        .forEach(
            (format, text) ->
                assertThat(LocalDate.from(DelimitedFile.dates(format).parse(text)))
                    .isEqualTo("2024-02-03"));
    assertThatThrownBy(() -> format("DATEFORMAT 'DD.MM.YY'")).hasMessageContaining("has YYYY");
  }

  @Test
  void noNameLeadsOutOfTheFolder() throws IOException {
    Path folder = Files.createDirectory(home.resolve("files"));
    Path outside = Files.writeString(home.resolve("outside.csv"), "id");
    Files.createSymbolicLink(folder.resolve("link.csv"), outside);
    Path inside = Files.writeString(folder.resolve("sales_7.csv"), "id");

    assertThat(SourceFiles.find(folder, "sales_:Day.csv", Map.of("day", "7")))
        .contains(inside.toRealPath());
    for (String name : List.of("../outside.csv", "..\\none.csv", outside.toString(), "link.csv")) {
      assertThatThrownBy(() -> SourceFiles.find(folder, name, Map.of()))
          .hasMessageContaining("leads out of");
    }
    assertThatThrownBy(() -> SourceFiles.find(folder, "in/:day", Map.of("day", "../sales_7.csv")))
        .hasMessageContaining("have a slash");
  }
}

package io.strait.node.connector.files;

import static io.strait.node.connector.handler.Records.ABSENT;
import static io.strait.node.connector.handler.Records.column;
import static io.strait.node.connector.handler.Records.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParser;
import io.strait.config.props.FileProps;
import io.strait.config.props.PropsParser;
import io.strait.node.connector.handler.Bytes;
import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.DeliveryTarget;
import io.strait.node.connector.handler.Records;
import io.strait.node.connector.handler.Shape;
import io.strait.node.connector.handler.text.TextFormats;
import io.strait.node.spi.apply.Rejection;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.TableDefinition;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatsTest {
  private static final TableDefinition NOTES = Records.notes("notes");
  private static final TableDefinition TYPES =
      Records.table(
          "all types",
          column("id", Kind.INT64),
          column("pos", Kind.BOOLEAN),
          column("unit price", new DataType(Kind.DECIMAL, 10, 2)),
          column("unit_price", Kind.DECIMAL),
          column("ratio", Kind.FLOAT64),
          column("data", Kind.BYTES),
          column("day", Kind.DATE),
          column("at", Kind.TIMESTAMP),
          column("moment", Kind.INSTANT));
  private static final String[] VALUES = {
    "9007199254740993",
    "t",
    "-12.50",
    "0.1000000000000000000000000000000000000001",
    "NaN",
    "\\x00ff",
    "0044-03-15 BC",
    "1969-12-31 23:59:59.999999",
    "2021-03-14 02:30:00.5+00"
  };

  @TempDir Path root;

  private void deliver(String props, Consumer<DeliveryTarget> changes) {
    try (DeliveryTarget target =
        Records.open("type=filewriter\npathMappingTemplate=" + root + "\n" + props, 1)) {
      target.claim();
      changes.accept(target);
      Records.publish(target, 1);
    }
  }

  private static void eachKindOfChange(DeliveryTarget target) {
    Records.insert(target, NOTES, "1", "");
    Records.update(target, NOTES, null, row("1", null));
    Records.update(target, NOTES, row("1", "long"), row("2", ABSENT));
    Records.delete(target, NOTES, "2", ABSENT);
    target.truncate(NOTES.name(), NOTES, Records.place(1, 4));
  }

  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.of(
            "NULL", "MISSING", "\\", "\\N", "n", "\n", "\r", "\u0001", "\0", "\"", ",", "é", "😀",
            "\u2028", "\u0085", "{")
        .list()
        .ofMaxSize(4)
        .map(pieces -> String.join("", pieces))
        .injectNull(0.1);
  }

  @Property(tries = 300, seed = "8")
  void anyTextSurvivesOnOneLine(@ForAll("awkward") String value) {
    String delimited = line("format=delimitedtext", inserted(value, Map.of()));
    String json = line("format=json_row", inserted(value, Map.of()));

    assertThat(delimited).doesNotContain("\n", "\r");
    assertThat(Delivered.fields(delimited, '\u0001').subList(6, 8)).containsExactly("1", value);
    assertThat(json).doesNotContainPattern("\\R");
    var body = JsonParser.parseString(json).getAsJsonObject().get("body");
    assertThat(body.isJsonNull() ? null : body.getAsString()).isEqualTo(value);
  }

  @Test
  void aTokensValueCannotPassForAnotherToken() {
    String line = line("includeTokens=true", inserted("", Map.of("user", "a\\,role=admin")));

    assertThat(Delivered.fields(line, '\u0001').get(5)).isEqualTo("user=a\\\\\\,role=admin");
  }

  private static String line(String format, Change change) {
    var props = (FileProps) PropsParser.parse("", Records.props("type=hdfs\n" + format));
    var line = new Bytes();
    TextFormats.of(props.format()).write(change, line);
    return line.toString();
  }

  @Test
  void delimitedTextHasGoldenGatesLeadingFields() throws IOException {
    deliver("format.fieldDelimiter=|", FormatsTest::eachKindOfChange);

    String common = "|shop.notes|2021-03-14 02:30:00.500000|now|0100000000000000100";
    assertThat(Delivered.lines(root))
        .map(line -> line.replaceFirst("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{6}", "now"))
        .containsExactly(
            "I" + common + "0||1|",
            "U" + common + "1||1|NULL",
            "D" + common + "2||1|long",
            "I" + common + "2||2|long",
            "D" + common + "3||2|MISSING",
            "T" + common + "4||MISSING|MISSING");
  }

  @Test
  void quotedTextIsCsv() throws Exception {
    String awkward = "a,\"b\"\r\n\\c";
    deliver(
        "format.fieldDelimiter=,\nformat.wrapStringsInQuotes=true\nformat.includeColumnNames=true\nformat.metaColumnsTemplate=${optype}",
        target ->
            Stream.of(awkward, "NULL", "", null)
                .forEach(value -> Records.insert(target, NOTES, "1", value)));

    assertThat(
            Delivered.duck(
                "select column3, column4 from read_csv('"
                    + root
                    + "/*.txt', header = false, delim = ',', quote = '\"',"
                    + " escape = '\"', nullstr = 'NULL', allow_quoted_nulls = false, strict_mode = false)"))
        .containsExactly(
            List.of("body", awkward),
            List.of("body", "NULL"),
            List.of("body", ""),
            Arrays.asList("body", null));
  }

  @Test
  void jsonHasBothImagesAndLeavesOutWhatIsAbsent() throws IOException {
    deliver(
        "format=json\nformat.metaColumnsTemplate=${optype[op]},${txind},${primarykeycolumns[k]}",
        FormatsTest::eachKindOfChange);

    assertThat(Delivered.lines(root))
        .map(line -> line.replace('"', '\''))
        .containsExactly(
            "{'op':'I','txind':0,'k':['id'],'after':{'id':1,'body':''}}",
            "{'op':'U','txind':1,'k':['id'],'before':{'id':1},'after':{'id':1,'body':null}}",
            "{'op':'U','txind':1,'k':['id'],'before':{'id':1,'body':'long'},'after':{'id':2,'body':'long'}}",
            "{'op':'D','txind':1,'k':['id'],'before':{'id':2}}",
            "{'op':'T','txind':2,'k':['id']}");
  }

  @Test
  void jsonKeepsEveryDigitAndLetsNoFieldHideAColumn() throws IOException {
    deliver(
        "format=json_row\nformat.metaColumnsTemplate=${position[pos]}",
        target -> Records.insert(target, TYPES, VALUES));

    assertThat(Delivered.lines(root).get(0).replace('"', '\''))
        .isEqualTo(
            "{'_pos':'01000000000000001000','id':9007199254740993,'pos':true,'unit price':-12.50,"
                + "'unit_price':0.1000000000000000000000000000000000000001,'ratio':'NaN','data':'AP8=',"
                + "'day':'0044-03-15 BC','at':'1969-12-31 23:59:59.999999','moment':'2021-03-14 02:30:00.5+00'}");
  }

  @Test
  void parquetHasTypedColumns() throws SQLException {
    deliver(
        "format=parquet\ncompressionCodec=zstd", target -> Records.insert(target, TYPES, VALUES));

    assertThat(
            Delivered.duck(
                "select id, pos, \"unit price\", unit_price, isnan(ratio), hex(data), day::text, \"at\"::text,"
                    + " epoch_us(moment), typeof(moment), _pos from '"
                    + root
                    + "/*.parquet'"))
        .containsExactly(
            List.of(
                VALUES[0],
                "true",
                "-12.50",
                VALUES[3],
                "true",
                "00FF",
                "0044-03-15 (BC)",
                VALUES[7],
                "1615689000500000",
                "TIMESTAMP WITH TIME ZONE",
                "01000000000000001000"));
  }

  @Test
  void avroHasLogicalTypesAndPlainNames() throws IOException {
    deliver(
        "format=avro_row_ocf\nincludeTokens=true\nformat.includePrimaryKeys=true",
        target -> Records.insert(target, TYPES, VALUES));

    GenericRecord read = Delivered.avro(root).get(0);
    assertThat(read.getSchema().getFullName()).isEqualTo("shop.all_types");
    assertThat(read.get("primary_keys")).hasToString("[id]");
    assertThat(read.get("unit_price")).hasToString(VALUES[3]);
    assertThat(read.get("unit_price_2"))
        .isEqualTo(ByteBuffer.wrap(BigInteger.valueOf(-1250).toByteArray()));
    assertThat(read.getSchema().getField("unit_price_2").schema().toString())
        .contains("\"precision\":10,\"scale\":2");
    assertThat(read.get("day")).isEqualTo((int) LocalDate.of(-43, 3, 15).toEpochDay());
    assertThat(read.get("at")).isEqualTo(-1L);
  }

  @Test
  void avroOpMarksWhatIsAbsent() throws IOException {
    deliver(
        "format=avro_op_ocf\nformat.metaColumnsTemplate=${optype}",
        target -> Records.update(target, NOTES, null, row("1", ABSENT)));

    assertThat(Delivered.avro(root).get(0).get("after"))
        .hasToString(
            "{\"id\": 1, \"id_isMissing\": false, \"body\": null, \"body_isMissing\": true}");
  }

  @Test
  void whatATypedFileCannotHoldIsRejectedAndLeavesNothing() throws SQLException {
    TableDefinition days =
        Records.table("days", column("id", Kind.INT32), column("day", Kind.DATE));
    deliver(
        "format=parquet",
        target -> {
          assertThatThrownBy(
                  () -> Records.update(target, days, row("1", "2021-03-14"), row("2", "infinity")))
              .isInstanceOf(Rejection.class)
              .hasMessageContainingAll(
                  "Column day of shop.days, key (id = 2)", "infinity", "treatAllColumnsAsStrings");
          assertThatThrownBy(() -> Records.update(target, days, null, row("1", ABSENT)))
              .isInstanceOf(Rejection.class)
              .hasMessageContaining("ADD TRANDATA shop.days");
          Records.delete(target, days, "1", ABSENT);
        });

    assertThat(Delivered.duck("select op_type, id from '" + root + "/*.parquet'"))
        .containsExactly(List.of("D", "1"));
  }

  @Test
  void aFullDiskIsAnIoFailureInEveryFormat() {
    for (String kind : List.of("json", "avro_row_ocf", "parquet")) {
      FileFormat format =
          FileFormat.of(
              (FileProps) PropsParser.parse("", Records.props("type=hdfs\nformat=" + kind)));
      Change change = inserted("x", Map.of());
      var record = new Bytes();
      format.write(change, record);
      for (boolean onlyAtClose : List.of(false, true)) {
        assertThatThrownBy(
                () -> {
                  try (FileFormat.Sink file = format.start(change.shape(), fullDisk(onlyAtClose))) {
                    file.accept(record.array(), 0, record.size());
                  }
                })
            .as(kind)
            .isInstanceOf(IOException.class)
            .hasMessageContaining("No space");
      }
    }
  }

  private static OutputStream fullDisk(boolean onlyAtClose) {
    return new OutputStream() {
      private int written;

      @Override
      public void write(int b) throws IOException {
        if (!onlyAtClose && ++written > 10) {
          close();
        }
      }

      @Override
      public void close() throws IOException {
        throw new IOException("No space left on device");
      }
    };
  }

  private static Change inserted(String value, Map<String, String> tokens) {
    return new Change(
        new Shape(NOTES.name(), NOTES),
        Change.Kind.INSERT,
        null,
        row("1", value),
        tokens,
        Records.place(1, 1),
        1,
        Change.Part.WHOLE);
  }
}

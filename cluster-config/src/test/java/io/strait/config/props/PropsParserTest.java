package io.strait.config.props;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.InputException;
import io.strait.config.props.FormatProps.KeyUpdates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropsParserTest {
  private static final String FILES =
      """
      gg.handlerlist=out
      gg.handler.out.type=filewriter
      gg.handler.out.pathMappingTemplate=/data/out/t_${tableName}
      """;

  private static FileProps files(String text) {
    return (FileProps) PropsParser.parse("f.props", text);
  }

  @Test
  void aFileAsPeopleTypeItMeansTheSameAsACleanOne() {
    FileProps clean =
        files(
            FILES
                + """
                gg.handler.out.format=json_row
                gg.handler.out.fileRollInterval=90s
                gg.handler.out.maxFileSize=1536k
                """);
    PropsParser.Checked typed =
        PropsParser.check(
            "f.props",
            "\uFEFFGG.HandlerList = OUT, \r\n\r\nThe File Writer Handler\r\n"
                + "\tgg.handler.out.Type\u00A0=\u00A0FileWriter \r\n"
                + "# a comment \\\r\n"
                + "gg.handler.out.pathmappingtemplate: /data/\\\r\n   out/t_${TABLENAME}\u00A0\r"
                + "gg.handler.out.format JSON_ROW\n"
                + "gg.handler.out.fileRollInterval=1.5 min\n"
                + "gg.handler.out.maxFileSize=1.5MB\n"
                + "gg.handler.name.format=xml\n"
                + "gg.log.level=INFO\n\u001A");

    assertThat(typed.handler()).isEqualTo(clean);
    assertThat(clean.root()).isEqualTo("/data/out/");
    assertThat(clean.rollInterval()).isEqualTo(Duration.ofSeconds(90));
    assertThat(typed.notes())
        .containsExactly(
            "f.props:3:1: this line has no effect: it sets no property of a handler",
            "f.props:11:1: gg.handler.name.format has no effect: it belongs to a handler that is"
                + " not in use",
            "f.props:12:1: gg.log.level has no effect: see VIEW REPORT and STATS");
  }

  @Test
  void theDefaultsLoseNothingAndPublishWithinAMinute() {
    FileProps props = files(FILES + "gg.handler.out.fileRollInterval=0");

    assertThat(props.rollInterval()).isLessThan(Duration.ofMinutes(1));
    assertThat(props.format().keyUpdates()).isEqualTo(KeyUpdates.DELETE_INSERT);
    assertThat(props.format().meta())
        .map(MetaColumn::name)
        .containsExactly("op_type", "table", "op_ts", "current_ts", "pos", "tokens");
  }

  @Test
  void whiteSpaceIsKeptInCdata() {
    FormatProps format =
        files(
                FILES
                    + """
                    gg.handler.out.format.fieldDelimiter=CDATA[\\t]
                    gg.handler.out.format.lineDelimiter=CDATA[\\r\\n]
                    gg.handler.out.format.nullValueRepresentation=
                    """)
            .format();

    assertThat(format.delimited().fieldDelimiter()).isEqualTo("\t");
    assertThat(format.lineDelimiter()).isEqualTo("\r\n");
    assertThat(format.delimited().nullValue()).isEmpty();
  }

  @Test
  void eventHandlersGiveTheLastStepsFiles() {
    FileProps props =
        files(
            FILES
                + """
                gg.handler.out.format=avro_row_ocf
                gg.handler.out.finalizeAction=delete
                gg.handler.out.eventHandler=pq
                gg.eventhandler.pq.type=parquet
                gg.eventhandler.pq.pathMappingTemplate=./dirparquet
                gg.eventhandler.pq.compressionCodec=GZIP
                gg.eventhandler.pq.eventHandler=up
                gg.eventhandler.up.type=hdfs
                gg.eventhandler.up.pathMappingTemplate=/lake/${tableName}
                gg.classpath=/etc/hadoop/conf/:/opt/x.jar:/opt/hadoop/*:
                """);

    assertThat(props.format().kind()).isEqualTo(FormatProps.Kind.PARQUET);
    assertThat(props.compression()).isEqualTo(FileProps.Compression.GZIP);
    assertThat(props.root()).isEqualTo("/lake/");
    assertThat(props.hdfs().orElseThrow().classpath())
        .containsExactly("/etc/hadoop/conf/", "/opt/hadoop/");
  }

  @Test
  void kafkaAndIcebergAreRead() {
    var kafka =
        (KafkaProps)
            PropsParser.parse(
                "k.props",
                """
                gg.handlerlist=k
                gg.handler.k.type=kafka
                gg.handler.k.KafkaProducerConfigFile=p.properties
                gg.handler.k.TopicName =changes
                gg.handler.k.format.metaColumnsTemplate=${optype[OP]}, ${token.who}
                """);
    var iceberg =
        (IcebergProps)
            PropsParser.parse(
                "i.props",
                """
                gg.target=iceberg
                gg.eventhandler.iceberg.catalogType=jdbc
                gg.eventhandler.iceberg.jdbcUrl=jdbc:sqlite:c.db
                gg.eventhandler.iceberg.jdbcPassword=hush
                gg.eventhandler.iceberg.warehouseLocation=/w
                gg.eventhandler.iceberg.fileSystemScheme=file://
                gg.handler.iceberg.fileRollInterval=5s
                """);

    assertThat(kafka.topic()).isEqualTo(Template.literal("changes"));
    assertThat(kafka.format().meta()).map(MetaColumn::name).containsExactly("OP", "who");
    assertThat(iceberg.catalog()).containsEntry("warehouse", "file:///w");
    assertThat(iceberg.commitInterval()).isEqualTo(Duration.ofSeconds(5));
    assertThat(iceberg.toString()).doesNotContain("hush");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gg.handler.out.maxFileSise=1g                     | 4:1  | did you mean maxFileSize?
          gg.handler.out.fieldDelimiter=,                   | 4:1  | did you mean format.fieldDelimiter?
          g.handler.out.format=json                         | 4:1  | unknown property
          gg.handler.out.format=jsno                        | 4:23 | did you mean json?
          gg.handler.out.format=json # lines                | 4:23 | a comment needs a line of its own
          gg.handler.out.maxFileSize=1,5g                   | 4:28 | a size up to
          gg.handler.out.fileRollInterval=-1s               | 4:33 | a time up to
          gg.handler.out.format.fieldDelimiter=\\t          | 4:38 | CDATA
          gg.handler.out.format.encoding=latin1             | 4:1  | text is written in UTF-8
          gg.contentreplaceregex=x                          | 4:1  | is not supported
          gg.handler.out.finalizeAction=delete              | 4:31 | none, rename, move or move-rename
          gg.handler.out.pathMappingTemplate=/a/${tablenam} | 4:36 | did you mean tableName?
          gg.handler.out.pathMappingTemplate=/a/${tableName | 4:36 | lacks its }
          gg.handler.out.pathMappingTemplate=/${xid}/../b   | 4:36 | no .. after a keyword
          gg.handler.out.pathMappingTemplate=s3://b/c       | 4:36 | a folder's path
          gg.handler.out.pathMappingTemplate=C:\\users      | 4:36 | four hexadecimal digits
          gg.handler.out.eventHandler=up                    | 4:1  | gg.eventhandler.up.type=
          gg.handlerlist=out,other                          | 4:16 | a replicat of its own
          """)
  void anErrorSaysWhereAndWhatToDo(String line, String place, String advice) {
    assertThatThrownBy(() -> files(FILES + line))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("f.props:" + place + ": ")
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({
    "FILEWRITER, files",
    "HDFS, files",
    "KAFKA, kafka",
    "ICEBERG, iceberg"
  })
  void theManualNamesEveryBuiltProperty(HandlerType type, String page) throws IOException {
    String manual =
        Files.readString(Path.of("../docs/files.md"))
            + Files.readString(Path.of("../docs", page + ".md"));

    assertThat(PropertyTable.of(type))
        .filteredOn(property -> property.status() == Property.Status.BUILT)
        .map(property -> "`" + property.name().replace("*", ""))
        .filteredOn(name -> !manual.contains(name))
        .isEmpty();
  }

  @Test
  void namesAllPropertiesOfAnotherTypeAtOnce() {
    String text =
        "gg.handlerlist=h\ngg.handler.h.type=filewriter\ngg.handler.h.rootFilePath=/a\ngg.handler.h.fileSuffix=.txt\ngg.handler.h.authType=none";

    assertThatThrownBy(() -> PropsParser.parse("h.props", text))
        .hasMessageContainingAll(
            "rootFilePath is for type hdfs only",
            "fileSuffix is for type hdfs only",
            "authType is for type hdfs or iceberg only");
  }
}

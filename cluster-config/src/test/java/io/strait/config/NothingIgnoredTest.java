package io.strait.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.command.CommandParser;
import io.strait.config.params.ParamsParser;
import io.strait.config.props.PropsParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What would change, select or expose data is built or refused, and its harmless form passes. */
class NothingIgnoredTest {
  private static final String HANDLER =
      "gg.handlerlist=h\ngg.handler.h.type=filewriter\ngg.handler.h.pathMappingTemplate=/data\n";

  private static ParamsParser.Checked extract(String lines) {
    return ParamsParser.check("e.prm", "EXTRACT e\nEXTTRAIL aa\n" + lines + "\nTABLE s.t;");
  }

  private static ParamsParser.Checked replicat(String lines) {
    return ParamsParser.check(
        "r.prm", "REPLICAT r\nUSERIDALIAS t\n" + lines + "\nMAP s.t, TARGET s.t;");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          TRANLOGOPTIONS MININGUSERALIAS down             | can bear the work | TRANLOGOPTIONS ASMUSERALIAS asm
          TRANLOGOPTIONS ASMUSERALIAS a, ARCHIVEDLOGONLY  | ARCHIVEDLOGONLY   | TRANLOGOPTIONS DBLOGREADER
          TRANLOGOPTIONS HANDLEDLFAILOVER                 | standby           | TRANLOGOPTIONS BUFSIZE 4096
          TRACETABLE ggs.trace                            | IGNOREREPLICATES  | NOTRACETABLE
          threadoptions processthreads except 2           | PROCESSTHREADS    | THREADOPTIONS INQUEUESIZE 9
          SOURCECHARSET OVERRIDE WE8ISO8859P1             | OVERRIDE          | SOURCECHARSET UTF-8
          SOURCECHARSET PASSTHRU                          | PASSTHRU          | PASSTHRU
          PROCEDURE INCLUDE FEATURE AQ                    | PROCEDURE INCLUDE | PROCEDURE EXCLUDE FEATURE AQ
          SETENV (TZ = 'Europe/Oslo')                     | always in UTC     | SETENV (TZ = UTC)
          TABLE one.s.a; TABLEEXCLUDE two.s.a             | one and two       | TABLE one.s.a; TABLEEXCLUDE ONE.s.b
          TABLE one.s.a; SCHEMAEXCLUDE two.s              | one and two       | TABLE one.s.a; SCHEMAEXCLUDE *.x
          TABLE one.s.a; DDL EXCLUDE SOURCECATALOG two    | one and two       | TABLE one.s.a; DDL INCLUDE ALL SOURCECATALOG one
          """)
  void inAnExtract(String refused, String message, String harmless) {
    assertThatThrownBy(() -> extract(refused.replace("; ", ";\n"))).hasMessageContaining(message);
    assertThat(extract(harmless.replace("; ", ";\n"))).isNotNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          MAP s.a, TARGET s.a, COLMAP (u = @GETENV ('transaction', 'username')); | a column of the source table
          MAP s.a, TARGET s.a, COLMAP (u = @GETENV ('DBENVIRONMENT', 'DBNAME')); | as a literal
          MAP s.a, TARGET s.a, COLMAP (u = @GETENV ('RECORD', 'ROWID'));         | the table's key
          DBOPTIONS ENABLE_INSTANTIATION_FILTERING                               | AFTERCSN
          MAP one.s.a, TARGET x.a; MAP two.s.a, TARGET y.a;                      | one and two
          """)
  void inAReplicat(String refused, String message) {
    assertThatThrownBy(() -> replicat(refused.replace("; ", ";\n"))).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "goldengate.userexit.timestamp, local, UTC",
    "gg.includeggtokens, false, true",
    "gg.aggregate.operations, true, false",
    "gg.mdp.type, avro, ''",
    "gg.format.timestamp, yyyy-MM-dd, ''",
    "gg.handler.h.format.mapLargeNumbersAsStrings, true, false"
  })
  void inAHandler(String key, String refused, String harmless) {
    assertThatThrownBy(() -> PropsParser.parse("h.props", HANDLER + key + "=" + refused))
        .hasMessageContaining(key + " is not supported");
    assertThat(PropsParser.parse("h.props", HANDLER + key + "=" + harmless)).isNotNull();
  }

  @Test
  void onePartOfAProcessCannotBePositioned() {
    assertThatThrownBy(() -> CommandParser.parse("alter extract e, thread 2, begin now"))
        .hasMessageContaining("leave THREAD out");
  }
}

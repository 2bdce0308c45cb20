package io.strait.config.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.InputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
  @Test
  void aReplyHasItsKindAndItsNulls() {
    Reply reply = new Reply.Connections(List.of(new Reply.ConnectionInfo("a", "jdbc:x?b=<", null)));

    assertThat(Json.write(reply))
        .isEqualTo(
            "{\"kind\":\"Connections\",\"connections\":"
                + "[{\"name\":\"a\",\"url\":\"jdbc:x?b=<\",\"user\":null}]}");
    assertThat(Json.read(Json.write(reply), Reply.class)).isEqualTo(reply);
  }

  @Test
  void aProcessComesBackAsItWas() {
    var process =
        new ProcessInfo(
            "r",
            ProcessInfo.Type.REPLICAT,
            ProcessInfo.Status.LOADING,
            null,
            Long.MAX_VALUE,
            null,
            "0/1",
            2,
            "t",
            "aa",
            List.of(),
            1,
            3,
            new ProcessInfo.Load(1, 2, 3, 4),
            List.of("é\n"),
            null,
            null,
            5L,
            new ProcessInfo.Diagnosis(
                true, 3L, List.of(new ProcessInfo.RemoteTrail("bb", "h:1")), List.of("waits")));
    var reply = new Reply.Processes(List.of(process));

    assertThat(Json.read(Json.write(reply), Reply.Processes.class)).isEqualTo(reply);
  }

  @Test
  void nullableAndUnknownFieldsMayComeAndGo() {
    assertThat(Json.read("{\"command\":\"info all\",\"later\":1}", CommandRequest.class))
        .isEqualTo(new CommandRequest("info all", null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                                            | not a JSON object
          ["hunter2"]                                                   | not a JSON object
          {"kind": hunter2}                                             | not a JSON object
          {"kind": "hunter2"}                                           | no known kind
          {"kind": "ParamFiles"}                                        | no value for 'files'
          {"kind": "ParamFiles", "files": [{"name": "a", "text": null}]} | no value for 'files[].text'
          {"kind": "ParamFiles", "files": [null]}                       | wrong kind of value
          {"kind": "Text", "text": 1}                                   | wrong kind of value
          {"kind": "Trails", "trails": [{"name": "a", "firstEvent": "hunter2"}]} | 'trails[].firstEvent'
          {"kind": "Processes", "processes": [{"name": "a", "type": "hunter2"}]} | 'processes[].type'
          """)
  void refusesWhatDoesNotFit(String json, String cause) {
    assertThatThrownBy(() -> Json.read(json, Reply.class))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aMissingFlagIsNotTakenForFalse() {
    String json = "{\"name\":\"a\",\"from\":\"b\",\"to\":\"c\",\"tables\":\"d.*\"}";

    assertThatThrownBy(() -> Json.read(json, ReplicateRequest.class))
        .hasMessageContaining("no value for 'overwrite'");
  }

  @Test
  void deepNestingIsRefused() {
    assertThatThrownBy(() -> Json.read("{\"a\":" + "[".repeat(100_000), CommandRequest.class))
        .isInstanceOf(InputException.class);
  }
}

package io.strait.config.props;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.InputException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files that a handler's properties name. */
class FurtherFilesTest {
  @Test
  void aProducersFileIsTakenAsPeopleTypeIt() {
    String login =
        "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"u\" password=\"p;\";";

    assertThat(
            ProducerProps.parse(
                "p",
                "# ours\r\nBootstrap.Servers = a:9092, b:9092 \r\n\r\nacks=ALL\r\nlinger.ms=\r\nsecurity.protocol=sasl_ssl\r\n"
                    + "key.serializer=org.apache.kafka.common.serialization.ByteArraySerializer\r\nsasl.jaas.config="
                    + login))
        .isEqualTo(
            Map.of(
                "bootstrap.servers",
                "a:9092, b:9092",
                "security.protocol",
                "SASL_SSL",
                "sasl.jaas.config",
                login));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          acks=1                                  | must be all
          enable.idempotence=false                | must be true
          transactional.id=mine                   | each replicat has its own
          interceptor.classes=a.B                 | may not name code
          sasl.jaas.config=a.LoginModule required;| takes one PlainLoginModule
          linger.mss=5                            | linger.ms
          batch.size=big                          | whole number
          """)
  void aProducerMayNotLoseRecordsOrRunCode(String line, String advice) {
    assertThatThrownBy(() -> ProducerProps.parse("p", "bootstrap.servers=a:1\n" + line))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(advice);
  }

  @Test
  void icebergsFilesMayNotNameCodeVariablesOrOtherFolders() {
    assertThat(IcebergFiles.catalog("c", "Token = t\nheader.x-y=1"))
        .isEqualTo(Map.of("token", "t", "header.x-y", "1"));
    assertThatThrownBy(() -> IcebergFiles.catalog("c", "io-impl=a.B"))
        .hasMessageContaining("io-impl is not supported");
    assertThatThrownBy(() -> IcebergFiles.catalog("c", "token=env:HOME"))
        .hasMessageContaining("environment");
    assertThatThrownBy(() -> IcebergFiles.table("t", "write.data.path=/elsewhere"))
        .hasMessageContaining("is not supported");
  }
}

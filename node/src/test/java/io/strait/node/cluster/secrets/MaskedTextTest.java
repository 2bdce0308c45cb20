package io.strait.node.cluster.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskedTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          e       | USERID u, PASSWORD "hunter2 too"
          e       | userid u/hunter2@db
          e       | -- tranlogoptions asmuser sys@+ASM, asmpassword hunter2
          e       | SETENV (PGPASSWORD = 'hunter2')
          jagent  | COMMAND java -Dssl.keyStorePassword=hunter2 -jar a.jar
          k.props | gg.eventhandler.s3.secretKey=hunter2
          k.props | #SSL.Truststore.Password : a hunter2
          k.props | sasl.jaas.config=Plain required \\\\n  username="u" \\\\n  apikey="hunter2";
          k.props | ssl.keystore.key=\\\\n  hunter2
          k.props | basic.auth.user.info=u:hunter2
          k.props | header.Authorization = Bearer hunter2
          k.props | header.Proxy-Authorization: Basic hunter2
          k.props | header.X-Api-Key=hunter2
          k.props | header.Cookie=session=hunter2
          k.props | credential=client:hunter2
          k.props | gg.handler.out.jdbcUrl=jdbc:postgresql://db/c?user=u&password=hunter2
          k.props | schema.registry.url=https://u:hunter2@host
          k.props | jvm.bootoptions=-Xmx1g -Djavax.net.ssl.trustStorePassword=hunter2
          """)
  void hidesAPasswordAndFindsItAgain(String key, String line) {
    String clear = line.replace("\\n", "\n") + "\nkept\n";
    var stored = new MaskedText(key, clear);

    assertThat(stored.masked()).doesNotContain("hunter2").endsWith("\nkept\n");
    assertThat(new MaskedText(key, "new\n" + stored.masked()).filledFrom(stored))
        .isEqualTo("new\n" + clear);
  }

  @Test
  void leavesWhatOnlyLooksLikeOne() {
    String columns =
        "TABLE s.t, COLSEXCEPT (password, ssn);\nMAP s.t, TARGET s.t, COLMAP (password = x);";
    String tokens = "gg.handler.k.includeTokens=true\nkey.serializer=Bytes\nssl.key.password =\n";

    assertThat(new MaskedText("e", columns).masked()).isEqualTo(columns);
    assertThat(new MaskedText("k.props", tokens).masked()).isEqualTo(tokens);
  }

  @Test
  void aPasswordFollowsItsLineAndNotItsMask() {
    var stored = new MaskedText("e", "USERID a, PASSWORD one\n-- USERID b, PASSWORD two");

    assertThat(
            new MaskedText("e", "userid b password ********\nUSERID c, PASSWORD ********")
                .filledFrom(stored))
        .isEqualTo("userid b password two\nUSERID c, PASSWORD ********");
  }
}

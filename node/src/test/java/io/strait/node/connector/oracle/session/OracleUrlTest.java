package io.strait.node.connector.oracle.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OracleUrlTest {
  private static final String PAIR =
      "(DESCRIPTION=(ADDRESS=(PROTOCOL=tcp)(HOST=a)(PORT=1522))(ADDRESS=(PROTOCOL=tcp)(HOST=b)(PORT=1522))(CONNECT_DATA=(SERVICE_NAME=shop)))";

  @TempDir Path admin;

  @BeforeEach
  void writeFiles() throws IOException {
    Files.createDirectory(admin.resolve("cloud"));
    Files.writeString(admin.resolve("cloud/tnsnames.ora"), "high = " + PAIR);
    Files.writeString(
        admin.resolve("tnsnames.ora"),
        "\uFEFF"
            + """
        easy=a,b:1522/shop
        broken = (DESCRIPTION = (ADDRESS = (HOST = a)
        # shop = old:1521/shop
         Shop.World , SHOP =
          (description =   # both sites
            (Address = (protocol = tcp)(host = a)(port = 1522))

        	(address = (protocol = tcp)(host = b)(port = 1522))
            (connect_data = (service_name = shop) (failover_mode = (type = select)))
            (security = (my_wallet_directory = "/opt/my wallet")))
        IFILE = cloud/tnsnames.ora
        """
                .replace("\n", "\r\n"));
  }

  @Test
  void everyFormGivesTheSameDescriptor() {
    for (String place :
        List.of(
            PAIR,
            "//a,b:1522/shop",
            "easy",
            "shop.world",
            "shop",
            "HIGH",
            "high?TNS_ADMIN=cloud")) {
      JdbcUrl url = parse(place);
      assertThat(url.options()).as(place).containsEntry(OracleUrl.DESCRIPTOR, PAIR);
      assertThat(url).hasToString("a:1522/shop");
    }
  }

  @Test
  void aWalletIsInTheNodesFolderOrNamedByTheNodesFile() {
    JdbcUrl url = parse("tcps://a/shop?wallet_location=cloud&WALLET_PASSWORD=hunter2");

    assertThat(url.options())
        .containsEntry("oracle.net.wallet_location", admin.resolve("cloud").toString());
    assertThat(url.withoutSecrets("not hunter2")).isEqualTo("not ***");
    assertThat(parse("shop").options())
        .containsEntry("oracle.net.wallet_location", "/opt/my wallet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      other | does not have
      broken | entry in tnsnames.ora is malformed
      shop?TNS_ADMIN=.. | not in the node's TNS_ADMIN
      a/shop?Oracle.Net.Wallet_Location=/ | not in the node's TNS_ADMIN
      (DESCRIPTION=(ADDRESS=(HOST=a))(SECURITY=(MY_WALLET_DIRECTORY=/))) | not in the node's TNS_ADMIN
      (DESCRIPTION=(ADDRESS=(HOST=a)(PROTOCOL=beq))) | PROTOCOL that Strait does not allow
      (DESCRIPTION=(ADDRESS=(HOST="a)(X=b"))) | HOST that Strait does not allow
      (DESCRIPTION=(ADDRESS=(HOST=a))(PASSWORD=hunter2)) | PASSWORD that Strait does not allow
      (DESCRIPTION=(ADDRESS=(HOST=a)) | malformed
      config-file://settings.json | malformed
      """)
  void whatIsWrongOrNotAllowedIsNamed(String place, String cause) {
    assertThatThrownBy(() -> parse(place))
        .isInstanceOf(Fault.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aDamagedDescriptorIsRefusedOrReadsBackAsItWasWritten() {
    Random random = new Random(26);
    for (int i = 0; i < 2000; i++) {
      StringBuilder text = new StringBuilder(PAIR);
      random
          .ints(1 + i % 3, 0, PAIR.length())
          .forEach(at -> text.setCharAt(at, "()=\" x".charAt(random.nextInt(6))));
      String written;
      try {
        written = parse(text.toString()).option(OracleUrl.DESCRIPTOR, "");
      } catch (Fault refused) {
        continue;
      }
      assertThat(parse(written).options()).containsEntry(OracleUrl.DESCRIPTOR, written);
    }
  }

  private JdbcUrl parse(String place) {
    return OracleUrl.parse(
        new Endpoint("jdbc:oracle:thin:@" + place, null, null), new TnsAdmin(admin.toString()));
  }
}

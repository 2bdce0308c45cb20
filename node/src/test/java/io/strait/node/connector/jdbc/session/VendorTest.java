package io.strait.node.connector.jdbc.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.Ports;
import io.strait.node.testing.TestSessions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VendorTest {
  @Test
  void eachEnginesUrlsAreTakenApart() {
    assertThat(
            parse(
                "jdbc:mysql://db.example/my%20shop?USER=ann&password=a%26b+c&serverTimezone=UTC&sslMode=trust"))
        .isEqualTo(
            new JdbcUrl(
                "db.example",
                3306,
                "my shop",
                Map.of("user", "ann", "password", "a&b+c", "sslMode", "trust")));
    assertThat(parse("jdbc:sqlserver://db\\two:1500; Database=shop;user=ann;password={a;b}}c};"))
        .isEqualTo(
            new JdbcUrl(
                "db",
                1500,
                "shop",
                Map.of(
                    "databaseName",
                    "shop",
                    "instanceName",
                    "two",
                    "user",
                    "ann",
                    "password",
                    "a;b}c")));
    JdbcUrl bySid = parse("jdbc:oracle:thin:ann/\"a@b\"@db:1522:ORCL");
    assertThat(bySid.options()).containsEntry("user", "ann").containsEntry("password", "a@b");
    assertThat(OracleVendor.driverUrl(bySid))
        .endsWith("(PROTOCOL=tcp)(HOST=db)(PORT=1522))(CONNECT_DATA=(SID=ORCL)))");
    assertThat(OracleVendor.driverUrl(parse("jdbc:oracle:thin:@tcps://[::1]/shop.example")))
        .endsWith(
            "(PROTOCOL=tcps)(HOST=::1)(PORT=1521))(CONNECT_DATA=(SERVICE_NAME=shop.example)))");
  }

  @Test
  void aLoginThatIsGivenApartWinsOverTheUrls() {
    Endpoint endpoint = new Endpoint("jdbc:mariadb://db/shop?user=ann&password=one", "bob", "");

    assertThat(new MySqlVendor().parse(endpoint).options())
        .isEqualTo(Map.of("user", "bob", "password", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:mariadb://db/shop?password=hunter2&allowLocalInfile=true",
        "jdbc:mysql://db/shop?password=hunter2&autoDeserialize=true",
        "jdbc:mariadb://db/shop?password=hunter2&socketFactory=some.Class",
        "jdbc:mariadb://db/shop?password=hunter2&initSql=select 1",
        "jdbc:mariadb://ann:hunter2@db/shop",
        "jdbc:mariadb://address=(host=db)(localSocket=/tmp/x)/shop?password=hunter2",
        "jdbc:mariadb://db:99999/shop?password=hunter2",
        "jdbc:mariadb://db/shop?password=hunter2%",
        "jdbc:mariadb://db/shop?password=a&hunter2",
        "jdbc:sqlserver://db;password=hunter2;trustManagerClass=some.Class",
        "jdbc:sqlserver://db;password=a;hunter2",
        "jdbc:oracle:thin:ann/hunter2@ldap://directory:389/shop",
        "jdbc:oracle:thin:ann/hunter2@(DESCRIPTION=(ADDRESS=(HOST=db))(SECURITY=(TOKEN_LOCATION=/tmp/x)))",
        "jdbc:oracle:thin:@db/shop?password=hunter2&oracle.jdbc.config.file=/tmp/x",
        "jdbc:oracle:oci:ann/hunter2@db/shop"
      })
  void whatIsMalformedOrCouldLoadFilesOrClassesIsRefusedWithoutThePassword(String url) {
    assertThatThrownBy(() -> parse(url))
        .isInstanceOf(Fault.class)
        .hasMessageStartingWith("The URL ")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:mariadb://127.0.0.1:%d/shop?user=ann&password=hunter2",
        "jdbc:oracle:thin:ann/hunter2@//127.0.0.1:%d/shop",
        "jdbc:oracle:thin:ann/hunter2@(description=(address_list=(address=(protocol=tcp)(host=127.0.0.1)(port=%d))(address=(protocol=tcp)(host=127.0.0.1)(port=%d)))(connect_data=(sid=shop)))",
        "jdbc:sqlserver://127.0.0.1:%d;user=ann;password=a@hunter2;loginTimeout=1"
      })
  void aServerThatIsDownIsWaitedFor(String url) {
    Endpoint endpoint = new Endpoint(url.replace("%d", String.valueOf(Ports.free())), null, null);

    assertThatThrownBy(
            () -> TestSessions.open(new Access(endpoint, Owner.admin("cluster"), new Scope())))
        .isInstanceOfSatisfying(
            Fault.class, fault -> assertThat(fault.code()).isEqualTo(Code.DATABASE_UNAVAILABLE))
        .hasMessageContaining("127.0.0.1")
        .hasMessageNotContaining("hunter2");
  }

  private static JdbcUrl parse(String url) {
    Endpoint endpoint = new Endpoint(url, null, null);
    return TestSessions.vendorOf(endpoint).parse(endpoint);
  }
}

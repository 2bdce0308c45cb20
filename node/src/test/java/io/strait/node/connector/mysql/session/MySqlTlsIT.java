package io.strait.node.connector.mysql.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.sql.Sql;
import org.junit.jupiter.api.Test;

/** Each URL is of a new login, whose password MySQL has not cached yet. */
class MySqlTlsIT {
  private final TestMariaDb.Database onMySql = TestMariaDb.sharedMySql().newDatabase();

  @Test
  void aPlainUrlUsesTlsWhereTheServerHasIt() {
    assertThat(usesTls(onMySql.sourceUrl())).isTrue();
    assertThat(usesTls(onMySql.sourceUrl() + "&sslMode=PREFERRED")).isTrue();
  }

  @Test
  void onlyAPlainUrlDoesWithoutTlsWhereTheServerHasNone() {
    TestMariaDb.Database database = TestMariaDb.shared().newDatabase();
    assumeTrue(database.rows("show variables like 'have_ssl'").contains("have_ssl|DISABLED"));
    assertThat(usesTls(database.sourceUrl())).isFalse();
    assertThat(usesTls(database.sourceUrl())).isFalse();
    assertRefused(database.sourceUrl() + "&sslMode=trust", "Give the server a certificate");
  }

  @Test
  void withoutTlsNoKeyIsTakenFromTheServerUnlessTheUrlSaysSo() {
    assertRefused(onMySql.sourceUrl() + "&sslMode=disable", "serverRsaPublicKeyFile");
    assertRefused(onMySql.sourceUrl() + "&useSSL=false", "serverRsaPublicKeyFile");
    String key = TestMariaDb.sharedMySql().dataFile("public_key.pem").toString();
    assertThat(usesTls(onMySql.sourceUrl() + "&sslMode=disable&serverRsaPublicKeyFile=" + key))
        .isFalse();
  }

  @Test
  void aCertificateIsCheckedWhenTheUrlAsksForThat() {
    String authority = "&serverSslCert=" + TestMariaDb.sharedMySql().dataFile("ca.pem");
    String stranger = "&serverSslCert=" + TestMariaDb.sharedMySql().dataFile("client-cert.pem");
    assertThat(usesTls(onMySql.sourceUrl() + "&sslMode=verify-ca" + authority)).isTrue();
    assertRefused(onMySql.sourceUrl() + "&sslMode=verify-full" + authority, "Write the host");
    assertRefused(onMySql.sourceUrl() + "&sslMode=verify-full", "serverSslCert");
    assertRefused(onMySql.sourceUrl() + "&useSSL=true", "serverSslCert");
    assertRefused(onMySql.sourceUrl() + stranger, "serverSslCert");
    assertRefused(onMySql.sourceUrl() + "&sslMode=verify", "verify-full, verify-ca");
  }

  /** The release 0.1.0 had the server compute these names. */
  @Test
  void namesAreThoseThatTheServersMd5Gave() {
    assertThat(MySqlVendor.md5("abc")).isEqualTo("900150983cd24fb0d6963f7d28e17f72");
  }

  private static void assertRefused(String url, String remedy) {
    assertThatThrownBy(() -> usesTls(url))
        .isInstanceOfSatisfying(
            Fault.class,
            fault -> assertThat(fault.describe()).contains(Code.CONNECTION_REFUSED.name(), remedy));
  }

  private static boolean usesTls(String url) {
    try (JdbcSession session =
        MySqlVendor.open(
            new Access(new Endpoint(url, null, null), Owner.admin("test"), new Scope()))) {
      return session
          .call(open -> Sql.first(open, "show status like 'Ssl_cipher'", row -> row.getString(2)))
          .filter(cipher -> !cipher.isEmpty())
          .isPresent();
    }
  }
}

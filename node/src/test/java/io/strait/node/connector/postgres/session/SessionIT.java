package io.strait.node.connector.postgres.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.sql.Sql;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SessionIT {
  private final TestDatabase database = TestPostgres.shared().newDatabase();

  @AfterEach
  void dropDatabase() {
    database.close();
  }

  /** The driver tries each for a standby, and then settles for the primary. */
  @Test
  void ofSeveralServersTheOneThatIsTakenIsWatched() {
    String url =
        database.url().replaceFirst("//([^/]+)/", "//$1,$1/") + "&targetServerType=preferSecondary";
    Access access = new Access(new Endpoint(url, null, null), Owner.admin("test"), new Scope());
    try (Session session = Session.open(access)) {
      String name = session.call(open -> Sql.text(open, "select current_database()"));
      assertThat(name).isEqualTo(database.name());
      assertThat(session.socket().isClosed()).isFalse();
      assertThat(session.waitingSince()).isEmpty();
      assertThat(session.serverIsWorking()).isFalse();

      session.giveUpAsSilent();
      assertThatThrownBy(() -> session.execute("select"))
          .hasMessageContaining("is unavailable: the connection went silent");
    }
  }
}

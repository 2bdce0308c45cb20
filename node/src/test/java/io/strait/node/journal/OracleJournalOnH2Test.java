package io.strait.node.journal;

import io.strait.persistence.journal.JournalDialect;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;

/** A smoke test on H2's Oracle mode, in which every statement must also pass Oracle's grammar. */
class OracleJournalOnH2Test {
  private final OracleJournalOnH2 h2 = new OracleJournalOnH2();

  @AfterEach
  void allThatWasSentIsOraclesSql() throws SQLException {
    h2.close();
  }

  @Nested
  class Trail extends TrailContract {
    @Override
    JournalDialect dialect() {
      return h2.dialect();
    }
  }

  @Nested
  class Membership extends MembershipContract {
    @Override
    JournalDialect dialect() {
      return h2.dialect();
    }
  }
}

package io.strait.node.journal;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.trail.TrailAppender;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

@RealOracle.Needed
class OracleJournalIT {
  private JournalDialect dialect;

  @BeforeEach
  void startAfresh() {
    dialect = RealOracle.emptyJournal();
  }

  @Nested
  class Trail extends TrailContract {
    @Override
    JournalDialect dialect() {
      return dialect;
    }

    @Test
    void anEvictedNodeCannotWrite() throws InterruptedException {
      try (TrailAppender writer = writer()) {
        append(writer, 1);
        members.resign();
        assertThatThrownBy(() -> append(writer, 1)).hasMessageContaining("evicted");
      }
    }
  }

  @Nested
  class Membership extends MembershipContract {
    @Override
    JournalDialect dialect() {
      return dialect;
    }
  }
}

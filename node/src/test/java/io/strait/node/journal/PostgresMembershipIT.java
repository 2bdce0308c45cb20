package io.strait.node.journal;

import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.PostgresJournal;
import org.junit.jupiter.api.AutoClose;

class PostgresMembershipIT extends MembershipContract {
  @AutoClose private final TestDatabase database = TestPostgres.shared().newDatabase();

  @Override
  JournalDialect dialect() {
    return new PostgresJournal(database.url());
  }
}

package io.strait.node.changes;

import io.strait.node.testing.TestMariaDb;

class MySqlChangeJournalIT extends MariaDbChangeJournalIT {
  @Override
  TestMariaDb server() {
    return TestMariaDb.sharedMySql();
  }
}

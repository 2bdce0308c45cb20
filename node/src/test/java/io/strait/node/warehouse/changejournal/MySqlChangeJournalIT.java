package io.strait.node.warehouse.changejournal;

import io.strait.node.testing.TestMariaDb;

class MySqlChangeJournalIT extends MariaDbChangeJournalIT {
  @Override
  TestMariaDb server() {
    return TestMariaDb.sharedMySql();
  }
}

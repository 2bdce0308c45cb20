package io.strait.node.spi.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SqlColumnTest {
  @Test
  void itKeepsTheTextWhoseDigestChangeJournalsHaveStored() {
    assertThat(new SqlColumn("id", "int", "int(11)"))
        .hasToString("SqlColumn[name=id, type=int, declared=int(11)]");
  }
}

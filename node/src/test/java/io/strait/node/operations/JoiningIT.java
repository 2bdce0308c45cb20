package io.strait.node.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.Reply;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestNode;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.PostgresJournal;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Nodes that are pointed at the wrong journal, or at only some of their cluster. */
class JoiningIT {
  private static void joinOnly(TestNode node, TestNode named) {
    int at = node.arguments().indexOf("--join");
    if (at >= 0) {
      node.arguments().subList(at, at + 2).clear();
    }
    node.arguments().addAll(List.of("--join", named.address()));
  }

  @Test
  void oneJournalMakesOneClusterWhateverTheNodesAreToldToJoin() {
    try (TestDatabase journal = TestPostgres.shared().newDatabase();
        TestDatabase wrongJournal = TestPostgres.shared().newDatabase();
        TestCluster cluster = TestCluster.builder().nodes(2).journal(journal).build();
        TestCluster stray = TestCluster.builder().journal(wrongJournal).build()) {
      cluster.nodes().forEach(node -> joinOnly(node, node));
      cluster.startAll();
      assertThat(cluster.members()).hasSize(2).filteredOn(Reply.NodeInfo::coordinator).hasSize(1);

      joinOnly(stray.node(0), cluster.node(1));
      stray.node(0).start();
      assertThat(stray.node(0).awaitExit()).isEqualTo(1);
      assertThat(stray.node(0).log()).contains("does not use this journal").doesNotContain("\tat ");
    }
  }

  @Test
  void aNodeThatCannotReachTheJournalsClusterWaitsAndFoundsNoOther() throws SQLException {
    try (TestDatabase journal = TestPostgres.shared().newDatabase();
        TestCluster second = TestCluster.builder().journal(journal).build()) {
      Journal.open(new PostgresJournal(journal.url())).close();
      // A member that the journal keeps hearing, at a port of ours where nothing listens.
      journal.execute(
          "insert into strait.member (incarnation, address, api, version, state, drained, seen_at) values ('first', '"
              + second.addNode().address()
              + "', '', '', 'MEMBER', false, extract(epoch from now() + interval '1 hour') * 1000)");
      second.node(0).start();

      TestCluster.await("the reason")
          .until(() -> second.node(0).log().contains("this journal database is in use by"));
      assertThat(journal.rows("select incarnation from strait.member where state = 'MEMBER'"))
          .containsExactly("first");
    }
  }
}

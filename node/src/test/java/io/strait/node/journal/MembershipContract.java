package io.strait.node.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.membership.ClusterIdentity;
import io.strait.persistence.membership.Epochs;
import io.strait.persistence.membership.Member;
import io.strait.persistence.membership.Members;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What membership and epochs promise, on every database that nodes can share. */
abstract class MembershipContract {
  private static final Duration A_WHILE = Duration.ofMinutes(1);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Contender> contenders = new CopyOnWriteArrayList<>();

  private record Contender(Journal journal, Members members) {
    Member row() {
      return members.heartbeat().stream()
          .filter(row -> row.incarnation().equals(journal.incarnation()))
          .findFirst()
          .orElseThrow();
    }
  }

  /** Of a database that is empty when a test begins. */
  abstract JournalDialect dialect();

  private List<String> rows(String query) throws SQLException {
    try (Connection apart = contenders.get(0).journal().connectApart()) {
      return Sql.list(apart, query, row -> row.getString(1));
    }
  }

  private void execute(String statement) throws SQLException {
    try (Connection apart = contenders.get(0).journal().connectApart()) {
      Sql.execute(apart, statement);
    }
  }

  private Contender contender() throws SQLException {
    Journal journal = Journal.open(dialect());
    Contender contender = new Contender(journal, new Members(journal));
    contenders.add(contender);
    contender.members().register(journal.incarnation() + ":1", "api:2", "test");
    return contender;
  }

  private <T> List<T> together(List<Callable<T>> calls)
      throws InterruptedException, ExecutionException {
    List<T> results = new ArrayList<>();
    for (Future<T> result : threads.invokeAll(calls)) {
      results.add(result.get());
    }
    return results;
  }

  @AfterEach
  void close() {
    threads.shutdown();
    for (Contender contender : contenders) {
      contender.members().close();
      contender.journal().close();
    }
  }

  @Test
  void ofNodesThatStartTogetherOnAnEmptyDatabaseJustOneFoundsTheCluster() throws Exception {
    Callable<Boolean> start = () -> contender().members().found(A_WHILE);

    assertThat(together(Collections.nCopies(5, start))).containsOnlyOnce(true);
    assertThat(rows("select version from journal_version order by version"))
        .containsExactly("1", "2");
  }

  @Test
  void ofTwoThatEvictEachOtherAtOnceJustOneRemains() throws Exception {
    Contender one = contender();
    Contender other = contender();
    for (int round = 0; round < 20; round++) {
      execute("update member set state = 'MEMBER'");
      Member first = one.row();
      Member second = other.row();

      together(List.<Callable<Boolean>>of(() -> evict(one, second), () -> evict(other, first)));

      assertThat(rows("select state from member order by 1")).containsExactly("EVICTED", "MEMBER");
      // The loser's session has been ended.
      await().ignoreExceptions().until(() -> one.row() != null && other.row() != null);
    }
  }

  private static boolean evict(Contender by, Member whom) {
    try {
      return by.members().evict(whom, Member.State.MEMBER);
    } catch (JournalException endedByTheOther) {
      return false;
    }
  }

  @Test
  void aNodeThatJoinedADeadClusterIsNotAdmitted() throws SQLException {
    Contender old = contender();
    Contender joiner = contender();
    Contender founder = contender();
    old.members().found(A_WHILE);

    assertThat(founder.members().found(A_WHILE)).isFalse();
    assertThat(founder.members().found(Duration.ZERO)).isTrue();
    assertThat(joiner.members().admitBeside(old.journal().incarnation())).isFalse();
    assertThat(joiner.members().admitBeside(founder.journal().incarnation())).isTrue();
  }

  @Test
  void epochsGrowEvenAcrossARestoreAndNoneGoesToAnEvictedNode() throws SQLException {
    Contender node = contender();
    ClusterIdentity.readOrCreate(node.journal(), () -> "keys");
    node.members().found(A_WHILE);
    Epochs epochs = new Epochs(node.journal());
    long first = epochs.next();
    assertThat(epochs.next()).isGreaterThan(first);

    await().until(() -> System.currentTimeMillis() > first + 10);
    execute("update cluster_identity set epoch = 0");
    assertThat(epochs.next()).isGreaterThan(first);

    node.members().resign();
    assertThatThrownBy(epochs::next).hasMessageContaining("evicted");
    assertThatThrownBy(epochs::requireMembership).hasMessageContaining("evicted");
  }
}

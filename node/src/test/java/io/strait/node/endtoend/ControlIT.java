package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo;
import io.strait.node.spi.capture.TransactionList;
import io.strait.node.testing.TestCluster;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import io.strait.persistence.sql.Sql;
import io.strait.persistence.store.CaptureStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What an operator can tell a process besides START and STOP. */
class ControlIT {
  @RegisterExtension final Ends ends = new Ends();

  @Test
  void processesAreSteeredMovedAndKilled() throws SQLException {
    ends.both("create table t (id int primary key)");
    ends.startClassic("TABLE public.t;", "MAP public.t, TARGET public.t;");

    ends.target.execute("insert into t values (1), (2)");
    ends.run("send replicat @_rep, handlecollisions");
    insert(1);
    ends.catchUp();
    ends.run("send @_rep nohandlecollisions");
    insert(2, 3);
    assertThat(ends.abendOf(ends.replicat)).contains("TARGET_ROW_EXISTS");
    ends.run("start @_rep, skiptransaction");
    assertArrived(1, 2, 3);

    backlog(4, 5, 6);
    ends.run("start @_rep, aftercsn " + find("csn (\\S+),.*\n.*'5'"));
    assertArrived(1, 2, 3, 6);

    backlog(7, 8, 9);
    String[] eight = find("(\\d+ +\\d+) +INSERT.*'8'").split(" +", -1);
    assertThat(
            ends.run(
                "alter @_rep, extseqno " + eight[0] + ", extrba " + eight[1] + "\nstart @_rep"))
        .contains("skipped");
    assertArrived(1, 2, 3, 6, 8, 9);

    backlog(10, 11, 12);
    ends.run("alter @_rep, begin " + find("committed (\\S+)\n.*'12'") + "\nstart @_rep");
    assertArrived(1, 2, 3, 6, 8, 9, 12);

    ends.run("stop @_ext");
    insert(13);
    assertThat(Ends.NODE.runFailing("alter " + ends.extract + ", begin 2001-01-01"))
        .contains("cannot take an extract back to", "BEGIN NOW");
    assertThat(ends.run("alter extract @_ext, tranlog, begin now\nstart @_ext"))
        .contains("will reach no target");
    insert(14);
    ends.catchUp();
    ends.run("stop @_ext");
    insert(15);
    ends.run("alter @_ext, begin " + Instant.now() + "\nstart @_ext");
    insert(16);
    assertArrived(1, 2, 3, 6, 8, 9, 12, 14, 16);

    try (Connection holder = ends.target.connect()) {
      Sql.execute(holder, "begin; lock table t");
      insert(17);
      TestCluster.await("the replicat to wait for the lock")
          .until(() -> !ends.target.rows("select from pg_locks where not granted").isEmpty());
      ends.run("kill @_rep");
      assertThat(Ends.NODE.process(ends.replicat).status()).isEqualTo(ProcessInfo.Status.STOPPED);
    }
    assertThat(ends.run("start @_rep\nsend @_rep, report\nsend @_ext, showtrans"))
        .contains("knows of no open transaction");
    assertThat(Ends.NODE.runFailing("send " + ends.extract + ", skiptrans 1.2.3 force"))
        .contains("knows of no open transaction 1.2.3");
    listsAndSkipsWhatItsCaptureCallsOpen();
    assertArrived(1, 2, 3, 6, 8, 9, 12, 14, 16, 17);
    assertThat(ends.report(ends.replicat)).contains("insert collisions 1");
  }

  /** Only Oracle's captures store such a list, so this one is given one. */
  private void listsAndSkipsWhatItsCaptureCallsOpen() throws SQLException {
    String capture =
        ends.source
            .rows(
                "select slot_name from pg_replication_slots where database = current_database() and not temporary")
            .get(0);
    try (Journal journal =
        Journal.open(new SqliteJournal(Ends.NODE.node(0).home().resolve("journal.db")))) {
      CaptureStore store = new CaptureStore(journal, capture);
      store.put(
          List.of(
              new TransactionList(
                      "SCN 9",
                      2,
                      List.of(
                          new TransactionList.Open("1.2.3", "SHOP", "SCN 5", 0, 7),
                          new TransactionList.Open("4.5.6", "HR", "SCN 8", 0, 0)))
                  .toStore()));

      assertThat(ends.run("send @_ext, showtrans count 1"))
          .contains("2 transactions are open", "XID 1.2.3 of SHOP", "7 changes")
          .doesNotContain("4.5.6");
      assertThat(Ends.NODE.runFailing("send " + ends.extract + ", skiptrans 1.2.3"))
          .contains("add FORCE");
      assertThat(TransactionList.skipped(store)).isEmpty();
      ends.run("send @_ext, skiptrans 1.2.3 force");
      assertThat(TransactionList.skipped(store)).containsExactly("1.2.3");
    }
  }

  private void insert(int... ids) {
    IntStream.of(ids).forEach(id -> ends.source.execute("insert into t values (" + id + ")"));
  }

  /** In one event of the trail, as a rule. */
  private void backlog(int... ids) {
    ends.run("stop @_*");
    insert(ids);
    ends.run("start @_ext\nwait @_ext");
  }

  private String find(String regex) {
    return Pattern.compile(regex)
        .matcher(ends.run("view trail @"))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  private void assertArrived(int... ids) {
    ends.catchUp();
    assertThat(ends.target.rows("select id from t order by id"))
        .isEqualTo(IntStream.of(ids).mapToObj(String::valueOf).toList());
  }
}

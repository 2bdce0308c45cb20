package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who may delete from a target table. */
class OwnershipIT {
  private static final String ITEM = "create table item (id int primary key, v text);";

  @RegisterExtension final Ends ends = new Ends();

  @Test
  void aResumedLoadAndATruncateKeepTheRowsOfAnotherPipeline() {
    TestDatabase shard = ends.database("");
    ends.source.execute(ITEM + "insert into item values (1, 'a')");
    shard.execute(ITEM + "insert into item values (2, 'b')");
    ends.target.execute(ITEM + "alter table item add constraint in_the_way check (v <> 'a')");
    ends.replicate("public.item").failed();
    ends.target.execute("alter table item drop constraint in_the_way");
    Ends.NODE.replicate(ends.name + "_b", shard, ends.target, "public.item");

    ends.run("start @_rep");
    ends.catchUp();
    assertThat(ends.targetRows("table item")).containsExactly("1|a", "2|b");
    assertThat(ends.run("verify @_rep, repair"))
        .contains("REPLICAT " + ends.name + "_b_rep also writes it");
    assertThat(ends.run("reload @_rep, table public.item")).contains("delete none");
    ends.catchUp();
    assertThat(
            Ends.NODE
                .cli()
                .run(
                    "replicate",
                    ends.name + "_c",
                    "--from",
                    shard.url(),
                    "--to",
                    ends.target.url(),
                    "--tables",
                    "public.item",
                    "--overwrite")
                .failed())
        .contains("is not emptied");

    ends.source.execute("truncate item");
    assertThat(ends.abendOf(ends.replicat)).contains("cannot be emptied", "OPTYPE TRUNCATE");
    assertThat(ends.targetRows("table item")).containsExactly("1|a", "2|b");

    assertThat(ends.run("delete @_rep")).contains("One writer is left");
    Ends.NODE.runFailing("verify " + ends.name + "_b_rep");
    ends.run("verify @_b_rep, repair");
    assertThat(ends.targetRows("table item")).containsExactly("2|b");
  }

  @Test
  void theRemedyForATruncateOfASharedTableSkipsNoOtherTruncate() {
    ends.source.execute("create table north (id int primary key)");
    ends.target.execute("create table merged (id int primary key); insert into merged values (9)");
    ends.both(ITEM + "insert into item values (1, 'a')");
    String maps = "MAP public.nor*, TARGET public.merged;\nMAP public.item, TARGET public.item;";
    ends.startClassic("TABLE public.*;", "DDLERROR DEFAULT IGNORE\n" + maps);
    ends.source.execute("truncate north, item");

    ends.replicatParams(
        ends.abendOf(ends.replicat).replaceAll("(?s).*(DDLERROR .*) in its parameters.*", "$1\n")
            + maps);
    ends.run("start @_rep");
    ends.catchUp();

    assertThat(ends.targetRows("table merged")).containsExactly("9");
    assertThat(ends.targetRows("table item")).isEmpty();
  }

  @Test
  void aPipelineThatWouldCloseACircleIsRefusedAndOneThatLeadsOnIsNot() {
    ends.source.execute(ITEM + "insert into item values (1, 'a')");
    ends.replicate();

    assertThat(
            Ends.NODE
                .cli()
                .run(
                    "replicate",
                    ends.name + "_b",
                    "--from",
                    ends.target.url(),
                    "--to",
                    ends.source.url(),
                    "--tables",
                    "public.item",
                    "--overwrite")
                .failed())
        .contains(ends.replicat + " takes the changes of 1 table (public.item) back");
    assertThat(ends.source.rows("table item")).containsExactly("1|a");

    TestDatabase third = ends.database("");
    Ends.NODE.replicate(ends.name + "_c", ends.target, third, "public.item");
    assertThat(third.rows("table item")).containsExactly("1|a");
  }

  @Test
  void aResumedLoadDoesNotEmptyRowsThatItDidNotCommit() {
    ends.source.execute(ITEM + "insert into item values (1, 'a')");
    ends.target.execute(ITEM + "alter table item add check (v <> 'a')");
    ends.replicate("public.item").failed();
    ends.target.execute("insert into item values (7, 'by hand')");

    assertThat(ends.abendOnStartOf(ends.replicat)).contains("TARGET_NOT_EMPTY");
    assertThat(ends.targetRows("table item")).containsExactly("7|by hand");
  }

  @Test
  void aTableThatIsAddedLaterIsNotMergedIntoItsNamesake() {
    ends.source.execute(
        ITEM + "create schema other; create table other.item (like item including all)");
    try (TestMariaDb.Database target = TestMariaDb.shared().newDatabase()) {
      Function<String, TestCli.Outcome> replicate =
          tables ->
              Ends.NODE
                  .cli()
                  .run(
                      "replicate",
                      ends.name,
                      "--from",
                      ends.source.url(),
                      "--to",
                      target.url(),
                      "--tables",
                      tables);
      replicate.apply("public.item").succeeded();

      assertThat(replicate.apply("public.item,other.item").failed()).contains("would all go into");
      ends.run("stop @_*");
    }
  }

  @Test
  void overwriteTakesATableOverFromALostCluster() {
    ends.source.execute(ITEM + "insert into item values (1, 'a')");
    ends.replicate();
    ends.run("stop @_*\ndelete @_*");
    ends.target.execute(
        "update strait.checkpoint set cluster = 'lost', claim = 5; update strait.table_state set cluster = 'lost'");

    assertThat(ends.replicate("*.*", "--overwrite").succeeded()).contains("of cluster lost");
    ends.target.execute("insert into item values (9, 'stray')");

    Ends.NODE.runFailing("verify " + ends.replicat);
  }

  @Test
  void aReplicatCountsAsAWriterBeforeItsFirstChange() {
    ends.both(ITEM);
    ends.startClassic("TABLE public.item;", "MAP public.item, TARGET public.item;");
    ends.run(
        "add connection @_too, url '" + ends.target.url().replace("127.0.0.1", "localhost") + "'");
    Ends.NODE.importParams(
        ends.name + "_b",
        ends.named("REPLICAT @_b\nUSERIDALIAS @_too\nMAP far.item, TARGET public.item;"));
    ends.run("add replicat @_b, exttrail ./dirdat/@_far");
    ends.target.execute("insert into item values (2, 'loaded once')");

    ends.run("reload @_rep, table public.item");
    ends.catchUp();

    assertThat(ends.targetRows("table item")).containsExactly("2|loaded once");
  }

  @Test
  void inTwoWayReplicationNoSnapshotUndoesTheOtherSitesChanges() {
    ends.both(ITEM + "insert into item values (1, 'a'), (2, 'a')");
    String untagged = "TRANLOGOPTIONS EXCLUDETAG 00\nTABLE public.item;";
    String map = "MAP public.item, TARGET public.item;";
    ends.startClassic(untagged, map);
    Ends.NODE.importParams(
        ends.name + "_back",
        ends.named("EXTRACT @_back\nUSERIDALIAS @_tgt\nEXTTRAIL ./dirdat/@_b\n" + untagged));
    Ends.NODE.importParams(
        ends.name + "_home", ends.named("REPLICAT @_home\nUSERIDALIAS @_src\n" + map));
    ends.run(
        "add extract @_back, tranlog, begin now\nadd replicat @_home, exttrail ./dirdat/@_b\nstart @_back");
    ends.target.execute(
        "insert into item values (3, 'west'); update item set v = 'west' where id = 1; delete from item where id = 2");

    TestCli.Outcome repair = Ends.NODE.cli().run("verify " + ends.replicat + ", repair");
    repair.failed();
    assertThat(repair.out()).contains("not compared", "may be on their way");
    assertThat(Ends.NODE.runFailing("reload " + ends.replicat + ", table public.item"))
        .contains("would undo", "FORCE");
    ends.run("start @_home\nverify @_rep");
    assertThat(ends.source.rows("table item order by 1")).containsExactly("1|west", "3|west");

    ends.target.execute(
        "select pg_logical_emit_message(true, 'strait.tag', '00'); insert into item values (9, 'drift')");
    repair = Ends.NODE.cli().run("verify " + ends.replicat + ", repair");
    repair.failed();
    assertThat(repair.out()).contains("1 extra", "REPAIR leaves it alone");
    ends.run("reload @_rep, table public.item, force");
    ends.assertSame();

    ends.source.execute("truncate item");
    ends.assertSame();
  }

  @Test
  void theReloadOfAPartitionThatTheTargetLacksKeepsItsSiblingsRows() {
    String parent =
        "create table day (n int primary key) partition by list (n); create table day_1 partition of day for values in (1);";
    ends.source.execute(parent + "create table day_2 partition of day for values in (2)");
    ends.target.execute(parent + "create table day_rest partition of day default");
    ends.startClassic("TABLE public.day;", "MAP public.day, TARGET public.day;");
    ends.source.execute("insert into day values (1), (2)");
    ends.catchUp();

    ends.run("reload @_rep, table public.day_2");
    ends.catchUp();

    assertThat(ends.targetRows("table day")).containsExactly("1", "2");
  }
}

package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestMariaDb;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A filtered table equals the source's rows that pass the filter. */
class FiltersIT {
  private static final String SALE =
      "create table sale (id int primary key, region text, note text); alter table sale alter note set storage external";
  private static final String[] MOVES = {
    "insert into sale values (1, 'EU'), (2, 'EU'), (3, 'US'), (4, 'EU'); update sale set note = repeat('x', 9000)",
    "delete from sale where id = 1; update sale set region = 'US' where id = 2; update sale set region = 'EU' where id = 3"
  };

  @RegisterExtension final Ends ends = new Ends();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void rowsFollowTheirUpdatesIntoAndOutOfAFilter(boolean inExtract) {
    String where = ", WHERE (region = 'EU');";
    ends.both(SALE);
    ends.startClassic(
        "TABLE public.sale" + (inExtract ? where : ";"),
        "MAP public.sale, TARGET public.sale" + (inExtract ? ";" : where));
    ends.target.execute("insert into sale values (8, 'own')");

    ends.backlog(MOVES);
    ends.catchUp();
    assertThat(ends.targetRows("select id, length(note) from sale"))
        .containsExactly("3|9000", "4|9000", "8|NULL");

    ends.target.execute("insert into sale values (9, 'EU')");
    Ends.NODE.runFailing("verify " + ends.replicat);
    assertThat(ends.run("verify @_rep, repair"))
        .contains("1 repaired", "the filter would not have let them in");

    ends.source.execute("truncate sale; insert into sale values (5, 'EU')");
    ends.catchUp();
    assertThat(ends.targetRows("select id from sale")).containsExactly("5", "8");
  }

  @Test
  void aFilteredTableWithNoKeyIsReloadedOnMariaDbWithoutItsOwnRows() {
    try (TestMariaDb.Database target = TestMariaDb.shared().newDatabase()) {
      ends.source.execute(
          "create table sale (id int, region text); insert into sale values (1, 'EU'), (1, 'EU'), (2, 'US')");
      target.execute(
          "create table sale (id int, region text); insert into sale values (1, 'EU'), (7, 'EU'), (7, 'EU'), (8, 'own')");
      ends.run(
          "add connection @_src, url '"
              + ends.source.url()
              + "'\nadd connection @_tgt, url '"
              + target.url()
              + "'");
      ends.extractParams("TABLE public.sale;");
      ends.replicatParams(
          "MAP public.sale, TARGET " + target.name() + ".sale, WHERE (region = 'EU');");
      ends.run(
          "add extract @_ext, tranlog, begin now\nadd exttrail @, extract @_ext\nadd replicat @_rep, exttrail @\nreload @_rep, table public.sale\nstart @_*");
      ends.catchUp();
      assertThat(target.rows("select * from sale order by id"))
          .containsExactly("1|EU", "1|EU", "8|own");

      ends.run("stop @_rep\ndelete @_rep");
      assertThat(target.rows("select claim from strait_checkpoint")).containsExactly("0");
    }
  }

  @Test
  void rowsThatAPipelineBroughtBeforeItsFilterKeepVerifyFromPassing() {
    ends.source.execute(SALE + "; insert into sale values (1, 'EU'), (2, 'US')");
    ends.replicate();
    ends.replicatParams("MAP public.sale, TARGET public.sale, WHERE (region = 'EU');");
    ends.backlog();

    TestCli.Outcome found = Ends.NODE.cli().run("verify", ends.replicat);
    found.failed();
    assertThat(found.out()).contains("1 row that its filter does not give");
    ends.target.execute("delete from sale where region = 'US'");
    ends.run("verify @_rep");
  }

  @Test
  void aRowMovesBetweenTwoStatementsOfOneTarget() {
    ends.both(SALE);
    ends.startClassic(
        "TABLE public.sale;",
        """
        ALLOWDUPTARGETMAP
        MAP public.sale, TARGET public.sale, WHERE (region = 'EU'), COLMAP (USEDEFAULTS, note = 'near');
        MAP public.sale, TARGET public.sale, WHERE (region = 'US'), COLMAP (USEDEFAULTS, note = 'far');""");

    ends.backlog(MOVES);
    ends.catchUp();

    assertThat(ends.targetRows("table sale")).containsExactly("2|US|far", "3|EU|near", "4|EU|near");
  }

  @Test
  void changesLoggedBeforeTheFilterWasAddedStopItUntilAReload() {
    ends.both(SALE);
    ends.startClassic("TABLE public.sale;", "MAP public.sale, TARGET public.sale;");
    ends.run("stop @_rep");
    Stream.of(MOVES).forEach(ends.source::execute);
    ends.replicatParams("MAP public.sale, TARGET public.sale, WHERE (region = 'EU');");

    assertThat(ends.abendOnStartOf(ends.replicat)).contains("BEFORE_IMAGE_MISSING", "RELOAD");
    ends.run("reload @_rep, table public.sale\nstart @_rep");
    ends.catchUp();

    assertThat(ends.targetRows("select id from sale")).containsExactly("3", "4");
  }

  @Test
  void aPumpThatRestartsInsideALargeTransactionStillKnowsWhichItIs() {
    ends.both("create table note (id int, body text, csn text)");
    ends.addConnections();
    ends.extractParams("TABLE public.note;");
    String pump =
        "EXTRACT @_pump\nEXTTRAIL ./dirdat/@_b\nTRANLOGOPTIONS EXCLUDETAG 0a\nTABLE public.note, TOKENS (csn = @GETENV ('TRANSACTION', 'CSN')), FILTER (id <> %d, RAISEERROR 20001);";
    ends.replicatParams(
        "MAP public.note, TARGET public.note, COLMAP (USEDEFAULTS, csn = @TOKEN ('csn'));");
    Ends.NODE.importParams(ends.name + "_pump", ends.named(pump.formatted(2500)));
    ends.run(
        """
        add extract @_ext, tranlog, begin now
        add extract @_pump, exttrailsource ./dirdat/@
        add replicat @_rep, exttrail ./dirdat/@_b
        start @_*""");
    String rows = "insert into note select n, repeat('x', 1500) from generate_series(1, 3000) n";

    // The filter's error stops the pump after the first parts.
    ends.source.execute(rows);
    assertThat(ends.abendOf(ends.name + "_pump")).contains("20001");
    Ends.NODE.importParams(ends.name + "_pump", ends.named(pump.formatted(0)));
    ends.run("start @_pump");
    ends.source.execute("select pg_logical_emit_message(true, 'strait.tag', '0a');" + rows);
    ends.catchUp();

    assertThat(ends.target.rows("select count(*), count(distinct csn) from note"))
        .containsExactly("3000|1");
  }
}

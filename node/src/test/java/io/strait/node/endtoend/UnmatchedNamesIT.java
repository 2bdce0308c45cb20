package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.Verification;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Names in TABLE and MAP statements that match nothing, or no longer do. */
class UnmatchedNamesIT {
  private static final String TABLES =
      "create table orders (id int primary key); create table lines (id int primary key); create table other (id int primary key)";

  @RegisterExtension final Ends ends = new Ends();

  @Test
  void eachProcessStopsBeforeItSkipsARow() {
    ends.both(TABLES + "; create table parts (id int) partition by range (id)");
    assertThat(ends.replicate("public.ordres").failed()).contains("Did you mean public.orders?");
    addChain("TABLE public.orders; TABLE public.lines; TABLE public.parts;");
    ends.source.execute("insert into orders values (1); insert into lines values (1)");

    ends.extractParams("TABLE public.ordres; TABLE public.lines; TABLE public.parts;");
    assertThat(ends.abendOnStartOf(ends.extract))
        .contains("TABLE public.ordres", "Did you mean public.orders?");
    ends.extractParams("TABLE public.orders; TABLE public.lines; TABLE public.parts;");
    pumpParams("TABLE public.orders; TABLE public.line;");
    ends.run("start @_ext");
    assertThat(ends.abendOnStartOf(ends.named("@_pump"))).contains("Did you mean public.lines?");
    pumpParams("TABLE public.orders; TABLE public.lines;");
    ends.replicatParams(
        "MAP public.\"LINES\", TARGET public.lines; MAP public.other, TARGET public.other;");
    ends.run("start @_pump");
    assertThat(ends.abendOnStartOf(ends.replicat))
        .contains("Did you mean public.lines?", "MAP public.other", "does not send it");
    ends.replicatParams(
        "MAP public.lines, TARGET public.lines; MAP public.orders, TARGET public.orders;");
    ends.assertResumes();

    assertThat(Ends.NODE.cli().reply(Verification.class, "verify " + ends.replicat).notReplicated())
        .containsExactly("public.other");
    assertThat(
            Ends.NODE.runFailing(
                ends.named("verify @_rep, table public.lines, table public.ordres")))
        .contains("did you mean public.orders?");

    pumpParams("TABLE public.orders;");
    ends.run("stop @_pump\nstart @_pump");
    for (String command : List.of("wait", "verify", "cutover")) {
      assertThat(Ends.NODE.runFailing(command + " " + ends.replicat))
          .contains("MAP public.lines", "does not send it");
    }
  }

  @Test
  void tablesThatWereDroppedOrRenamedStopNothingForGood() {
    ends.both(TABLES);
    String tables = "TABLE public.orders; TABLE public.other;";
    String maps = "MAP public.orders, TARGET public.orders; MAP public.other, TARGET public.other;";
    ends.startClassic(tables, maps);
    ends.run("stop @_*");
    ends.source.execute(
        "drop table other; alter table orders rename to interim; insert into interim values (1)");
    assertThat(ends.abendOnStartOf(ends.extract)).contains("is now public.interim");
    ends.source.execute("insert into interim values (2); drop table interim");

    ends.extractParams(tables + " TABLE public.interim;");
    ends.replicatParams(maps + " MAP public.interim, TARGET public.orders;");
    ends.run("start @_*");

    ends.catchUp();
    assertThat(ends.targetRows("table orders")).containsExactly("1", "2");
  }

  @Test
  void aLoadIsCheckedBeforeAnyOfItIsApplied() {
    ends.both(TABLES);
    ends.source.execute("insert into orders values (1)");
    ends.addConnections();
    String load =
        "EXTRACT @_ext\nSOURCEISTABLE\nUSERIDALIAS @_src\nEXTFILE ./dirdat/@\nTABLE public.lines; TABLE public.%s;";
    String maps =
        "SPECIALRUN\nEXTFILE ./dirdat/@\nMAP public.orders, TARGET *.*; MAP public.%s, TARGET *.*;";
    Ends.NODE.importParams(ends.extract, ends.named(load.formatted("ordres")));
    ends.run("add extract @_ext, sourceistable\nadd replicat @_rep, specialrun");
    assertThat(ends.abendOnStartOf(ends.extract)).contains("Did you mean public.orders?");
    Ends.NODE.importParams(ends.extract, ends.named(load.formatted("orders")));
    ends.run("start @_ext\nwait @_ext");

    ends.replicatParams(maps.formatted("line"));
    assertThat(ends.abendOnStartOf(ends.replicat))
        .contains("No table in the load", "Did you mean public.lines?");
    assertThat(ends.targetRows("table orders")).isEmpty();
    ends.replicatParams(maps.formatted("lines"));
    ends.run("start @_rep");
    ends.assertSame();
  }

  @Test
  void aReaderWithNoSourceStopsAtANameInAnotherLetterCase() {
    ends.both(TABLES);
    ends.startClassic("TABLE public.*;", "MAP public.orders, TARGET *.*;");
    ends.run("stop @_rep");
    ends.source.execute("insert into lines values (1)");
    ends.run("wait @_ext\nstop @_ext\ndelete @_ext");

    ends.replicatParams(
        "MAP public.orders, TARGET *.*; MAP public.\"LINES\", TARGET public.lines;");
    assertThat(ends.abendOnStartOf(ends.replicat)).contains("Did you mean public.lines?");
    ends.replicatParams("MAP public.orders, TARGET *.*; MAP public.lines, TARGET public.lines;");
    ends.run("start @_rep\nwait @_rep");
    assertThat(ends.targetRows("table lines")).containsExactly("1");
  }

  @Test
  void aColumnThatAPumpHidesStaysHiddenWhenItIsRenamed() {
    ends.source.execute("create table person (id int primary key, ssn text)");
    ends.target.execute("create table person (id int primary key)");
    addChain("TABLE public.*;");
    pumpParams("TABLE public.*, COLSEXCEPT (ssn);");
    ends.replicatParams("DDL INCLUDE MAPPED\nMAP public.*, TARGET *.*;");
    ends.run("start @_*");
    ends.source.execute("alter table person rename ssn to tax");
    ends.catchUp();

    ends.run("stop @_pump\nstart @_pump");
    ends.source.execute("insert into person values (1, '111')");
    ends.catchUp();
    assertThat(ends.targetRows("table person")).containsExactly("1");
  }

  private void addChain(String tables) {
    ends.addConnections();
    ends.extractParams(tables);
    ends.run(
        """
        add extract @_ext, tranlog, begin now
        add exttrail ./dirdat/@, extract @_ext
        add extract @_pump, exttrailsource ./dirdat/@
        add exttrail ./dirdat/@_far, extract @_pump
        add replicat @_rep, exttrail ./dirdat/@_far""");
  }

  private void pumpParams(String statements) {
    Ends.NODE.importParams(
        ends.named("@_pump"), ends.named("EXTRACT @_pump\nEXTTRAIL ./dirdat/@_far\n" + statements));
  }
}

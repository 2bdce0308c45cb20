package io.strait.node.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One-off loads and DEFGEN, the ways that GoldenGate's users run them. */
class TasksIT {
  private static final String TABLES =
      """
      create table z_parent (id int primary key, secret text);
      create table a_child (id int primary key, parent int references z_parent);
      create table keyless (note text)""";
  private static final String ROWS =
      """
      insert into z_parent values (1, 'hidden'), (2, 'hidden'), (3, 'hidden');
      insert into a_child values (10, 1), (20, 2);
      insert into keyless values ('twice'), ('twice'), (null)""";

  @RegisterExtension final Ends ends = new Ends();
  @TempDir Path folder;

  @BeforeEach
  void fill() {
    ends.both(TABLES);
    ends.source.execute(ROWS);
    ends.addConnections();
  }

  @Test
  void aDirectLoadIsAllOrNothingAndLeavesTheTargetToItsReplicat() {
    store(
        "@_lx",
        "EXTRACT @_lx\nUSERIDALIAS @_src\nRMTHOST 127.0.0.1, MGRPORT "
            + Ends.NODE.node(0).port()
            + """

        RMTTASK REPLICAT, GROUP @_lr
        TABLE public.*;
            TABLE public.z_parent, COLSEXCEPT (secret), SQLPREDICATE "WHERE id < 3";""");
    store("@_lr", "REPLICAT @_lr\nUSERIDALIAS @_tgt\nMAP public.*, TARGET public.*;");
    ends.run("add extract @_lx, sourceistable");
    assertThat(failing("start @_lx")).contains("SPECIALRUN");
    assertThat(ends.run("add replicat @_lr, specialrun\nstart @_l*"))
        .contains("No process matches");

    ends.target.execute("insert into z_parent values (2, 'in the way')");
    ends.start("@_lx");
    assertThat(failing("wait @_lx")).contains("LOAD_FAILED", "z_parent");
    assertThat(ends.target.rows("table keyless")).isEmpty();

    ends.target.execute("delete from z_parent");
    ends.extractParams("TABLE public.keyless;");
    ends.replicatParams("MAP public.*, TARGET public.*;");
    ends.run("add extract @_ext, tranlog, begin now\nadd replicat @_rep, exttrail @\nstart @_ext");
    ends.source.execute("insert into keyless values ('before')");
    ends.run("start @_lx\nwait @_lx\nwait @_lr");
    assertThat(ends.targetRows("table z_parent")).containsExactly("1|NULL", "2|NULL");
    assertThat(ends.targetRows("table a_child")).containsExactly("10|1", "20|2");
    assertThat(ends.targetRows("table keyless"))
        .containsExactly("NULL", "before", "twice", "twice");
    assertThat(ends.source.rows("select pubname from pg_publication")).hasSize(1);

    ends.source.execute("insert into keyless values ('after')");
    ends.run(
        "start @_rep, "
            + ends.report(ends.named("@_lx")).replaceAll("(?s).*(ATCSN \\S+) do.*", "$1"));
    ends.catchUp();
    assertThat(ends.targetRows("table keyless"))
        .isEqualTo(ends.source.rows("table keyless").stream().sorted().toList());

    ends.source.execute("truncate keyless");
    ends.catchUp();
    assertThat(ends.target.rows("table keyless")).isEmpty();
  }

  @Test
  void localFilesThatNameNoGroupLoadThroughAFile() throws IOException {
    String extract = "SOURCEISTABLE\nUSERIDALIAS @_src\nEXTFILE ./dirdat/@%s\nTABLE public.%s;";
    String replicat =
        "SPECIALRUN\nEND RUNTIME\nUSERIDALIAS @_tgt\nEXTFILE ./dirdat/@000000\nMAP public.*, TARGET public.*;";
    assertThat(program("extract", extract.formatted("", "missing")).failed())
        .contains("No table of the source matches");
    assertThat(program("replicat", replicat).failed()).contains("was broken off");

    program("extract", extract.formatted("", "keyless")).succeeded();
    program("extract", extract.formatted(", PURGE", "keyless")).succeeded();
    program("extract", extract.formatted(", APPEND", "*_*")).succeeded();
    assertThat(
            ends.run("view trail @, table public.*_*")
                .lines()
                .filter(line -> line.contains("INSERT"))
                .findFirst()
                .orElseThrow())
        .contains("z_parent");
    assertThat(program("replicat", replicat).succeeded()).containsPattern("Total inserts +3");
    assertThat(ends.target.digests()).isEqualTo(ends.source.digests());
    assertThat(folder.resolve("report")).content(UTF_8).contains("public.keyless: inserts 3");

    assertThat(program("replicat", replicat).failed()).contains("z_parent");
    assertThat(ends.run("info all")).doesNotContain(ends.name);

    Path definitions = folder.resolve("dirdef/source.def");
    program("defgen", "DEFSFILE " + definitions + "\nUSERIDALIAS @_src\nTABLE public.z_parent")
        .succeeded();
    assertThat(definitions)
        .content(UTF_8)
        .contains("Definition for table public.z_parent", "Columns: 2")
        .containsPattern("id +INT32 +KEY +integer")
        .doesNotContain("keyless");
  }

  @Test
  void aSpecialRunOnChangesGoesOnFromItsCheckpoint() throws IOException {
    store(
        "@_ext",
        "EXTRACT @_ext\nUSERIDALIAS @_src\nRMTHOST localhost, MGRPORT "
            + Ends.NODE.node(0).port()
            + "\nRMTFILE ./dirdat/@, PURGE\nTABLE public.keyless;");
    ends.run("add extract @_ext, tranlog, begin now");
    for (String note : List.of("first", "second")) {
      ends.source.execute("insert into keyless values ('" + note + "')");
      ends.run("start @_ext\nwait @_ext\nstop @_ext");
      program(
              "replicat",
              "SPECIALRUN\nUSERIDALIAS @_tgt\nEXTFILE dirdat/@\nMAP public.*, TARGET public.*;\nENDRUN")
          .succeeded();
    }
    assertThat(ends.targetRows("table keyless")).containsExactly("first", "second");
  }

  private TestCli.Outcome program(String program, String text) throws IOException {
    Path file =
        Files.writeString(folder.resolve(ends.name + "_" + program + ".prm"), ends.named(text));
    return Ends.NODE
        .cli()
        .run(
            program,
            "paramfile",
            file.toString(),
            "reportfile",
            folder.resolve("report").toString());
  }

  private void store(String name, String text) {
    Ends.NODE.importParams(ends.named(name), ends.named(text));
  }

  private String failing(String command) {
    return Ends.NODE.runFailing(ends.named(command));
  }
}

package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A team brings its dirprm folder and its scripts. */
class MovingIT {
  private static final String PASSWORD = "hunter2-of-ogg";

  @RegisterExtension final Ends ends = new Ends();
  @TempDir Path home;

  @Test
  void theExampleCapturesPumpsAndApplies() {
    ends.both("create table sale (id int, total numeric)");
    ends.source.execute("create table private (id int primary key)");
    ends.run(
        "add connection src, url '%s'\nadd connection tgt, url '%s'"
            .formatted(ends.source.url(), ends.target.url()));
    try {
      ends.run("import params ../examples/pump/dirprm\nobey ../examples/pump/setup.oby");
      ends.source.execute(
          "insert into sale values (1, 5), (2, 7); update sale set total = 9 where id = 2; insert into private values (1)");

      assertThat(ends.run("wait apply, timeout 60\nstats apply, totalsonly public.*"))
          .containsPattern("Total operations +3\n");
      assertThat(ends.target.rows("select total from sale order by id")).containsExactly("5", "9");
    } finally {
      for (String process : List.of("apply", "sift", "capture")) {
        Ends.NODE.cli().script("stop " + process + "\ndelete " + process);
      }
      Ends.NODE.cli().script("delete connection src\ndelete connection tgt");
    }
  }

  @Test
  void aFolderIsImportedWithItsLoginsAndRunByItsScript() throws IOException {
    ends.both("create table t (id int primary key); create table u (id int primary key)");
    ends.source.execute(
        "create role %s_ogg superuser login password '%s'".formatted(ends.name, PASSWORD));
    write(
        "dirprm/%_ext.prm",
        "EXTRACT %_ext\r\nUSERID %_ogg, PASSWORD "
            + PASSWORD
            + "\r\nEXTTRAIL ./dirdat/%\r\nTABLE public.*;\r\n");
    write("dirprm/%_rep.prm", "REPLICAT %_rep\nUSERIDALIAS %_alias\nINCLUDE ./dirmac/%.inc\n");
    write("dirmac/%.inc", "REPERROR (1, DISCARD)\nMAP public.t, TARGET public.t;\n");
    write("dirprm/%.properties", "acks=all\nssl.key.password = " + PASSWORD + "\n");
    write("dirprm/%_old.prm", "EXTRACT %_old\nEXTRAIL aa\n");
    write("dirprm/%_ext.prm.bak", "stale");
    write(
        "dirprm/setup.oby",
        """
        CREATE SUBDIRS
        START MGR
        ADD CREDENTIALSTORE
        DBLOGIN USERID %_ogg@%_src, PASSWORD {}
        ADD SCHEMATRANDATA public ALLCOLS
        INFO TRANDATA public.t
        ADD CHECKPOINTTABLE ogg.checkpoints
        REGISTER EXTRACT %_ext DATABASE
        ADD EXTRACT %_ext, TRANLOG, BEGIN NOW
        ADD EXTTRAIL ./dirdat/%, EXTRACT %_ext
        ADD REPLICAT %_rep, EXTTRAIL ./dirdat/%
        START ER %_*
        """
            .replace("{}", PASSWORD));

    assertThat(
            Ends.NODE.scriptFailing(named("import params " + home + "/dirprm, connection %_src")))
        .contains(
            named("%_ext.prm stored."),
            named("%.inc stored."),
            named("%_old.prm:2:1"),
            "prm.bak: no parameter file names it",
            "setup.oby: a script",
            "where GoldenGate ignored it");
    // The alias comes before its connection, and neither connection's own login can work.
    run("alter credentialstore add user %_ogg@%_tgt, password " + PASSWORD + " alias %_alias");
    run("add connection %_src, url '" + ends.source.url("nobody", "wrong") + "'");
    run("add connection %_tgt, url '" + ends.target.url("nobody", "wrong") + "'");
    assertThat(run("obey " + home + "/dirprm/setup.oby"))
        .contains("Manager is running", "enabled for table public.t");

    ends.target.execute("insert into t values (2)");
    ends.source.execute("insert into t values (1), (2)");
    ends.catchUp();
    assertThat(ends.target.rows("table t order by id")).containsExactly("1", "2");
    assertThat(run("stats %_rep, table public.t")).containsPattern("Total discards +1\n");
    assertThat(run("view discard %_rep")).contains("public.t", "has 1 discarded record.");
    assertThat(run("purge discard %_rep\nview discard %_rep")).contains("has 0 discarded records.");
    assertThat(Ends.NODE.runFailing("delete credentialstore")).contains("STOP it first");

    anEditToAnIncludedFileWaitsForStart();
    passwordsAreHiddenAndSurviveAnExport();
  }

  private void anEditToAnIncludedFileWaitsForStart() throws IOException {
    write("dirmac/%.inc", "MAP public.*, TARGET public.*;\n");
    assertThat(run("import params " + home + "/dirmac/%.inc")).contains("replaces version 1");
    ends.target.rows(
        "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and usename like '%ogg'");
    ends.source.execute("insert into t values (3); insert into u values (3)");
    ends.catchUp();
    assertThat(ends.target.rows("table u")).isEmpty();

    run("stop %_rep\nstart %_rep");
    ends.source.execute("insert into u values (4)");
    ends.catchUp();
    assertThat(ends.target.rows("table u")).contains("4");
  }

  private void passwordsAreHiddenAndSurviveAnExport() throws IOException {
    assertThat(
            run(
                "view params %_ext\nview params %.properties\nview audit, last 1000\nview ggsevt\ninfo credentialstore\nexport params "
                    + home
                    + "/out"))
        .contains("PASSWORD ********", "ssl.key.password = ********", named("%_rep: Started"))
        .doesNotContain(PASSWORD);
    Path exported = home.resolve(named("out/%_ext.prm"));
    String masked = Files.readString(exported);
    assertThat(masked).doesNotContain(PASSWORD);

    Files.writeString(exported, masked.replace("_ogg,", named("_ogg@%_tgt,")));
    assertThat(Ends.NODE.runFailing("import params " + exported)).contains("type the password");
    Files.writeString(exported, "SETENV (ORACLE_SID = " + ends.name + "_tgt)\n" + masked);
    assertThat(Ends.NODE.runFailing("import params " + exported)).contains("its login has changed");
    Files.writeString(exported, "-- edited\n" + masked);
    assertThat(run("import params " + exported + "\nstop %_ext\nstart %_ext"))
        .contains("replaces version 1");
    ends.source.execute("insert into t values (5)");
    ends.catchUp();
    assertThat(ends.target.rows("table t")).contains("5");
  }

  private String run(String commands) {
    return Ends.NODE.script(named(commands));
  }

  private void write(String path, String text) throws IOException {
    Path file = home.resolve(named(path));
    Files.createDirectories(file.getParent());
    Files.writeString(file, named(text));
  }

  private String named(String text) {
    return text.replace("%", ends.name);
  }

  @Test
  void aSecondInstallationReplacesNothingOfTheFirst() throws IOException {
    write("one/%_a.prm", "EXTRACT %_a\nUSERID ggs\nEXTTRAIL aa\nINCLUDE %.inc\n");
    write("one/%.inc", "TABLE s.one;");
    write("two/%_a.prm", "REPLICAT %_a\nUSERID ggs\nMAP s.*, TARGET s.*;\n");
    write("two/%_b.prm", "EXTRACT %_b\nUSERID ggs\nEXTTRAIL bb\nINCLUDE %.inc\n");
    write("two/%.inc", "TABLE s.two;");
    write("two/%_c.prm", "REPLICAT %_c\nUSERID ggs\nMAP s.*, TARGET s.*;\n");
    ends.addConnections();
    assertThat(
            Ends.NODE
                .cli()
                .with("ORACLE_SID", named("%_src"))
                .run("import params " + home + "\\one")
                .succeeded())
        .contains(named("logs in to connection %_src"));

    assertThat(Ends.NODE.runFailing("import params " + home + "/two"))
        .contains(
            named("%_c.prm stored"), named("stored %_a.prm differs"), named("it reads %.inc"));
    assertThat(Ends.NODE.runFailing("import params " + home + named("/two/%_b.prm")))
        .contains(named("it reads %.inc"));
    write("two/%_d.prm", "SOURCEISTABLE\nSOURCEDB %_src\nEXTFILE dd\nINCLUDE %.inc\n");
    assertThat(Ends.NODE.cli().run("extract", "paramfile", home + named("/two/%_d.prm")).failed())
        .contains(named("it reads %.inc"));
    assertThat(run("view params %_a\nview params %.inc")).contains("EXTRACT", "s.one");

    write("one/%.inc", "TABLE s.edited;");
    assertThat(run("import params " + home + "/one")).contains("replaces version 1");
    run("add replicat %_c, specialrun");
    assertThat(run("start %_c")).contains("needs no START");
    assertThat(run("import params " + home + "/two, replace\nview params %.inc")).contains("s.two");
  }
}

package io.strait.node.endtoend;

import static io.strait.node.endtoend.FarSite.FAR;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.Reply;
import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestCluster;
import io.strait.persistence.change.Entry;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.format.FormatException;
import io.strait.persistence.format.TrailEventFormat;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Trails and loads that cross to another cluster, which has another secret. */
class TwoClustersIT {
  private static final String PLAIN = "4111-1111-1111-1111";

  @RegisterExtension
  @Order(1)
  final Ends ends = new Ends();

  @RegisterExtension
  @Order(2)
  final FarSite far = new FarSite(ends);

  @TempDir Path folder;

  @Test
  void filesStandInForAPumpAndWhatIsEncryptedStaysSo() throws IOException, SQLException {
    ends.both("create table cards (number text, pin text)");
    Ends.NODE.importParams(
        ends.extract,
        ends.named(
            """
        EXTRACT @_ext
        USERIDALIAS @_src
        EXTTRAIL @_plain
        TABLE public.cards;
        ENCRYPTTRAIL AES256
        EXTTRAIL @
        TABLE public.cards;"""));
    Ends.NODE.importParams(
        ends.named("@_pump"),
        ends.named(
            "EXTRACT @_pump\n"
                + far.rmthost()
                + "RMTTRAIL @_far\nTABLE public.cards, COLSEXCEPT (pin);"));
    FAR.importParams(
        ends.replicat,
        ends.named("REPLICAT @_rep\nUSERIDALIAS @_tgt\nMAP public.*, TARGET public.*;"));
    ends.run(
        "add extract @_ext, tranlog, begin now\nadd extract @_pump, exttrailsource @\nstart @_*");
    far.run("add replicat @_rep, exttrail @_far\nstart @_rep");
    insertCard();
    ends.run("wait @_pump");

    ends.run("stop @_pump");
    insertCard();
    String first = export("first", "");
    long next = Long.parseLong(first.replaceAll("(?s).* to (\\d+) to .*", "$1")) + 1;
    insertCard();
    export("second", ", extseqno " + next);
    export("both", "");
    assertThat(new String(Files.readAllBytes(folder.resolve("both")), US_ASCII))
        .doesNotContain(PLAIN);

    assertThat(FAR.runFailing("import trail file " + folder.resolve("first"))).contains("PASSWORD");
    assertThat(FAR.runFailing(importing("second"))).contains("needs event");
    byte[] bytes = Files.readAllBytes(folder.resolve("first"));
    bytes[bytes.length - 20] ^= 1;
    Files.write(folder.resolve("damaged"), bytes);
    assertThat(FAR.runFailing(importing("damaged"))).contains("damaged;");
    far.run(importing("first"));
    assertThat(far.run(importing("first"))).contains("has taken 0 ");
    far.run(importing("both") + "\nwait @_rep, arrived");
    assertThat(ends.target.rows("table cards")).isEqualTo(Collections.nCopies(3, PLAIN + "|NULL"));

    ends.run("start @_pump");
    insertCard();
    ends.run("wait @_pump");
    far.run("wait @_rep");
    assertThat(ends.target.rows("table cards")).hasSize(4);

    assertThat(readable(Ends.NODE, "@_plain")).contains(PLAIN);
    assertThat(readable(Ends.NODE, "@")).isNotEmpty().doesNotContain(PLAIN);
    assertThat(readable(FAR, "@_far")).isNotEmpty().doesNotContain(PLAIN);
    TestCli viewer =
        FAR.cli()
            .with(
                "STRAIT_TOKEN",
                FAR.cli().reply(Reply.NewToken.class, "add token eye, role viewer").token());
    assertThat(viewer.run(ends.named("view trail @_far")).failed()).contains("operator");
    assertThat(viewer.run(ends.named("view trail @_far, nodata")).succeeded())
        .contains("INSERT public.cards")
        .doesNotContain(PLAIN);
    assertThat(far.run("view trail @_far, table public.cards, count 1"))
        .containsOnlyOnce(PLAIN)
        .contains("There is more");
  }

  @Test
  void rowsThatASenderDoesNotLoadStopAReplicatOfFiles() throws IOException {
    Path props =
        Files.writeString(
            folder.resolve(ends.name + ".props"),
            """
        gg.handlerlist=out
        gg.handler.out.type=filewriter
        gg.handler.out.format=json
        gg.handler.out.pathMappingTemplate=%s
        """
                .formatted(folder.resolve("out")));
    far.run("import params '" + props + "'");
    String replicat =
        "REPLICAT @_rep\nTARGETDB LIBFILE libggjava.so SET property=dirprm/@.props\n%s\nMAP public.*, TARGET public.*;";
    FAR.importParams(ends.replicat, ends.named(replicat.formatted("")));
    Ends.NODE.importParams(
        ends.extract,
        ends.named(
            "EXTRACT @_ext\nUSERIDALIAS @_src\n"
                + far.rmthost()
                + "RMTTRAIL @_far\nNOREMOTEREQUESTS\nTABLE public.*;"));
    ends.run("add extract @_ext, tranlog, begin now\nstart @_ext");
    far.run("add replicat @_rep, exttrail @_far\nstart @_rep");

    ends.source.execute("create table made as select 1 as id");
    ends.run("wait @_ext");

    String abend = FAR.runFailing("wait " + ends.replicat);
    assertThat(abend).contains("SCHEMA_CHANGED", "public.made", "SOURCEISTABLE");
    FAR.importParams(
        ends.replicat,
        ends.named(
            replicat.formatted(abend.replaceAll("(?s).*(DDLERROR .*) in its parameters.*", "$1"))));
    far.run("start @_rep\nwait @_rep");
    ends.source.execute("create table next as select 1 as id");
    ends.run("wait @_ext");
    assertThat(FAR.runFailing("wait " + ends.replicat)).contains("public.next");
    assertThat(far.refusal("reload @_rep, table public.next"))
        .contains("out of reach", "NOREMOTEREQUESTS");
  }

  @Test
  void aDirectLoadWaitsForItsReplicatAndBeginsAgainAfterEachBreak() throws SQLException {
    ends.both("create table a (noise text); create table b (noise text)");
    ends.source.execute(
        """
        create table noise as select string_agg(md5(n::text), '') from generate_series(1, 3000) n;
        alter table a alter noise set storage external;
        alter table b alter noise set storage external;
        insert into a select string_agg from noise, generate_series(1, 250);
        insert into b select string_agg from noise, generate_series(1, 1000)""");
    Ends.NODE.importParams(
        ends.extract,
        ends.named(
            "EXTRACT @_ext\nUSERIDALIAS @_src\n"
                + far.rmthost()
                + "RMTTASK REPLICAT, GROUP @_rep\nTABLE public.?;"));
    FAR.importParams(
        ends.replicat,
        ends.named("REPLICAT @_rep\nUSERIDALIAS @_tgt\nMAP public.*, TARGET public.*;"));
    far.run("add replicat @_rep, specialrun");
    try (Connection holder = ends.target.connect()) {
      Sql.execute(holder, "begin; lock table b in share mode");
      ends.run("add extract @_ext, sourceistable\nstart @_ext");
      TestCluster.await("a backlog").until(() -> trail().bytes() > 64 << 20);
      assertThat(trail().firstEvent()).isGreaterThan(2);
      ends.target.execute("select pg_terminate_backend(pid) from pg_locks where not granted");
      TestCluster.await("the load to begin again")
          .until(() -> ends.report(ends.extract).contains("LOAD_BROKEN_OFF"));
      assertThat(Ends.NODE.process(ends.extract).load().tablesDone()).isLessThan(2);
      FAR.node(0).kill();
    }
    FAR.startAll();
    ends.run("wait @_ext, timeout 100");
    String sums =
        "select count(*), sum(length(noise)) from a union all select count(*), sum(length(noise)) from b";
    assertThat(ends.target.rows(sums)).isEqualTo(ends.source.rows(sums));
    assertThat(trail().bytes()).isLessThan(80 << 20);
  }

  private Reply.TrailInfo trail() {
    return FAR.cli()
        .reply(Reply.Trails.class, "info trail rmttask/" + ends.replicat)
        .trails()
        .get(0);
  }

  private void insertCard() {
    ends.source.execute("insert into cards values ('" + PLAIN + "', '1234')");
    ends.run("wait @_ext");
  }

  private String export(String file, String options) {
    return ends.run(
        "export trail @_far, file " + folder.resolve(file) + options + ", password by-hand");
  }

  private String importing(String file) {
    return "import trail file " + folder.resolve(file) + ", password by-hand";
  }

  /** All that the journal shows of a trail with no key: its bytes, and what they decompress to. */
  private String readable(TestCluster cluster, String trail) throws SQLException {
    StringBuilder shown = new StringBuilder();
    try (Connection journal =
        DriverManager.getConnection(
            "jdbc:sqlite:" + cluster.node(0).home().resolve("journal.db"))) {
      for (byte[] stored :
          Sql.list(
              journal,
              "select event_payload from event_journal where persistence_id = ?",
              row -> row.getBytes(1),
              "trail|" + ends.named(trail))) {
        shown.append(new String(stored, US_ASCII));
        try {
          for (Entry entry :
              new EntryReader()
                  .read(TrailEventFormat.decode(TrailEventFormat.VERSION, stored).batch())) {
            if (entry instanceof Entry.RowChange change) {
              shown.append(new String(change.result().data(), US_ASCII));
            }
          }
        } catch (FormatException encrypted) {
          assertThat(encrypted).hasMessageContaining("is encrypted");
        }
      }
    }
    return shown.toString();
  }
}

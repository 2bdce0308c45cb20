package io.strait.node.operations;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.strait.config.api.Reply;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** STATS after the node has been killed with counts that it had not stored. */
class CountsIT {
  private static final int KILLS = Integer.getInteger("strait.test.kills", 1);

  @Test
  void everyChangeIsCountedOnce() throws Exception {
    try (TestCluster cluster = TestCluster.single();
        TestDatabase source = TestPostgres.shared().newDatabase();
        TestDatabase target = TestPostgres.shared().newDatabase();
        Connection application = source.connect()) {
      source.execute(
          "create table a (id serial primary key); create table b (id serial primary key); create table unmapped (id serial)");
      target.execute(
          "create table renamed (id int primary key); create table b (id int primary key); create table odd (id int primary key)");
      cluster.script(
          "add connection src, url '"
              + source.url()
              + "'\nadd connection tgt, url '"
              + target.url()
              + "'");
      cluster.importParams("cap", "EXTRACT cap\nUSERIDALIAS src\nEXTTRAIL aa\nTABLE public.*;");
      cluster.importParams("pump", "EXTRACT pump\nEXTTRAIL bb\nTABLE public.b;");
      cluster.importParams(
          "plain",
          "REPLICAT plain\nUSERIDALIAS tgt\nMAP public.a, TARGET public.renamed;\nMAP public.b, TARGET public.b;");
      cluster.importParams(
          "picky",
          "REPLICAT picky\nUSERIDALIAS tgt\nMAP public.b, TARGET public.odd, FILTER (id \\ 2 = 1);");
      cluster.script(
          """
          add extract cap, tranlog
          add exttrail aa, extract cap
          add extract pump, exttrailsource aa
          add exttrail bb, extract pump
          add replicat plain, exttrail aa
          add replicat picky, exttrail bb
          start *""");

      long rounds = 0;
      for (int kill = 0; kill < KILLS; kill++) {
        // Until a part of what has been applied is not yet stored.
        for (long goal = rounds + 100 + 700L * (kill % 3);
            Long.parseLong(target.rows("select count(*) from b").get(0)) < goal; ) {
          for (int i = 0; i < 20; i++, rounds++) {
            Sql.execute(application, "insert into a default values; insert into b default values");
            Sql.execute(application, "insert into unmapped default values");
          }
        }
        cluster.node(0).kill();
        cluster.startAll();
      }
      cluster.script("wait plain\nwait picky");

      assertThat(counts(cluster, "cap"))
          .containsOnly(
              entry("public.a", rounds),
              entry("public.b", rounds),
              entry("public.unmapped", rounds));
      assertThat(counts(cluster, "pump")).containsOnly(entry("public.b", rounds));
      assertThat(counts(cluster, "plain"))
          .containsOnly(entry("public.renamed", rounds), entry("public.b", rounds));
      assertThat(stats(cluster, "plain").transactions()).isEqualTo(rounds);
      assertThat(counts(cluster, "picky")).containsEntry("public.odd", rounds / 2);
      cluster.script("stop *\ndelete *");
    }
  }

  private static Reply.ProcessStats stats(TestCluster cluster, String process) {
    return cluster.cli().reply(Reply.Statistics.class, "stats " + process).stats().get(0);
  }

  private static Map<String, Long> counts(TestCluster cluster, String process) {
    return stats(cluster, process).tables().stream()
        .collect(toMap(Reply.TableStats::table, Reply.TableStats::inserts));
  }
}

package io.strait.node.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;

/** A source and a target with one keyless table, on which a double or a loss would show. */
record Shop(TestDatabase source, TestDatabase target) implements AutoCloseable {
  static final String TABLE = "create table sale (n int, note text)";

  static Shop on(TestPostgres sourceServer) {
    Shop shop = new Shop(sourceServer.newDatabase(), TestPostgres.shared().newDatabase());
    shop.source().execute(TABLE);
    return shop;
  }

  void sell(int rows) {
    source.execute(
        "insert into sale select n, md5(random()::text) from generate_series(1, " + rows + ") n");
  }

  /** One transaction each, which makes one trail event each when the extract keeps up. */
  void sellOneByOne(int rows, int noteLength) {
    source.execute(
        "do $$ begin for n in 1.."
            + rows
            + " loop insert into sale select n, string_agg(md5(random()::text), '')"
            + " from generate_series(1, "
            + noteLength / 32
            + "); commit; end loop; end $$");
  }

  void assertEqualAfterWaitingFor(TestCluster cluster, String replicat) {
    cluster.run("wait " + replicat + ", timeout 100");
    assertThat(target.digests()).isNotEmpty().isEqualTo(source.digests());
  }

  @Override
  public void close() {
    source.close();
    target.close();
  }
}

package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo;
import io.strait.node.testing.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The node has a heap of 512 MB, and so takes rows of up to about 50 MiB. */
class SizeIT {
  /** Repeats too seldom for the trail to compress it. */
  private static final String MEBIBYTE =
      "(select string_agg(sha512(int4send(n)), '') from generate_series(1, 16384) n)";

  @RegisterExtension final Ends ends = new Ends();

  /** The array makes the stream one of text, where a byte takes two. */
  @ParameterizedTest
  @CsvSource({"int, 48", "int[], 24"})
  void aRowJustBelowTheLimitIsLoadedInsertedAndUpdated(String otherType, int mebibytes) {
    String value =
        "(select string_agg(part, '') from "
            + MEBIBYTE
            + " one (part), generate_series(1, "
            + mebibytes
            + "))";
    ends.both(
        "create table t (id int primary key, v bytea, other "
            + otherType
            + "); alter table t alter v set storage external");

    ends.source.execute("insert into t values (1, " + value + ")");
    ends.replicate();
    ends.source.execute(
        "insert into t select 2, v from t; update t set v = v || 'x'::bytea where id = 1");
    ends.catchUp();

    String sums = "select id, md5(v) from t order by id";
    assertThat(ends.target.rows(sums)).hasSize(2).isEqualTo(ends.source.rows(sums));
  }

  @Test
  void aRowAboveTheLimitStopsOnlyItsOwnProcess() {
    ends.source.execute(
        "create table t (id int primary key, v text compression lz4); insert into t values (1, repeat('x', 60 << 20))");
    assertThat(ends.replicate("*.*").failed()).contains("ROW_TOO_LARGE", "public.t", "-Xmx");
    ends.source.execute("update t set v = 'small'");
    ends.assertResumes();

    ends.source.execute("insert into t values (2, 'before')");
    ends.source.execute("insert into t values (3, repeat('x', 60 << 20))");
    assertThat(ends.abendOf(ends.extract)).contains("ROW_TOO_LARGE", "public.t", "position");
    TestCluster.await("all before it is applied")
        .until(() -> ends.target.rows("select id from t order by id").equals(List.of("1", "2")));
    assertThat(Ends.NODE.process(ends.replicat).status()).isEqualTo(ProcessInfo.Status.RUNNING);
  }

  @Test
  void aRowLargerThanTheHeapIsNamedToo() {
    ends.source.execute("create table t (v text compression lz4)");
    ends.replicate();
    ends.source.execute("insert into t values (repeat(repeat('x', 1 << 20), 520))");

    assertThat(ends.abendOf(ends.extract)).contains("ROW_TOO_LARGE", "public.t");
    assertThat(Ends.NODE.process(ends.replicat).status()).isEqualTo(ProcessInfo.Status.RUNNING);
  }

  @Test
  void aTransactionLargerThanTheHeapPasses() {
    ends.both("create table t (id int primary key, v text compression lz4)");
    ends.replicate();
    ends.source.execute(
        "insert into t select n, repeat(md5(n::text), 2000) from generate_series(1, 9000) n");
    ends.catchUp();

    assertThat(
            ends.target.rows(
                "select count(*), sum(octet_length(v)) from t where starts_with(v, md5(id::text))"))
        .containsExactly("9000|576000000");
  }
}

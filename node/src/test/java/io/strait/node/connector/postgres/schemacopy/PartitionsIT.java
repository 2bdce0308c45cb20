package io.strait.node.connector.postgres.schemacopy;

import static io.strait.node.connector.postgres.schemacopy.TwoEnds.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionsIT {
  private static final String PARENT =
      "CREATE TABLE p (id int PRIMARY KEY) PARTITION BY RANGE (id);";
  private static final String TREE =
      PARENT
          + """
          CREATE TABLE low PARTITION OF p FOR VALUES FROM (0) TO (10) PARTITION BY HASH (id);
          CREATE TABLE low_0 PARTITION OF low FOR VALUES WITH (modulus 1, remainder 0);
          CREATE INDEX own ON low_0 (id DESC);
          CREATE TABLE rest PARTITION OF p DEFAULT;
          INSERT INTO p VALUES (1), (50);
          """;

  @RegisterExtension final TwoEnds ends = new TwoEnds();

  @Test
  void everyLevelIsCopiedAndParentsAdoptTheirPartitionsIndexes() throws Exception {
    ends.source.execute(
        """
        CREATE TABLE z (id serial, at timestamptz NOT NULL, kind text CHECK (kind <> ''), n int,
          twice int GENERATED ALWAYS AS (n * 2) STORED, PRIMARY KEY (id, at, kind))
          PARTITION BY RANGE (at);
        CREATE TABLE m PARTITION OF z FOR VALUES FROM (MINVALUE) TO ('2020-01-01 00:00+05')
          PARTITION BY LIST (kind);
        CREATE TABLE a PARTITION OF m (n DEFAULT 3, CHECK (n > 0)) FOR VALUES IN ('a', 'it''s');
        CREATE TABLE b (n int, twice int GENERATED ALWAYS AS (n * 2) STORED, kind text NOT NULL
          CONSTRAINT z_kind_check CHECK (kind <> ''), at timestamptz NOT NULL, id int NOT NULL);
        ALTER TABLE z ATTACH PARTITION b DEFAULT;
        CREATE INDEX ON z (lower(kind)) WHERE n > 0; CREATE INDEX ON m (n);
        ALTER INDEX a_pkey RENAME TO named_by_hand;
        INSERT INTO z (at, kind, n) VALUES ('2019-01-01', 'a', 50), ('2021-01-01', 'b', 60);
        ALTER TABLE z ADD CONSTRAINT small CHECK (n < 10) NOT VALID;
        """);
    SchemaCopy.Result result = ends.replicate();
    assertThat(result.notes()).isEmpty();
    assertThat(result.created()).containsSubsequence(table("z"), table("m"), table("a"));
    ends.assertSameSchemaAndRows();
  }

  @Test
  void missingPartitionsJoinAnExistingParent() throws Exception {
    ends.source.execute(TREE);
    ends.target.execute(PARENT);
    assertThat(ends.replicate().created())
        .containsExactlyInAnyOrder(table("low"), table("low_0"), table("rest"));
    ends.assertSameSchemaAndRows();

    ends.source.execute("CREATE TABLE next PARTITION OF p FOR VALUES FROM (10) TO (20)");
    assertThat(ends.replicate(ends.everyTable(), false).created()).containsExactly(table("next"));
    ends.assertSameSchemaAndRows();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE p (id int)",
        "CREATE TABLE p (id int) PARTITION BY HASH (id)",
        PARENT + "CREATE TABLE theirs PARTITION OF p FOR VALUES FROM (5) TO (100)",
        PARENT + "CREATE TABLE theirs PARTITION OF p DEFAULT"
      })
  void aParentWithALayoutOfItsOwnGetsNoPartition(String target) throws Exception {
    ends.source.execute(TREE);
    ends.target.execute(target);
    List<String> before = TwoEnds.dump(ends.target);

    SchemaCopy.Result result = ends.replicate();
    assertThat(result.created()).isEmpty();
    assertThat(result.notes()).isNotEmpty().allMatch(note -> note.contains("written through"));
    assertThat(TwoEnds.dump(ends.target)).isEqualTo(before);
  }

  @Test
  void onlyThePartitionThatHasAnotherNameIsLeftOut() throws Exception {
    ends.source.execute(TREE);
    ends.target.execute(PARENT + "CREATE TABLE theirs PARTITION OF p FOR VALUES FROM (0) TO (10)");
    assertThat(ends.replicate().created()).containsExactly(table("rest"));
  }

  @Test
  void anExistingTableIsNotMadeAPartition() throws Exception {
    ends.source.execute(TREE);
    ends.target.execute("CREATE TABLE rest (id int)");
    assertThat(ends.replicate().notes()).singleElement().asString().contains("public.rest");
    assertThat(ends.target.rows("SELECT relispartition FROM pg_class WHERE relname = 'rest'"))
        .containsExactly("f");
  }

  @Test
  void aTreeMappedToOneNameBecomesOnePlainTable() throws Exception {
    ends.source.execute(TREE);
    Map<TableName, TableName> tables = ends.everyTable();
    tables.replaceAll((source, target) -> table("flat"));
    assertThat(ends.create(ends.target.url(), tables, true).created())
        .containsExactly(table("flat"));
    assertThat(ends.target.rows("INSERT INTO flat VALUES (-7) RETURNING id")).containsExactly("-7");
  }
}

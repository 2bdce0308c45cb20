package io.strait.node.connector.oracle.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.oracle.apply.OracleGrammar;
import io.strait.persistence.change.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DdlTextTest {
  private static final TableName TABLE = new TableName("S", "T");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter table t add partition p values less than (9) update indexes",
        "ALTER TABLE t MERGE PARTITIONS a, b INTO PARTITION c",
        "alter table t modify partition p read only",
        "alter table t modify partition by hash (id) partitions 4 online",
        "alter table t modify partition p add values ('add (x number)')",
        "alter table t move online update indexes",
        "alter table t ilm add policy row store compress advanced row after 3 days of no modification",
        "alter table t upgrade",
        "alter table t modify lob (body) (shrink space)",
        "alter table t add constraint c check (\"MODIFY\" > 0) -- add (x number)",
        "alter table t add constraint c check (a <> q'[it's drop column]')",
        "alter table t add supplemental log data (primary key) columns",
        "alter table t rename partition a to b",
        "create index i on t (a) online",
        "create materialized view log on t with primary key, rowid"
      })
  void routineStatementsAreKeptFromTheParser(String sql) {
    assertThat(new DdlText(sql).forParser(TABLE)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter table t add(x number)",
        "/* why */ Alter\r\n\tTable t Add x number",
        "alter table t add overflow number",
        "alter table t add \"PARTITION\" sometype",
        "alter table t modify lob clob",
        "alter table t add constraint c check (a > 0) add (x number)",
        "alter table t add constraint k primary key (id)",
        "alter table t drop(x)",
        "alter table t set unused column x",
        "alter table t rename to u",
        "alter table t add (json clob check (json is json))",
        "alter table t drop column json",
        "alter table t add (x varchar2(30) default 'number(*,2) if exists')",
        "drop table t purge"
      })
  void whatMayChangeColumnsReachesItUnchanged(String sql) {
    assertThat(new DdlText(sql).forParser(TABLE)).contains(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter table t drop unused columns checkpoint 9",
        "alter table t drop partition p update indexes",
        "truncate table t cascade",
        "drop table if exists t"
      })
  void whatStandsInForAStatementCanBeParsed(String sql) {
    assertThat(new DdlText(sql).forParser(TABLE).filter(OracleGrammar::accepts)).isPresent();
  }

  @Test
  void otherTablesThatLoseOrGainRowsAreFound() throws SQLException {
    assertThat(others("alter table t exchange partition p with table /* x */ stage"))
        .containsExactly("STAGE", "PART");
    assertThat(others("alter table t exchange partition p with table other.\"STAGE\""))
        .containsExactly("PART");
    assertThat(others("alter table t drop partition p")).containsExactly("PART");
    assertThat(others("truncate table t cascade")).containsExactly("PART", "CHILD", "GRANDCHILD");
    assertThat(others("truncate table t")).isEmpty();
    assertThat(others("drop table t cascade constraints")).isEmpty();
  }

  private static List<String> others(String sql) throws SQLException {
    Script script = new Script(19);
    script.on(
        "ref_ptn",
        (query, given) -> {
          assertThat(OracleGrammar.accepts(query.replaceFirst("$0"))).isTrue();
          return Script.Result.of(
              Stream.of(
                  new Object[] {"S", "GRANDCHILD", "S", "CHILD", 0},
                  new Object[] {"S", "CHILD", "S", "T", 0},
                  new Object[] {"S", "PART", "S", "T", 1}));
        });
    List<TableName> captured =
        Stream.of("T", "STAGE", "PART", "CHILD", "GRANDCHILD")
            .map(name -> new TableName("S", name))
            .toList();
    return new DdlText(sql)
        .othersRewritten(TABLE, captured, script.connect()).stream().map(TableName::name).toList();
  }
}

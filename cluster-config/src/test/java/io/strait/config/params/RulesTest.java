package io.strait.config.params;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.expression.Expression;
import io.strait.config.names.NamePattern;
import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.ApplySettings;
import io.strait.config.rules.Conflicts;
import io.strait.config.rules.Conflicts.Method;
import io.strait.config.rules.Conflicts.Resolution;
import io.strait.config.rules.DdlRules;
import io.strait.config.rules.DdlRules.Change;
import io.strait.config.rules.DdlRules.Scope;
import io.strait.config.rules.ErrorRules;
import io.strait.config.rules.ErrorRules.Action;
import io.strait.config.rules.ErrorRules.Response;
import io.strait.config.rules.EventRule;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Origins;
import io.strait.config.rules.RowOperation;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What toggles and the options of TABLE and MAP become. */
class RulesTest {
  @Test
  void togglesBindBelowThemAndAnOptionBeatsThem() {
    List<MapRule> maps =
        replicat(
                """
        MAP s.a, TARGET t.a;
        HANDLECOLLISIONS
        IGNOREDELETES
        SOURCECATALOG pdb
        MAP s.b, TARGET t.b, INSERTALLRECORDS;
        MAP s.c, TARGET t.c, NOHANDLECOLLISIONS;
        NOHANDLECOLLISIONS
        GETDELETES
        MAP s.d, TARGET t.d;
        """)
            .maps();

    assertThat(maps)
        .extracting(MapRule::modes)
        .containsExactly(
            Set.of(),
            Set.of(ApplyMode.HANDLECOLLISIONS, ApplyMode.INSERTALLRECORDS),
            Set.of(),
            Set.of());
    assertThat(maps)
        .extracting(map -> map.shaping().operations().contains(RowOperation.DELETE))
        .containsExactly(true, false, false, true);
    assertThat(maps)
        .extracting(map -> map.source().toString())
        .containsExactly("s.a", "pdb.s.b", "pdb.s.c", "pdb.s.d");
  }

  @Test
  void errorRulesAccumulateUntilAReset() {
    List<MapRule> maps =
        replicat(
                """
        REPERROR (-0001, DISCARD)
        REPERROR DEFAULT, EXCEPTION
        MAP s.a, TARGET t.a, REPERROR (40p01, TRANSABORT, MAXRETRIES 3, DELAYCSECS 5),
          MAPEXCEPTION (TARGET t.bad, INSERTALLRECORDS, COLMAP (USEDEFAULTS));
        MAP s.b, TARGET t.b;
        REPERROR RESET
        MAP s.c, TARGET t.c;
        """)
            .maps();

    assertThat(maps.get(0).errors().byCode())
        .containsOnlyKeys("1", "40P01")
        .containsEntry("40P01", new Response(Action.TRANSABORT, 3, Duration.ofMillis(50)));
    assertThat(maps.get(0).exceptions().target()).hasToString("t.bad");
    assertThat(maps.get(0).modes()).isEmpty();
    assertThat(maps.get(1).errors().byCode()).containsOnlyKeys("1");
    assertThat(maps.get(1).errors().otherwise().action()).isEqualTo(Action.EXCEPTION);
    assertThat(maps.get(2).errors()).isEqualTo(ErrorRules.NONE);
  }

  @Test
  void noWordIsReservedInAClause() {
    Shaping shaping =
        replicat(
                """
        MAP s.a, TARGET t.a, KEYCOLS (target, "Map"), COLMAP (usedefaults = on,
          include = macro,
          comment = x
        ), FILTER (IGNORE INSERT, ignore > 1, RAISEERROR 9000);
        """)
            .maps()
            .get(0)
            .shaping();

    assertThat(shaping.keyColumns()).containsExactly(name("target"), NamePattern.exactly("Map"));
    assertThat(shaping.columns().useDefaults()).isFalse();
    assertThat(shaping.columns().items())
        .extracting(item -> item.name().text())
        .containsExactly("usedefaults", "include", "comment");
    assertThat(shaping.filters().get(0).on())
        .containsOnly(RowOperation.UPDATE, RowOperation.DELETE);
    assertThat(shaping.filters().get(0).raisedError()).isEqualTo(9000);
  }

  @Test
  void aLookupsParametersBecomeMarkers() {
    List<Shaping.Lookup> lookups =
        replicat(
                """
        MAP s.a, TARGET t.a,
          SQLEXEC (ID q, QUERY 'select '':x;'', n::text /* :y */ from u &
        where a = :B' 'or b = :a or c = :b', PARAMS (a = one, b = two), BEFOREFILTER),
          SQLEXEC (SPNAME lib.find, PARAMS (code = one));
        """)
            .maps()
            .get(0)
            .shaping()
            .lookups();

    assertThat(lookups)
        .extracting(Shaping.Lookup::call)
        .containsExactly(
            new Shaping.Query(
                "select ':x;', n::text /* :y */ from u \nwhere a = ? or b = ? or c = ?"),
            new Shaping.Routine("lib.find", List.of("code")));
    assertThat(lookups.get(0).parameters())
        .containsExactly(column("two"), column("one"), column("two"));
    assertThat(lookups).extracting(Shaping.Lookup::beforeFilter).containsExactly(true, false);
    assertThat(lookups).extracting(Shaping.Lookup::raisesErrors).containsExactly(true, true);
    assertThat(lookups.get(1).id()).isEqualTo(name("find"));
  }

  @Test
  void readsConflictsAndSettings() {
    ReplicatParams params =
        replicat(
            """
        DBOPTIONS INTEGRATEDPARAMS (parallelism 4), SETTAG 12A NOSUPPRESSTRIGGERS
        SQLEXEC "alter session set constraints=deferred"
        GROUPTRANSOPS 50
        DEFERAPPLYINTERVAL 2 MINS
        MAP s.a, TARGET t.a, COMPARECOLS (ON UPDATE KEYINCLUDING (ts), ON DELETE ALL),
          RESOLVECONFLICT (UPDATEROWEXISTS, (sum, USEDELTA, COLS (n)), (DEFAULT, USEMAX (ts)));
        """);
    Conflicts conflicts = params.maps().get(0).conflicts();

    assertThat(params.settings())
        .isEqualTo(new ApplySettings(50, true, "012a", Duration.ofMinutes(2), false, false));
    assertThat(conflicts.compared().get(RowOperation.UPDATE).columns()).containsExactly(name("ts"));
    assertThat(conflicts.resolutions().get(Conflicts.Type.UPDATEROWEXISTS))
        .containsExactly(
            new Resolution(Method.USEDELTA, null, List.of(name("n"))),
            new Resolution(Method.USEMAX, name("ts"), List.of()));
  }

  @Test
  void readsAnExtractsOptions() {
    var params =
        (ExtractParams)
            ParamsParser.parse(
                "e",
                """
        EXTRACT e
        tranlogoptions asmuser sys@+ASM, asmpassword p, excludetag 1
        IGNOREAPPLOPS
        EXTTRAIL aa
        SCHEMAEXCLUDE tmp*
        TABLE s.a, TARGET t.b, COLSEXCEPT (ssn), TOKENS (TK-a = x), SQLPREDICATE "where n = 'a'";
        TABLE s.b, GETBEFORECOLS (ON UPDATE ALL);
        NOCOMPRESSUPDATES
        TABLE s.c;
        """);
    List<TableRule> tables = params.outputs().get(0).tables();

    assertThat(params.origins()).isEqualTo(new Origins(Set.of("01"), true, false));
    assertThat(params.excluded()).singleElement().hasToString("tmp*.*");
    assertThat(tables).extracting(TableRule::wholeRows).containsExactly(false, true, true);
    assertThat(tables.get(0).target()).hasToString("t.b");
    assertThat(tables.get(0).exceptColumns()).containsExactly(name("ssn"));
    assertThat(tables.get(0).tokens()).isEqualTo(Map.of("tk-a", column("x")));
    assertThat(tables.get(0).predicate()).isEqualTo("n = 'a'");
  }

  @Test
  void anExclusionBeatsAnInclusionAndAnErrorsOwnRuleTheDefault() {
    DdlRules ddl =
        replicat(
                """
        DDL &
        INCLUDE MAPPED OBJTYPE 'TABLE' &
        INCLUDE objname "s.x*"
          EXCLUDE INSTRWORDS 'drop column'
        DDLERROR DEFAULT IGNORE RETRYOP MAXRETRIES 2 RETRYDELAY 3
        DDLERROR 42P07 DISCARD INCLUDE OPTYPE CREATE
        DDLOPTIONS ADDTRANDATA RETRYOP RETRYDELAY 5, APPLYDROPS
        MAP s.*, TARGET s.*;
        """)
            .ddl();
    var create = new Change(Scope.MAPPED, "CREATE", "TABLE", "s", "t", "create table s.t");
    var drop =
        new Change(Scope.MAPPED, "ALTER", "TABLE", "s", "t", "alter table s.t drop column c");

    assertThat(ddl.takes(create)).isTrue();
    assertThat(ddl.takes(drop)).isFalse();
    assertThat(ddl.takes(new Change(Scope.UNMAPPED, "CREATE", "TABLE", "s", "t", ""))).isFalse();
    assertThat(ddl.takes(new Change(Scope.UNMAPPED, "CREATE", "INDEX", "S", "X1", ""))).isTrue();
    assertThat(ddl.onError(create, Set.of("42P07")).orElseThrow().action())
        .isEqualTo(Action.DISCARD);
    assertThat(ddl.onError(drop, Set.of("42P07")))
        .contains(new Response(Action.IGNORE, 2, Duration.ofSeconds(3)));
    assertThat(ddl.appliesDrops()).isTrue();
  }

  private static ReplicatParams replicat(String statements) {
    return (ReplicatParams) ParamsParser.parse("r", "REPLICAT r\nUSERIDALIAS t\n" + statements);
  }

  private static NamePattern name(String text) {
    return new NamePattern(text, false);
  }

  private static Expression column(String name) {
    return new Expression.Column(null, name(name));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    CSN >= 0/46E7F90                                  | 74350480 | 0
    CSN > '42'                                        | 43       | 0
    42 <= CSN AND a = 1 AND CSN > 7                   | 42       | 1
    CSN > 0-1-42                                      | 42001    | 0
    CSN >= '0-1-40,1-2-2'                             | 42000    | 0
    CSN > '3E11FA47-71CA-11E1-9E33-C80AA9429562:1-5:7' | 6001     | 0
    CSN < 42                                          | 0        | 1
    CSN > 42 OR a = 1                                 | 0        | 1
    ON UPDATE, CSN > 42                               | 0        | 1
    """)
  void aLowerBoundOnTheCommitNumberIsAStartPosition(String filter, long from, int filtersLeft) {
    MapRule rule =
        replicat(
                "MAP s.a, TARGET t.a, FILTER ("
                    + filter.replace("CSN", "@GETENV ('TRANSACTION', 'CSN')")
                    + ");")
            .maps()
            .get(0);

    assertThat(rule.fromCsn()).isEqualTo(from);
    assertThat(rule.shaping().filters()).hasSize(filtersLeft);
  }

  @ParameterizedTest
  @CsvSource({
    "2031-03-14 02:30Z",
    "2031-3-14:3:30:00+01:00 -- note",
    "\"2031-03-14t02:30:00.000z\""
  })
  void endTakesATimeAsPeopleWriteIt(String time) {
    assertThat(replicat("END " + time + "\nMAP s.a, TARGET t.a;").options().endsAt().instant())
        .isEqualTo("2031-03-14T02:30:00Z");
  }

  @Test
  void readsWhatRealFilesSayOfEventsAndFiles() {
    ReplicatParams params =
        replicat(
            """
    DISCARDFILE D:\\gg\\r.dsc,  purge, MEGABYTES 2
    REPORTROLLOVER ON sunday AT 5:30
    REPORT AT noon
    REPERROR (PROCEDURE, DISCARD)
    DDLOPTIONS MAPSESSIONSCHEMA a TARGET b
    SQLEXEC "SET FOREIGN_KEY_CHECKS=0"
    SQLEXEC "select CURRENT_TIME();" EVERY 125 MINUTES
    MAP s.a, TARGET t.a, EVENTACTIONS (CP BEFORE, REPORT, LOG WARNING, CHECKPOINT AFTER);
    TABLE s.marker, EVENTACTIONS (IGNORE TRANS, FORCESTOP);
    """);

    assertThat(params.options().discardFile())
        .isEqualTo(new ProcessOptions.OutputFile("dirrpt/r.dsc", true, 2 << 20, List.of()));
    assertThat(params.options().reportFile().rollovers()).hasSize(1);
    assertThat(params.options().statements())
        .extracting(ProcessOptions.Statement::period)
        .containsExactly(Duration.ofMinutes(125));
    assertThat(params.maps())
        .singleElement()
        .extracting(MapRule::errors)
        .isEqualTo(ErrorRules.NONE);
    assertThat(params.events()).extracting(EventRule::onlyWatches).containsExactly(false, true);
  }

  @Test
  void anExplanationShowsExpressionsAsTheyAreWritten() {
    assertThat(
            Explanation.of(
                replicat("MAP s.a, TARGET t.a, FILTER (a + 1 > @GETENV ('LAG', 'SEC'));")))
        .contains("condition: (a + 1) > @GETENV ('LAG', 'SEC')")
        .doesNotContain("Chain", "PT0S");
  }
}

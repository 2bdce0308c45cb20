package io.strait.node.warehouse.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.names.TablePatterns;
import io.strait.config.params.MappingParams;
import io.strait.config.params.ParamsParser;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.store.RunStore.Counts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a run does on every engine. Each test has an empty schema, where names without one are
 * found.
 */
abstract class MappingContract {
  private static final String PEOPLE =
      "create table person (id int, name varchar(20), age int, city int)";

  @TempDir Path folder;
  private long runs;

  abstract Warehouse open(Owner owner);

  abstract String schema();

  /** Statements with semicolons between them, as one transaction. */
  abstract void execute(String sql);

  static Owner owner(long epoch) {
    return new Owner("test", "m", epoch);
  }

  MappingParams params(String file) {
    return (MappingParams)
        ParamsParser.parse(
            "m.prm",
            "MAPPING m\nUSERIDALIAS dw\n" + file.replace("TARGET ", "TARGET " + schema() + "."));
  }

  Mapper mapper(String file, long epoch) {
    return new Mapper(
        params(file),
        owner(epoch),
        () -> open(owner(epoch)),
        params(file).file() == null ? new Origin.Target() : new Origin.Folder(folder));
  }

  Counts run(String file) {
    return mapper(file, 1).once("run" + ++runs, Map.of());
  }

  List<String> rows(String query) {
    try (Warehouse db = open(Owner.admin("test"))) {
      return rows(db, query);
    }
  }

  static List<String> rows(Warehouse db, String query) {
    List<String> rows =
        db.list(
            query,
            row -> {
              var line = new StringJoiner("|");
              for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                line.add(row.getString(i));
              }
              return line.toString();
            });
    db.rollback();
    return rows.stream().sorted().toList();
  }

  /** The key and the reason of each, in lower case. */
  List<String> rejects(String target) {
    return rows("select id, lower(err_check) from e$_" + target);
  }

  @Test
  void incrementalMergesByKeyAndDeletesOnlyWhatItWrote() {
    execute(PEOPLE + "; create table dim (id int primary key, name varchar(20), born int)");
    execute(
        "insert into dim values (9, 'by hand', 0); insert into person values (1, 'ann', 30, 1), (2, 'bo', 40, 1), (3, 'cy', 50, 1)");
    String file =
        "TARGET dim, INSERTONLY (born)\nDELETES MISSING\nQUERY select id, name, age as born from person -- the end\n;";
    assertThat(mapper(file, 1).check()).containsIgnoringCase("INCREMENTAL by id");
    assertThat(run(file)).isEqualTo(new Counts(3, 0, 0, 0));
    execute(
        "update person set age = 0; update person set name = 'Ann' where id = 1; delete from person where id = 2");
    assertThat(run(file)).isEqualTo(new Counts(0, 1, 1, 0));
    assertThat(rows("select * from dim")).containsExactly("1|Ann|30", "3|cy|50", "9|by hand|0");
    assertThat(run(file)).isEqualTo(Counts.NONE);
  }

  private Counts runFor(String file, int city) {
    return mapper(file, 1).once("run" + ++runs, Map.of("city", String.valueOf(city)));
  }

  private String cityByCity() {
    execute(
        PEOPLE
            + """
            ; create table dim (id int primary key, age int);
            insert into person values (1, 'ann', 30, 1), (2, 'bo', 5, 1), (3, 'cy', 50, 2), (4, 'di', 6, 2)""");
    return "TARGET dim\nVARIABLE city DEFAULT 1\nCHECK adult (age > 21)\nQUERY select id, age from person where city = :city;";
  }

  @Test
  void aRunForOneValueKeepsTheRowsAndRejectsOfOthersUntilTheFileSaysDeletesMissing() {
    String file = cityByCity();
    assertThat(mapper(file, 1).check()).contains("deletes no row");
    runFor(file, 1);
    assertThat(runFor(file, 2)).isEqualTo(new Counts(1, 0, 0, 1));
    assertThat(runFor("MAXREJECTS 1\n" + file, 2)).isEqualTo(new Counts(0, 0, 0, 1));
    assertThat(rows("select id from dim")).containsExactly("1", "3");
    assertThat(rejects("dim")).containsExactly("2|adult", "4|adult");

    execute("update person set age = 22 where id = 2");
    runFor(file, 1);
    assertThat(rejects("dim")).containsExactly("4|adult");
    assertThat(runFor("deletes missing\n" + file, 1)).isEqualTo(new Counts(0, 0, 1, 0));
    assertThat(rows("select id from dim")).containsExactly("1", "2");
    assertThat(rejects("dim")).isEmpty();
  }

  @Test
  void aRunWithOtherVariablesNeitherDeletesWhatFollowKeepsNorLosesItsRowsToIt() {
    String file = "FOLLOW rep\n" + cityByCity();
    run(file);
    assertThat(runFor(file, 2)).isEqualTo(new Counts(1, 0, 0, 1));
    execute("delete from person");
    assertThat(run(file)).isEqualTo(new Counts(0, 0, 1, 0));
    assertThat(rows("select id from dim")).containsExactly("3");
  }

  @Test
  void deletesWhereDeletesByKeyAndWaitsForRowsThatAreReferredTo() {
    execute(
        """
        create table batch (id int, name varchar(20), flag char(1));
        create table dim (id int, name varchar(20) not null, constraint one_id unique (id));
        create table fact (who int, constraint about foreign key (who) references dim (id));
        insert into dim values (1, 'by hand'), (2, 'held'), (3, 'both'), (4, 'other'); insert into fact values (2);
        insert into batch values (1, null, 'D'), (1, null, 'D'), (2, null, 'D'), (3, 'x', 'D'), (3, 'y', 'I'),
          (5, 'new', null), (6, null, 'I'), (7, 'unknown', 'D'), (null, 'z', 'D')""");
    String file = "TARGET dim\nDELETES WHERE (flag = 'D')\nQUERY select id, name, flag from batch;";
    assertThat(mapper(file, 1).check()).contains("DELETES WHERE");
    assertThat(run(file)).isEqualTo(new Counts(1, 0, 1, 5));
    assertThat(rows("select * from dim")).containsExactly("2|held", "3|both", "4|other", "5|new");
    assertThat(rejects("dim"))
        .containsExactly("2|about", "3|one_id", "3|one_id", "6|not null name", "null|not null id");

    execute("delete from batch; delete from fact; insert into batch values (6, null, 'D')");
    assertThat(run(file)).isEqualTo(new Counts(0, 0, 1, 0));
    assertThat(rows("select id from dim")).containsExactly("3", "4", "5");
    assertThat(rejects("dim")).containsExactly("3|one_id", "3|one_id", "null|not null id");
    execute("insert into dim values (2, 'back')");
    assertThat(run(file)).isEqualTo(Counts.NONE);
  }

  @Test
  void aRejectedRowLeavesTheTargetAsItWasUntilItIsFixed() {
    execute(
        PEOPLE
            + """
            ; create table city (id int primary key);
            create table dim (id int, name varchar(20) not null, age int, city int, constraint one_id unique (id),
              constraint one_name unique (name), constraint known_city foreign key (city) references city (id),
              constraint mortal check (age < 150));
            insert into city values (1); insert into person values (1, 'ann', 30, 1), (2, 'bo', null, null)""");
    String file =
        "TARGET dim\nDELETES MISSING\nCHECK adult (age > 21)\nQUERY select id, name, age, city from person;";
    run(file);
    execute(
        """
        update person set age = 5 where id = 1;
        insert into person values (3, null, 30, 1), (4, 'di', 30, 2), (5, 'ed', 30, 1), (5, 'fa', 30, 1),
          (6, 'bo', 30, 1), (7, 'gil', 200, 1), (8, 'ann', 30, 1), (null, 'hal', 30, 1)""");
    assertThat(run(file)).isEqualTo(new Counts(0, 0, 0, 9));
    assertThat(rejects("dim"))
        .containsExactly(
            "1|adult",
            "3|not null name",
            "4|known_city",
            "5|one_id",
            "5|one_id",
            "6|one_name",
            "7|mortal",
            "8|one_name",
            "null|not null id");
    assertThat(rows("select * from dim")).containsExactly("1|ann|30|1", "2|bo|null|null");

    execute(
        """
        delete from person where id is null or id not in (1, 2, 4); insert into city values (2);
        update person set age = 31, name = 'bo' where id = 1; update person set name = 'ann' where id = 2""");
    assertThatThrownBy(() -> run("MAXREJECTS 0\nCHECK young (age < 31)\n" + file))
        .hasMessageContaining("MAXREJECTS is 0");
    assertThat(rejects("dim")).contains("1|young");
    assertThat(rows("select id from dim")).containsExactly("1", "2");
    assertThat(run(file)).isEqualTo(new Counts(1, 2, 0, 0));
    assertThat(rows("select * from dim"))
        .containsExactly("1|bo|31|1", "2|ann|null|null", "4|di|30|2");
    assertThat(rejects("dim")).isEmpty();
  }

  @Test
  void aTreeGoesInWholeAndARowThatIsReferredToStays() {
    execute(
        PEOPLE
            + """
            ; create table dim (id int primary key, boss int, constraint led foreign key (boss) references dim (id));
            create table fact (who int, constraint about foreign key (who) references dim (id));
            insert into person (id, city) values (3, null), (2, 3), (1, 2), (4, 9), (5, 4), (6, null)""");
    String file = "TARGET dim\nDELETES MISSING\nQUERY select id, city as boss from person;";
    assertThat(run(file)).isEqualTo(new Counts(4, 0, 0, 2));
    execute("insert into fact values (6); delete from person where id in (1, 4, 5, 6)");
    assertThat(run(file)).isEqualTo(new Counts(0, 0, 1, 1));
    assertThat(rejects("dim")).containsExactly("6|about");
    execute("delete from fact");
    assertThat(run(file)).isEqualTo(new Counts(0, 0, 1, 0));
  }

  @Test
  void anAppendLandsOnceAndReplaceLeavesOnlyTheQuerysRows() {
    execute(
        PEOPLE
            + "; create table sales (id int, name varchar(20), constraint one_id unique (id)); insert into person (id) values (1), (2)");
    String query =
        "TARGET sales\nVARIABLE who DEFAULT 'nobody'\nQUERY select id, :Who as name from person;";
    String awkward = "o'b\\' ? :who {x}";
    for (int epoch = 1; epoch <= 2; epoch++) {
      assertThat(mapper("STRATEGY APPEND\n" + query, epoch).once("same", Map.of("who", awkward)))
          .isEqualTo(new Counts(2, 0, 0, 0));
    }
    assertThatThrownBy(() -> run("STRATEGY APPEND\n" + query))
        .hasMessageContaining("has taken over");
    execute("update person set id = 3 where id = 1");
    assertThat(mapper("STRATEGY APPEND\n" + query, 2).once("next", Map.of()))
        .isEqualTo(new Counts(1, 0, 0, 1));
    assertThat(rows("select * from sales"))
        .containsExactly("1|" + awkward, "2|" + awkward, "3|nobody");
    assertThat(mapper("STRATEGY REPLACE\n" + query, 2).once("last", Map.of()))
        .isEqualTo(new Counts(2, 0, 3, 0));
    assertThat(rejects("sales")).isEmpty();
  }

  String microseconds() {
    return "timestamp(6)";
  }

  @Test
  void historyKeepsEveryVersionWithNoGapOrOverlap() {
    execute(
        PEOPLE
            + "; create table dim (id int, name varchar(20), age int, valid_from %s not null, valid_to %1$s null, is_current varchar(1), primary key (id, valid_from))"
                .formatted(microseconds()));
    execute("insert into person values (1, 'ann', 30, 1), (2, 'bo', 40, 1), (3, 'cy', 50, 1)");
    String file =
        "TARGET dim\nSTRATEGY HISTORY, OVERWRITE (age)\nDELETES MISSING\nCHECK adult (age > 21)\nQUERY select id, name, age from person;";
    assertThat(mapper(file, 1).check()).containsIgnoringCase("HISTORY by id.");
    assertThat(run(file)).isEqualTo(new Counts(3, 0, 0, 0));
    assertThat(run(file)).isEqualTo(Counts.NONE);

    execute(
        "update person set name = 'Ann' where id = 1; update person set age = 41 where id = 2; delete from person where id = 3");
    assertThat(run(file)).isEqualTo(new Counts(1, 2, 1, 0));
    execute(
        "update person set name = 'kid', age = 5 where id = 1; insert into person values (3, 'cy', 50, 1)");
    assertThat(run(file)).isEqualTo(new Counts(1, 0, 0, 1));

    assertThat(rows("select id, name, age, is_current from dim where valid_to is null"))
        .containsExactly("1|Ann|30|Y", "2|bo|41|Y", "3|cy|50|Y");
    assertThat(
            rows(
                "select a.name, a.is_current, case when a.valid_to = b.valid_from then 'next' when a.valid_to < b.valid_from then 'gap' end as link from dim a join dim b on b.id = a.id and b.valid_from > a.valid_from"))
        .containsExactly("ann|N|next", "cy|N|gap");
  }

  @Test
  void historyByDaysKeepsADaysLastStateAndClosesAnEarlierDays() {
    execute(
        """
    create table batch (id int, name varchar(20), flag char(1));
    create table dim (id int, name varchar(20), since date, until_day date not null, live int, primary key (id, since));
    insert into dim values (1, 'old', date '2001-01-01', date '2400-01-01', 1), (9, 'later', date '2300-01-01', date '9999-12-31', 1);
    insert into dim values (5, 'same', date '2001-01-01', date '2099-12-31', 1);
    insert into batch values (1, 'new', 'I'), (2, 'two', 'I'), (5, 'same', 'I'), (9, 'early', 'I')""");
    String file =
        "TARGET dim\nSTRATEGY HISTORY, VALIDFROM since, VALIDTO until_day, CURRENT live\nDELETES WHERE (flag = 'D')\nQUERY select * from batch;";
    assertThat(run(file)).isEqualTo(new Counts(2, 1, 0, 1));
    execute("delete from batch; insert into batch values (1, 'newer', 'I'), (2, null, 'D')");
    assertThat(run(file).deleted()).isEqualTo(1);
    execute("update batch set flag = 'I', name = 'back' where id = 2");
    run(file);

    assertThat(rows("select id, name from dim where live = 1"))
        .containsExactly("1|newer", "2|back", "5|same", "9|later");
    // Should midnight pass meanwhile, there are more versions.
    assertThat(rows("select name from dim where live = 0")).contains("old");
    assertThat(rejects("dim")).containsExactly("9|later version");
  }

  @Test
  void allRowsTakesOverTheRowsThatOthersWrote() {
    execute(
        PEOPLE
            + "; create table dim (id int primary key); insert into dim values (1), (2); insert into person (id) values (1)");
    String file = "TARGET dim\nFOLLOW rep\nQUERY select id from person;";
    assertThat(run(file)).isEqualTo(Counts.NONE);
    assertThat(mapper(file.replace("FOLLOW rep", "DELETES MISSING"), 1).check())
        .contains("write DELETES MISSING, ALLROWS");
    assertThat(run("DELETES MISSING, ALLROWS\n" + file)).isEqualTo(new Counts(0, 0, 1, 0));
    assertThat(rows("select id from dim")).containsExactly("1");
  }

  @Test
  void theCheckOfAFileNamesWhatDoesNotMatch() {
    execute(
        PEOPLE
            + "; create table dim (id int primary key, name varchar(20) not null); create table heap (id int)");
    Map.of(
            "TARGET dim\nQUERY select id, name as nmae from person;",
            "(?is).*nmae is not in .*lacks name.*",
            "TARGET dim\nQUERY select id, surname as name from person;",
            "(?is).*surname.*QUERY.*",
            "TARGET dim\nCHECK adult (age > 21)\nQUERY select id, name from person;",
            "(?is).*age.*CHECK adult.*",
            "TARGET dim, KEYCOLS (age)\nQUERY select id, name from person;",
            "KEYCOLS names age.*",
            "TARGET heap\nQUERY select id from person;",
            ".*no whole primary or unique key.*",
            "TARGET dim\nSTRATEGY APPEND\nDELETES MISSING\nQUERY select id, name from person;",
            "(?s).*remove DELETES.*",
            "TARGET dim\nDELETES WHERE (age = 0)\nQUERY select id, name, age, city from person;",
            "(?is)the query's column city is not in.*",
            "TARGET heap\nSTRATEGY HISTORY\nQUERY select id from person;",
            "(?i).*has no column valid_from.*",
            "TARGET nothing\nQUERY select id from person;",
            "There is no table .*nothing.*",
            "TARGET heap\nQUERY select id from person) x, (select 1;",
            ".*parentheses.*")
        .forEach(
            (file, message) ->
                assertThatThrownBy(() -> mapper(file, 1).check()).hasMessageMatching(message));
  }

  @Test
  void aDraftRunsAsItIs() {
    execute(
        PEOPLE
            + """
            ; create table city (id int primary key, town varchar(20)); create table dim (id int primary key, town varchar(20), note int);
            insert into city values (7, 'Oslo'); insert into person values (1, 'ann', 30, 7)""");
    List<String> draft;
    try (Warehouse db = open(owner(1))) {
      assertThat(String.join("\n", Drafts.list(db, TablePatterns.parseList(schema() + ".c*"))))
          .containsIgnoringCase("town")
          .doesNotContainIgnoringCase("person");
      draft =
          Drafts.draft(
              db,
              TablePatterns.parseList(schema() + ".dim").get(0),
              db,
              TablePatterns.parseList("%s.person,%1$s.city".formatted(schema())));
    }
    run(String.join("\n", draft).replaceFirst("TARGET .*\\.", "TARGET "));
    assertThat(rows("select * from dim")).containsExactly("1|Oslo|null");
  }

  @Test
  void aDraftForATableWithNoKeyKeepsItsRows() {
    execute(
        PEOPLE
            + "; create table heap (id int); insert into heap values (9); insert into person (id) values (1)");
    try (Warehouse db = open(Owner.admin("test"))) {
      List<String> draft =
          Drafts.draft(
              db,
              TablePatterns.parseList(schema() + ".heap").get(0),
              db,
              TablePatterns.parseList(schema() + ".person"));
      db.rollback();
      run(String.join("\n", draft).replaceFirst("TARGET .*\\.", "TARGET "));
    }
    assertThat(rows("select * from heap")).containsExactly("1", "9");
  }
}

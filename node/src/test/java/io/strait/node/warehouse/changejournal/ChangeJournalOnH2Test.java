package io.strait.node.warehouse.changejournal;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.names.TablePatterns;
import io.strait.node.spi.sql.ChangeJournalRegistry;
import io.strait.node.spi.sql.OnH2;
import io.strait.node.spi.sql.SqlDatabase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ChangeJournalOnH2Test {
  @TestFactory
  Stream<DynamicTest> windowsViewsAndPurgeWorkOnEntriesAsTheTriggersWouldWriteThem() {
    return Stream.of(OnH2.values())
        .map(engine -> DynamicTest.dynamicTest(engine.name(), () -> check(engine)));
  }

  private static void check(OnH2 engine) throws InterruptedException {
    OnH2.Database database = engine.create();
    database.execute("create table shop.item (id int primary key, note varchar(3), spare int)");
    ChangeJournals journals = new ChangeJournals("db", () -> database.open(0));
    journals.add("j", TablePatterns.parseList("shop.*"));
    journals.with("j", journal -> journal.subscribe("s"));

    String entries;
    String view;
    try (SqlDatabase session = database.open(0)) {
      entries =
          session.changeRecorder().entries(new ChangeJournalRegistry(session).tables().get(0));
      view = session.quote(session.own("jv_j_item"));
    }
    for (String entry : List.of("'I', 1, 'a'", "'D', 1, 'a'", "'I', 1, 'b'", "'D', 2, 'c'")) {
      database.execute(
          "insert into "
              + entries
              + " (jrn_window, jrn_date, jrn_flag, id, note) values (0, current_timestamp, "
              + entry
              + ")");
    }
    assertThat(journals.await("j", "s", java.time.Duration.ZERO)).isTrue();
    database.execute("alter table shop.item rename column note to label");
    if (engine == OnH2.ORACLE) {
      database.spoilSnapshot();
    }

    journals.with("j", ChangeJournal::extend);
    database.execute("alter table shop.item drop column spare");
    database.execute(
        engine == OnH2.ORACLE
            ? "alter table shop.item modify (label varchar(9))"
            : "alter table shop.item alter column label varchar(9)");
    journals.with(
        "j",
        journal -> {
          journal.lock("s");
          assertThat(
                  database.column("select jrn_flag || id || label from " + view + " order by id"))
              .containsExactly("I1b", "D2c");
          journal.unlock("s");
          return true;
        });
    assertThat(journals.describe()).anyMatch(line -> line.endsWith(": 0 row images held"));
    journals.delete("j");
    assertThat(database.ungrammatical()).isEmpty();
    if (engine == OnH2.SQL_SERVER) {
      // The application has no right to the table that they write.
      assertThat(database.triggers())
          .isNotEmpty()
          .allMatch(sql -> sql.contains(" with execute as self "));
    }
  }
}

package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Moves from and to the newest MySQL. As a source it has verified TLS, and only the documented
 * rights.
 */
class MySqlIT {
  @RegisterExtension final Ends ends = new Ends();

  private final TestMariaDb server = TestMariaDb.sharedMySql();
  private final TestMariaDb.Database source = server.newDatabase();

  @Test
  void aCutoverToItNamesTheSequencesThatItCannotHave() {
    TestMariaDb.Database target = server.newDatabase();
    ends.source.execute(
        """
        create sequence down increment -1;
        create table head (id serial primary key, d int default nextval('down'));
        insert into head default values""");
    ends.replicateBetween(ends.source.url(), target.url()).succeeded();
    assertThat(Ends.NODE.runFailing(ends.named("cutover @_rep, quiet 0")))
        .contains("sequence public.down", "which MySQL lacks");
    ends.run("cutover @_rep, force, quiet 0");
    target.execute("insert into head (d) values (0)");
    assertThat(target.rows("select id from head")).containsExactly("1", "2");
  }

  @Test
  void toPostgresFromTheLoadToTheCutover() throws SQLException {
    String book = source.name() + ".book";
    source.execute(
        """
        create table shelf (id int auto_increment primary key);
        create table book (id int primary key, shelf int, facts json,
          foreign key (shelf) references shelf (id) on delete cascade on update cascade);
        create table unused (id int auto_increment primary key);
        insert into shelf values (1), (2); insert into book values (1, 1, null), (2, 2, null)""");
    try (Connection application = source.connect()) {
      Sql.execute(application, "begin; insert into shelf values (3)");
      Ends.NODE.run(
          "replicate",
          ends.name,
          "--from",
          source.cutoverSourceUrl() + server.verifiedTls(),
          "--to",
          ends.target.url(),
          "--tables",
          source.name() + ".*");
      source.execute(
          """
          delete from shelf where id = 1; update shelf set id = 20 where id = 2;
          update book set facts = json_object('é', time '-10:11:12')""");
      ends.catchUp();
      assertThat(ends.targetRows("select id, shelf, facts::jsonb ->> 'é' from " + book))
          .containsExactly("2|20|-10:11:12.000000");

      ends.run("reload @_rep, table " + book);
      assertThat(ends.run("verify @_rep")).contains("No difference");
      assertThat(Ends.NODE.runFailing(ends.named("cutover @_rep, quiet 0")))
          .contains("shelf by an open transaction");
      Sql.execute(application, "commit");
    }
    assertThat(ends.run("cutover @_rep, quiet 0")).contains("Cut over");
    assertThat(
            ends.target.rows("insert into " + source.name() + ".shelf default values returning id"))
        .containsExactly("21");
    assertThat(
            ends.target.rows(
                "insert into " + source.name() + ".unused default values returning id"))
        .containsExactly("1");
  }
}

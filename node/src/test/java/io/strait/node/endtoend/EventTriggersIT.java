package io.strait.node.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.connector.postgres.session.CatalogSql;
import io.strait.node.testing.TestDatabase;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a capture installs at a PostgreSQL source fails neither its backups nor its DDL. */
class EventTriggersIT {
  private static final String TABLES =
      "create table a (id int primary key, v int); create table b (like a including all);"
          + " insert into a values (1, 1); insert into b table a;";

  @RegisterExtension final Ends ends = new Ends();

  @Test
  void backupsWorkAndARestoredCopyIsLeftAlone() {
    String owner = ends.owner();
    ends.source.execute("set role " + owner + "; " + TABLES);
    ends.replicate();

    Path dump = assertBackupsWorkButNothingCanBeForged(owner);

    TestDatabase copy = ends.database("");
    Ends.SERVER.run("pg_restore", "--exit-on-error", "-d", copy.name(), dump.toString());
    List<String> described = copy.rows("table " + ledger());
    copy.execute(
        """
        create table keyless (n int); alter table a alter v type bigint using v + 1;
        alter table a drop constraint a_pkey; update a set v = 2; alter table b set unlogged""");
    assertThat(copy.rows("select relname from pg_class where relreplident = 'f'")).isEmpty();
    assertThat(copy.rows("select tablename from pg_publication_tables where schemaname = 'public'"))
        .isEmpty();
    assertThat(copy.rows("table " + ledger())).isEqualTo(described);
  }

  @Test
  void aNewPartitionLogsWholeRowsIfItsSiblingsDo() {
    ends.source.execute(
        """
        create table whole (k int primary key) partition by list (k);
        create table whole1 partition of whole for values in (1);
        alter table whole1 replica identity full;
        create table keyed (k int primary key) partition by list (k);
        create table keyed1 partition of keyed for values in (1)""");
    ends.replicate();

    ends.source.execute(
        """
        create table whole2 partition of whole for values in (2);
        create table keyed2 partition of keyed for values in (2);
        create table plain (k int primary key)""");
    assertThat(ends.source.rows("select relname from pg_class where relreplident = 'f'"))
        .containsExactlyInAnyOrder("whole1", "whole2");
  }

  @Test
  void serializableDdlIsFollowedAndNeverConflicts() throws SQLException {
    ends.source.execute(
        TABLES
            + """
            create index by_v on a (v); create type mood as enum ('sad'); alter table b add m mood;
            create table p (k int) partition by list (k); create table p1 partition of p default;
            create table gone (n int)""");
    for (String table : List.of("wide", "broad")) {
      ends.source.execute(
          "create table %s (k int) partition by list (k);".formatted(table)
              + IntStream.range(0, 33)
                  .mapToObj(
                      k ->
                          "create table %1$s%2$s partition of %1$s for values in (%2$s);"
                              .formatted(table, k))
                  .collect(Collectors.joining()));
    }
    ends.replicate();

    try (Connection first = ends.source.connect();
        Connection second = ends.source.connect()) {
      String begin = "begin isolation level serializable; set lock_timeout = '20s'; ";
      Sql.execute(first, begin + "alter table a add w int default 3; insert into a values (2)");
      Sql.execute(second, begin + "alter table b alter v type int using v * 5; drop table gone");
      Sql.execute(
          first, "drop index by_v; create table fresh (n int); insert into fresh values (1)");
      Sql.execute(second, "alter type mood rename value 'sad' to 'blue'; update b set m = 'blue'");
      Sql.execute(first, "alter table p detach partition p1; insert into p1 values (1)");
      Sql.execute(first, "alter table a add x text default 'set unlogged'");
      // So many tables that the server would widen the locks on their descriptions.
      Sql.execute(first, "alter table wide alter k set not null");
      Sql.execute(second, "alter table broad alter k set not null");
      Sql.execute(first, "commit");
      Sql.execute(second, "commit");
    }

    ends.catchUp();
    assertThat(ends.target.digests()).containsAllEntriesOf(ends.source.digests());
    assertThat(ends.target.rows("select from pg_indexes where indexname = 'by_v'")).isEmpty();
    assertThat(
            ends.target.rows(
                "select from pg_attribute where attrelid = 'wide'::regclass and attname = 'k' and attnotnull"))
        .hasSize(1);
  }

  @Test
  void whatTheFirstReleaseInstalledIsUpgradedByTheNextStart() throws IOException {
    String owner = ends.owner();
    ends.source.execute("set role " + owner + "; " + TABLES);
    ends.replicate();
    ends.run("stop @_*");
    installAsTheFirstReleaseDid();
    ends.source.execute("alter table a add w int default 3; insert into a values (2)");
    assertThatThrownBy(() -> dumpAs(owner)).hasMessageContaining("permission denied");

    ends.run("start @_*");
    ends.source.execute("alter table a rename w to x; insert into a values (3)");

    ends.assertSame();
    assertThat(ends.report(ends.replicat)).doesNotContain(capture());
    assertBackupsWorkButNothingCanBeForged(owner);
    ends.run("stop @_*\ndelete @_ext");
    assertThat(ends.source.rows("select from pg_namespace where nspname = 'strait'")).isEmpty();
  }

  @Test
  void onAManagedServiceAStrangersTableCanBeLeftOutAndSkippedTriggersAreMadeUpFor() {
    String login = ends.owner();
    ends.source.execute("set role " + login + "; " + TABLES);
    ends.source.execute("alter role " + login + " superuser");
    ends.replicateAs(login, "public.*").succeeded();
    ends.source.execute("alter role " + login + " nosuperuser");
    ends.catchUp();

    ends.source.execute("create table theirs (n int)");
    assertThat(Ends.NODE.runFailing("wait " + ends.replicat)).contains("does not own");
    ends.run("stop @_ext");
    ends.extractParams("TABLEEXCLUDE public.theirs\nTABLE public.*;");
    ends.source.execute(
        """
        alter event trigger $ disable; alter event trigger $_rewrite disable;
        alter table a alter v type int using v + 6; alter table b add w int default 3;
        alter event trigger $ enable always; alter event trigger $_rewrite enable always"""
            .replace("$", capture()));

    ends.run("start @_ext");
    ends.catchUp();
    assertThat(ends.source.digests()).containsAllEntriesOf(ends.target.digests());
  }

  private Path assertBackupsWorkButNothingCanBeForged(String owner) {
    String reader = ends.name + "_reader";
    String writer = ends.name + "_writer";
    String other = ends.name + "_other";
    ends.source.execute(
        """
        create role %1$s login password '%1$s' in role pg_read_all_data;
        create role %2$s bypassrls in role pg_read_all_data, pg_write_all_data; create role %3$s"""
            .formatted(reader, writer, other));
    for (String login : List.of(owner, writer)) {
      for (String write :
          List.of(
              "delete from $", "insert into $ values ('joined', 1)", "update $ set told = ''")) {
        assertDenied(login, write.replace("$", ledger()));
      }
    }
    assertDenied(other, "table " + ledger());
    dumpAs(owner);
    return dumpAs(reader);
  }

  private void assertDenied(String login, String statement) {
    assertThatThrownBy(
            () -> ends.source.execute("set session authorization " + login + "; " + statement))
        .hasMessageContaining("permission denied");
  }

  private Path dumpAs(String login) {
    Path dump = Ends.SERVER.dataDirectory().resolve(login + ".dump");
    String database = "dbname=%s user=%2$s password=%2$s".formatted(ends.name, login);
    Ends.SERVER.run("pg_dump", "-Fc", "-f", dump.toString(), database);
    return dump;
  }

  private void installAsTheFirstReleaseDid() throws IOException {
    String wanted =
        ends.source.rows("select told from " + ledger() + " where kind = 'wanted'").get(0);
    try (InputStream released = getClass().getResourceAsStream("watch-0.1.0.sql")) {
      String script =
          "drop schema strait cascade; create schema strait; set check_function_bodies = off;\n"
              + new String(released.readAllBytes(), UTF_8)
              + "insert into $ledger (kind, id, told) values ('wanted', 0, '"
              + wanted
              + "'); select $ledger_tell(id, true) from unnest('{a,b}'::regclass[]) id";
      ends.source.execute(
          script
              .replace("$identity", CatalogSql.HAS_IDENTITY)
              .replace("$ledger", ledger())
              .replace("$publication", capture())
              .replace("$name", "'" + capture() + "'"));
    }
  }

  private String capture() {
    return ends.source.rows("select pubname from pg_publication").get(0);
  }

  private String ledger() {
    return "strait." + capture();
  }
}

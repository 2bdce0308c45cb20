package io.strait.node.connector.postgres.schemacopy;

import static io.strait.node.connector.postgres.schemacopy.TwoEnds.only;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the rows need stops the copy with a remedy; anything else is left out with a note. */
class WhatCannotBeCopiedIT {
  private static final String NATIVE =
      "CREATE FUNCTION native(int) RETURNS int IMMUTABLE STRICT LANGUAGE internal AS 'int4abs';";

  @RegisterExtension final TwoEnds ends = new TwoEnds();

  private String refusal() {
    try {
      return "not refused: " + ends.replicate();
    } catch (SchemaException e) {
      return e.getMessage();
    } catch (SQLException | IOException e) {
      throw new AssertionError(e);
    }
  }

  private static String between(String text, String start, String end) {
    return text.substring(text.indexOf(start) + start.length(), text.indexOf(end));
  }

  @Test
  void anEnumThatLacksLabelsIsFixedByTheStatementsGiven() throws Exception {
    String wrapper = "CREATE DOMAIN tiers AS tier[];";
    ends.source.execute(
        "CREATE TYPE tier AS ENUM ('a', 'b', 'c', 'it''s');"
            + wrapper
            + "CREATE TABLE t (v tiers)");
    ends.target.execute("CREATE TYPE tier AS ENUM ('c');" + wrapper);
    String message = refusal();
    assertThat(message).contains("table public.t", "public.tier", "lacks 'a', 'b', 'it''s'");

    ends.target.execute(between(message, "Run on the target:", "Then run"));
    ends.replicate();
    ends.assertSameSchemaAndRows();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "CREATE TABLE t () | CREATE VIEW t AS SELECT 1 | not a table",
        "CREATE TABLE t () | CREATE TYPE t AS ENUM () | already exists",
        "CREATE TYPE c AS (x int, y int); CREATE TABLE t (v c) | CREATE TYPE c AS (y int, x int)"
            + " | [x, y] on the source but [y, x]",
        "CREATE EXTENSION citext; CREATE TABLE t (v citext)"
            + " | CREATE SCHEMA e; CREATE EXTENSION citext SCHEMA e | ALTER EXTENSION",
        NATIVE
            + "CREATE TABLE t (n int, g int GENERATED ALWAYS AS (native(n)) STORED) | SELECT"
            + " | function public.native(integer)",
        "CREATE TABLE rate (r int); CREATE FUNCTION f() RETURNS int IMMUTABLE LANGUAGE sql AS"
            + " 'SELECT r FROM rate'; CREATE TABLE t (g int GENERATED ALWAYS AS (f()) STORED)"
            + " | SELECT | reads a table"
      })
  void anEssentialThatCannotBeMadeIsNamed(String source, String target, String cause) {
    ends.source.execute(source);
    ends.target.execute(target);
    assertThat(refusal()).contains("table public.t", cause, "`strait replicate` again");
  }

  @Test
  void aTableThatIsGoneIsNamed() {
    assertThatThrownBy(() -> ends.replicate(only("gone"), true))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("public.gone");
  }

  @Test
  void aMissingRightComesWithTheStatementForSomeoneWhoHasIt() throws Exception {
    String user = "maker_" + ends.target.name();
    ends.source.execute("CREATE EXTENSION earthdistance CASCADE; CREATE TABLE t (place earth)");
    ends.target.execute(
        "CREATE ROLE %1$s LOGIN PASSWORD 'p'; GRANT CREATE ON DATABASE %2$s TO %1$s; GRANT CREATE ON SCHEMA public TO %1$s; CREATE EXTENSION cube"
            .formatted(user, ends.target.name()));
    String url = ends.target.url(user, "p");
    assertThatThrownBy(() -> ends.create(url, only("t"), true))
        .hasMessageContainingAll("extension earthdistance", "permission denied")
        .satisfies(e -> ends.target.execute(between(e.getMessage(), "run:", "Then run")));
    assertThat(ends.create(url, only("t"), true).created()).hasSize(1);
  }

  @Test
  void whatTheRowsDoNotNeedIsLeftOutWithANote() throws Exception {
    ends.source.execute(
        NATIVE
            + """
            CREATE DOMAIN grade AS int CONSTRAINT foreign_code CHECK (native(VALUE) < 99);
            CREATE TYPE doc AS ENUM ('{}');
            CREATE TABLE t (id int PRIMARY KEY, n grade DEFAULT native(1), ref int REFERENCES t,
              d doc UNIQUE, kept int DEFAULT 5);
            CREATE INDEX by_native ON t (native(id));
            INSERT INTO t VALUES (1, 7, 1, '{}');
            ALTER DOMAIN grade ADD CONSTRAINT new_rule CHECK (VALUE < 5) NOT VALID;
            """);
    ends.target.execute("CREATE DOMAIN doc AS json");
    assertThat(ends.replicate().notes())
        .satisfiesExactlyInAnyOrder(
            note -> assertThat(note).contains("foreign_code", "function public.native"),
            note -> assertThat(note).contains("new_rule", "NOT VALID"),
            note -> assertThat(note).contains("default of public.t.n", "function public.native"),
            note -> assertThat(note).contains("by_native", "CREATE INDEX"),
            note -> assertThat(note).contains("t_d_key", "no default operator class"));
    assertThat(ends.target.digests()).isEqualTo(ends.source.digests());
    assertThat(ends.target.rows("INSERT INTO t (id) VALUES (2) RETURNING kept"))
        .containsExactly("5");
  }

  @Test
  void noCheckRejectsRowsThatTheSourceHolds() throws Exception {
    ends.source.execute(
        """
        CREATE TABLE allowed (n int); INSERT INTO allowed VALUES (1);
        CREATE FUNCTION ok(x int) RETURNS bool LANGUAGE sql
          AS 'SELECT EXISTS (SELECT FROM public.allowed WHERE n = x)';
        CREATE TABLE t (n int CONSTRAINT listed CHECK (ok(n)),
          at timestamptz CONSTRAINT fresh CHECK (at >= now()),
          who name CONSTRAINT mine CHECK (who = current_user));
        INSERT INTO t VALUES (1, now()); DELETE FROM allowed;
        CREATE TABLE parent (n int); CREATE TABLE child () INHERITS (parent);
        INSERT INTO child VALUES (9); ALTER TABLE parent ADD CONSTRAINT later CHECK (n < 5) NOT VALID;
        """);
    assertThat(ends.replicate().notes())
        .satisfiesExactlyInAnyOrder(
            note -> assertThat(note).contains("listed", "reads a table"),
            note -> assertThat(note).contains("fresh", "clock"),
            note -> assertThat(note).contains("mine", "session"),
            note -> assertThat(note).contains("later of public.parent"));
    assertThat(ends.target.digests()).isEqualTo(ends.source.digests());
  }

  @Test
  void aFunctionDoesNotLendTheTargetUsersRights() throws Exception {
    ends.source.execute(
        """
        CREATE FUNCTION f() RETURNS int SECURITY DEFINER LANGUAGE sql AS 'SELECT 1';
        CREATE TABLE t (n int DEFAULT f());
        """);
    assertThat(ends.replicate().notes()).singleElement().asString().contains("SECURITY INVOKER");
    assertThat(ends.target.rows("SELECT prosecdef FROM pg_proc WHERE proname = 'f'"))
        .containsExactly("f");
  }

  @Test
  void withNoOperatorWatchingNoExpressionReachesTheTarget() throws Exception {
    ends.source.execute(
        """
        CREATE FUNCTION f(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1';
        CREATE DOMAIN d AS int DEFAULT f(1);
        CREATE TABLE t (id serial PRIMARY KEY, n d DEFAULT f(2) CHECK (f(n) > 0), r int4range,
          m bigint DEFAULT nextval('t_id_seq') + 1, EXCLUDE USING gist (r WITH &&) WHERE (id > 0));
        CREATE INDEX ON t (f(id)); CREATE INDEX ON t (id) WHERE id > 0; CREATE INDEX plain ON t (n);
        ALTER TABLE t ADD CHECK (id > 0) NOT VALID; INSERT INTO t DEFAULT VALUES;
        """);
    assertThat(ends.replicate(ends.everyTable(), false).notes())
        .hasSize(8)
        .allMatch(note -> note.contains("operator's command"));
    assertThat(String.join("\n", TwoEnds.dump(ends.target)))
        .doesNotContain("FUNCTION", "public.f(", "CHECK", "WHERE", "+ 1")
        .contains("PRIMARY KEY", "INDEX plain", "SET DEFAULT nextval");
    assertThat(ends.target.digests()).isEqualTo(ends.source.digests());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "CREATE TABLE t (n int, g int GENERATED ALWAYS AS (n + 1) STORED) | column g",
        "CREATE DOMAIN d AS int CHECK (VALUE > 0); CREATE TABLE t (n d[]) | domain public.d",
        "CREATE TABLE t (n int) PARTITION BY LIST ((n + 1)) | partition key",
        "CREATE FUNCTION gap(int, int) RETURNS float8 IMMUTABLE RETURN 1;"
            + " CREATE TYPE r AS RANGE (subtype = int, subtype_diff = gap); CREATE TABLE t (v r)"
            + " | function public.gap"
      })
  void anEssentialExpressionWaitsForTheOperator(String source, String cause) throws Exception {
    ends.source.execute(source);
    assertThatThrownBy(() -> ends.replicate(ends.everyTable(), false))
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("table public.t", cause, "Run `strait replicate` again");

    ends.replicate();
    ends.assertSameSchemaAndRows();
  }
}

package io.strait.node.connector.mysql.apply;

import static io.strait.persistence.change.DataType.UNSIZED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.JdbcTarget;
import io.strait.node.connector.jdbc.apply.JdbcTargetContract;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.Rows;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class MySqlTargetIT extends JdbcTargetContract {

  private final TestMariaDb.Database database = TestMariaDb.shared().database(SCHEMA);

  @Override
  protected Dialect.Kind kind() {
    return MySqlDialect.KIND;
  }

  @Override
  protected String url() {
    return database.url();
  }

  @Override
  protected void startAfresh() {
    TestMariaDb.shared()
        .database("mysql")
        .execute("drop database if exists contract; create database contract");
  }

  @AfterAll
  static void dropDatabase() {
    TestMariaDb.shared().database(SCHEMA).close();
  }

  @Test
  void itsOwnTypesKeepValuesThatOnlyItCanHold() {
    Map<Column, List<String>> own = new LinkedHashMap<>();
    own.put(own("bigint unsigned", Kind.DECIMAL), List.of("18446744073709551615", "1"));
    own.put(own("bit(64)", Kind.DECIMAL), List.of("18446744073709551615", "49"));
    own.put(own("year", Kind.INT16), List.of("0", "2155"));
    own.put(own("date", Kind.DATE), List.of("0000-00-00", "2019-02-31"));
    own.put(
        own("datetime(1)", Kind.TIMESTAMP),
        List.of("0000-00-00 00:00:00", "2019-00-00 01:02:03.5"));
    own.put(
        own("timestamp", Kind.INSTANT),
        List.of("0000-00-00 00:00:00+00", "2021-11-07 06:30:00+00"));
    own.put(own("time(1)", Kind.INTERVAL), List.of("-838:59:58.5", "-00:00:00.5"));
    own.put(own("float(7,2)", Kind.FLOAT32), List.of("1.1", "-12345.67"));
    own.put(own("enum('2','1','it''s, \\\\')", Kind.TEXT), List.of("", "1"));
    own.put(own("set('a','b')", Kind.TEXT), List.of("", "a,b"));
    own.put(own("binary(3)", Kind.BYTES), List.of("\\x610000", "\\x202020"));
    own.put(
        own("varchar(3) character set latin1 collate latin1_swedish_ci", Kind.TEXT),
        List.of("é ", "É"));
    own.put(
        own("point", Kind.BYTES),
        Collections.nCopies(2, "\\x000000000101000000000000000000f03f0000000000000040"));
    own.put(own("double", Kind.FLOAT64), List.of("-0", "1"));
    List<Column> columns = new ArrayList<>(List.of(own("int", Kind.INT32).named("id")));
    own.keySet().forEach(column -> columns.add(column.named("c" + columns.size())));
    IntFunction<Row> row =
        turn ->
            Rows.text(
                Stream.concat(
                        Stream.of("" + turn / 2),
                        own.values().stream().map(values -> values.get(turn % 2)))
                    .toList());
    TargetSessions targets = claimed(1);
    for (boolean keyed : List.of(true, false)) {
      TableDefinition table = ofMySql(table("own_" + keyed, keyed, columns.toArray(Column[]::new)));
      TableWriter writer = writer(targets, table);
      writer.insert(List.of(row.apply(1), row.apply(2), row.apply(4), row.apply(7)));
      assertThat(
              writer.update(
                  List.of(
                      new TableWriter.Update(row.apply(1), row.apply(0), !keyed),
                      new TableWriter.Update(row.apply(2), row.apply(3), !keyed))))
          .isEqualTo(2);
      assertThat(writer.delete(List.of(row.apply(4), row.apply(7)))).isEqualTo(2);
      targets.applying().commit(checkpoint(1), List.of());

      assertThat(
              rows(
                  "select c1, hex(c2), c3 + 0, concat_ws('|', c4, c5, c6, c7, c8), c9 + 0, c10, hex(c11), hex(c12), st_astext(c13) from own_"
                      + keyed
                      + " order by id"))
          .containsExactly(
              "18446744073709551615|FFFFFFFFFFFFFFFF|0|0000-00-00|0000-00-00 00:00:00.0|0000-00-00 00:00:00|-838:59:58.5|1.10|0||610000|E920|POINT(1 2)",
              "1|31|2155|2019-02-31|2019-00-00 01:02:03.5|2021-11-07 06:30:00|-00:00:00.5|-12345.67|2|a,b|202020|C9|POINT(1 2)");
    }
  }

  @Test
  void eachTypeServesAsAKeyOfASet() {
    TargetSessions targets = claimed(1);
    Map<Column, List<String>> keys =
        Map.of(
            own("bigint unsigned", Kind.DECIMAL),
                List.of("18446744073709551615", "18446744073709551614", "1"),
            own("decimal(30,10)", Kind.DECIMAL),
                List.of("12345678901234567890.0000000001", "12345678901234567890.0000000002", "1"),
            own("float", Kind.FLOAT32), List.of("0.1", "0.10000001", "3e+38"),
            own("bit(9)", Kind.INT64), List.of("0", "49", "511"),
            own("enum('2','1','x')", Kind.TEXT), List.of("1", "2", "x"),
            own("datetime(6)", Kind.TIMESTAMP),
                List.of("0000-00-00 00:00:00", "2021-03-14 02:30:00", "2021-03-14 02:30:00.000001"),
            own("time", Kind.INTERVAL), List.of("-01:00:00", "01:00:00", "100:00:00"),
            own("varbinary(3)", Kind.BYTES), List.of("\\x", "\\x00", "\\xff20"),
            own("varchar(3) character set latin1 collate latin1_bin", Kind.TEXT),
                List.of("é", "É", "e"),
            column("long", Kind.TEXT, UNSIZED, UNSIZED),
                List.of("k".repeat(4000), "k".repeat(4000) + " ", "k".repeat(4000) + "K"));
    keys.forEach(
        (key, values) -> {
          TableDefinition table =
              table(
                  "keyed_" + key.type().kind() + key.typeName().length(),
                  true,
                  key.named("id"),
                  column("note", Kind.INT32, UNSIZED, UNSIZED));
          TableWriter writer =
              writer(
                  targets,
                  key.name().equals("long")
                      ? table
                      : ofMySql(
                          table.with(
                              List.of(key.named("id"), own("int", Kind.INT32)), table.key())));
          writer.insert(values.stream().map(value -> Rows.text(value, "1")).toList());
          List<Row> two = values.stream().limit(2).map(value -> Rows.text(value, "2")).toList();
          if (writer.isKeyed()) {
            assertThat(
                    writer.update(
                        two.stream().map(row -> new TableWriter.Update(row, row, false)).toList()))
                .as(key.typeName())
                .isEqualTo(2);
            assertThat(writer.delete(two)).as(key.typeName()).isEqualTo(2);
          }
          assertThat(writer.current(Rows.text(values.get(2), "1")))
              .contains(Rows.text(values.get(2), "1"));
          assertThat(refusal(targets.applying(), writer, table, Rows.text(values.get(2), "3")))
              .startsWith("TARGET_ROW_EXISTS");
        });
  }

  @Test
  void whatTheServerWouldChangeInSilenceIsRefused() {
    execute(
        """
        create table lax (id int auto_increment primary key, size enum('s','m'), latin varchar(9) character set latin1,
          padded binary(2), yr year, stamp timestamp null, ratio double, fixed char(3), large longblob)""");
    List<String> names = List.of("id", "size", "latin", "padded", "yr", "stamp", "ratio", "fixed");
    TableDefinition table =
        table(
            "lax",
            true,
            names.stream()
                .map(name -> column(name, Kind.TEXT, UNSIZED, UNSIZED))
                .toArray(Column[]::new));
    Target target = claimed(1).applying();
    TableWriter writer = target.open(table, table.name(), null);
    Map.of(
            "size",
            "M",
            "latin",
            "🎈",
            "padded",
            "a",
            "yr",
            "69",
            "stamp",
            "1969-01-01 00:00:00+00",
            "ratio",
            "NaN",
            "fixed",
            "a ")
        .forEach(
            (column, value) ->
                assertThat(
                        refusal(
                            target,
                            writer,
                            table,
                            Rows.text(
                                names.stream()
                                    .map(
                                        name ->
                                            name.equals("id")
                                                ? "0"
                                                : name.equals(column) ? value : null)
                                    .toList())))
                    .startsWith(
                        "VALUE_DOES_NOT_FIT: A value for key (id)=(0) does not fit column "
                            + column
                            + " of contract.lax"));
    assertThat(refusal(target, writer, table, Rows.text(Collections.nCopies(8, null))))
        .contains("column id cannot be NULL");

    String usual = rows("select @@global.max_allowed_packet").get(0);
    execute("set global max_allowed_packet = " + (1 << 20));
    try {
      Target next = claimed(2).applying();
      execute(
          "create table contract.wide (id int primary key, `b?` longblob, t longtext charset utf8mb4)");
      TableDefinition wide =
          table(
              "wide",
              true,
              ID,
              column("b?", Kind.BYTES, UNSIZED, UNSIZED),
              column("t", Kind.TEXT, UNSIZED, UNSIZED));
      TableWriter large = next.open(wide, wide.name(), null);
      large.insert(List.of(Rows.text("1", "\\x" + "00".repeat(1 << 20), "'🎈".repeat(200_000))));
      next.commit(checkpoint(1), List.of());
      assertThat(
              rows(
                  "select `b?` = repeat(x'00', 1048576) and sha2(t, 256) = sha2(repeat('''🎈', 200000), 256) from contract.wide"))
          .containsExactly("1");
      Row tooLarge = Rows.text("2", "\\x" + "00".repeat((1 << 20) + 1), "");
      assertThat(refusal(next, large, wide, tooLarge)).contains("max_allowed_packet");
    } finally {
      execute("set global max_allowed_packet = " + usual);
    }
  }

  @Test
  void foreignKeysRunOnlyForAChangeThatSetThemOffOnTheSource() {
    Column id = own("int", Kind.INT32).named("id");
    TableDefinition shelf = ofMySql(table("shelf", true, id));
    TableDefinition book = ofMySql(table("book", true, id, id.named("shelf")));
    ForeignKey key =
        new ForeignKey(
            "shelved",
            List.of("shelf"),
            shelf.name(),
            List.of("id"),
            ForeignKey.Action.CASCADE,
            ForeignKey.Action.NO_ACTION);
    Table books = Table.of(book);
    TargetSessions targets = claimed(1);
    create(
        targets,
        new Table(book.name(), book.engine(), books.fields(), books.indexes(), List.of(key), false),
        Table.of(shelf));
    Target target = targets.applying();
    target
        .open(book, book.name(), null)
        .insert(List.of(Rows.text("1", "1"), Rows.text("2", "2"), Rows.text("3", "3")));
    TableWriter shelves = target.open(shelf, shelf.name(), null);
    shelves.insert(List.of(Rows.text("1"), Rows.text("2"), Rows.text("3")));
    Function<Boolean, List<Cascade>> cascade =
        setsNull ->
            List.of(
                new Cascade(
                    book.name(),
                    List.of("shelf"),
                    shelf.name(),
                    List.of("id"),
                    true,
                    setsNull,
                    List.of(),
                    null));

    shelves.delete(List.of(Rows.text("1")));
    shelves.cascading(cascade.apply(false)).delete(List.of(Rows.text("2")));
    shelves.delete(List.of(Rows.text("3")));
    target.commit(checkpoint(1), List.of());

    assertThat(rows("select id from book")).containsExactlyInAnyOrder("1", "3");
    execute(
        "create table label (shelf int, constraint dropped foreign key (shelf) references shelf (id) on delete set null)");
    Target next = claimed(2).applying();
    next.commit(
        checkpoint(2),
        List.of(TableState.loaded("capture", book, new TableName(SCHEMA, "label"), 0)));
    assertThatThrownBy(() -> next.open(shelf, shelf.name(), null).cascading(cascade.apply(false)))
        .hasMessageContaining("foreign key dropped would change rows of contract.label");
    assertThatThrownBy(() -> next.open(shelf, shelf.name(), null).cascading(cascade.apply(true)))
        .hasMessageContaining("ON DELETE SET NULL");
  }

  @Test
  void triggersAndTablesWithNoTransactionsAreRefusedUnlessTheyAreMeant() {
    execute(
        "create table old (id int) engine = MyISAM",
        "create table loud (id int)",
        "create table quiet (id int)",
        "create trigger louder before insert on loud for each row set new.id = new.id + 1",
        "create trigger quieter before insert on quiet for each row set new.id = if(@strait_replicat, new.id, 0)");
    List<TableDefinition> tables =
        Stream.of("old", "loud", "quiet").map(name -> table(name, false, ID)).toList();
    try (TargetDatabase checked = openDatabase()) {
      assertThat(checked.check(tables.stream().map(TableDefinition::name).toList()))
          .filteredOn(Finding::blocking)
          .extracting(Finding::what)
          .satisfiesExactly(
              what -> assertThat(what).contains("MyISAM"),
              what -> assertThat(what).contains("louder"));
    }
    Target refusing = claimed(1).applying();
    assertThatThrownBy(() -> refusing.open(tables.get(1), tables.get(1).name(), null))
        .hasMessageContaining("louder");

    Target target =
        keep(connect(
                owner(2), new ApplySettings(0, true, "0a", Duration.ZERO, false, false), kind()))
            .applying();
    target.claim();
    tables
        .subList(1, 3)
        .forEach(table -> target.open(table, table.name(), null).insert(List.of(Rows.text("1"))));
    target.commit(checkpoint(1), List.of());
    assertThat(
            rows(
                "select loud.id, quiet.id, strait_origin from loud, quiet, strait_checkpoint where process_name = 'replicat'"))
        .containsExactly("2|1|0a");
  }

  @Test
  void aSetOfRowsWithNoKeyTakesTwoScans() {
    TargetSessions targets = claimed(1);
    TableWriter writer = writer(targets, table("heap", false, ID, ID.named("other")));
    int count = 3000;
    writer.insert(IntStream.range(0, count).mapToObj(i -> Rows.text("" + i, "0")).toList());
    Supplier<Long> reads =
        () ->
            Long.valueOf(
                Rows.values(
                        targets
                            .applying()
                            .lookup("show session status like 'Handler_read_rnd_next'", List.of())
                            .orElseThrow()
                            .row())
                    .get(1));
    long before = reads.get();

    assertThat(
            writer.update(
                IntStream.range(0, count)
                    .mapToObj(
                        i ->
                            new TableWriter.Update(
                                Rows.text("" + i, "0"), Rows.text("" + (i + 1), "0"), true))
                    .toList()))
        .isEqualTo(count);
    assertThat(
            writer.delete(
                IntStream.rangeClosed(1, count).mapToObj(i -> Rows.text("" + i, "0")).toList()))
        .isEqualTo(count);
    assertThat(reads.get() - before).isLessThan(10L * count);
  }

  @Test
  void aTableOfManyTextsIsCreatedWithinTheRowSizeAndKeepsItsAttributesWhenAltered() {
    TargetSessions targets = claimed(1);
    for (int size : List.of(60, 4000)) {
      Column[] columns =
          IntStream.range(0, 100)
              .mapToObj(i -> column("c" + i, Kind.TEXT, size, UNSIZED))
              .toArray(Column[]::new);
      writer(targets, table("wide_" + size, true, columns))
          .insert(List.of(Rows.text(Collections.nCopies(100, "🎈".repeat(size)))));
      targets.applying().commit(checkpoint(1), List.of());
    }
    execute(
        "create table kept (id int auto_increment primary key comment 'it''s', n int not null default 5)");
    Column narrow = own("int", Kind.INT32);
    Column wide = own("bigint", Kind.INT64);
    follow(
        (JdbcTarget) targets.applying(),
        ofMySql(table("kept", true, narrow.named("id"), narrow.named("n"))),
        ofMySql(table("kept", true, wide.named("id"), wide.named("n"))),
        new Alteration.RetypeColumn(narrow.named("id"), wide.named("id")),
        new Alteration.RetypeColumn(narrow.named("n"), wide.named("n")));
    assertThat(
            rows(
                "select data_type, is_nullable, column_default, extra, column_comment from information_schema.columns where table_schema = 'contract' and table_name = 'kept' order by column_name"))
        .containsExactly("bigint|NO|NULL|auto_increment|it's", "bigint|NO|5||");
  }

  @Test
  void ddlNeverCommitsRowsWithoutTheirCheckpoint() {
    TargetSessions targets = claimed(1);
    TableDefinition table = table("waiting", true, ID);
    writer(targets, table).insert(List.of(Rows.text("1")));

    assertThatThrownBy(
            () ->
                follow(
                    (JdbcTarget) targets.applying(),
                    table,
                    table,
                    new Alteration.AddColumn(ID.named("more"), null)))
        .isInstanceOf(Rejection.class);
    assertThat(rows("select * from waiting")).isEmpty();
  }

  @Test
  void aScopeEndsABlockedSessionAndAWrongPasswordIsNotShown() throws Exception {
    Access access = access(owner(1));
    try (JdbcSession session = MySqlVendor.open(access)) {
      CompletableFuture<Throwable> ended =
          CompletableFuture.supplyAsync(() -> catchThrowable(() -> session.execute("do sleep(3)")));
      await()
          .until(
              () ->
                  !rows("select 1 from information_schema.processlist where info = 'do sleep(3)'")
                      .isEmpty());
      access.scope().abort();
      assertThat(ended.get())
          .isInstanceOfSatisfying(
              Fault.class, fault -> assertThat(fault.needsOperator()).isFalse());
    }
    Access wrong = new Access(new Endpoint(url(), "strait", "hunter2"), owner(1), new Scope());
    assertThat(catchThrowableOfType(Fault.class, () -> MySqlVendor.open(wrong)).describe())
        .startsWith("CONNECTION_REFUSED")
        .doesNotContain("hunter2");
  }

  private static Column own(String type, Kind kind) {
    return new Column("own", DataType.of(kind), 0, -1, type, true, false);
  }

  private static TableDefinition ofMySql(TableDefinition table) {
    return new TableDefinition(
        table.name(),
        MySqlVendor.ENGINE,
        "elsewhere",
        table.sourceId(),
        table.encoding(),
        table.columns(),
        List.of(),
        List.of(),
        table.key());
  }
}

package io.strait.node.connector.jdbc.apply;

import static io.strait.persistence.change.DataType.UNSIZED;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.replication.apply.Layout;
import io.strait.node.spi.apply.NewTables;
import io.strait.node.spi.apply.SchemaEditor.Outcome;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.TargetContract;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Index;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the targets that share {@link JdbcTarget} promise besides: that they follow DDL. */
public abstract class JdbcTargetContract extends TargetContract {
  protected static final Column ID = column("id", Kind.INT32, UNSIZED, UNSIZED);

  private static final Column LEFT = column("lefts", Kind.TEXT, 5, UNSIZED);
  private static final Column RIGHT = column("rights", Kind.TEXT, 5, UNSIZED);

  protected abstract Dialect.Kind kind();

  protected abstract String url();

  /** Leaves an empty schema {@link #SCHEMA}, and none of Strait's own tables. */
  protected abstract void startAfresh();

  private JdbcSession reader;

  @BeforeEach
  void createTables() {
    startAfresh();
    reader = keep(new JdbcSession(access(Owner.admin("cluster")), kind().vendor()));
    try (TargetSessions setUp = connect(new Owner("cluster", "setup", 1))) {
      setUp.applying().claim();
      create(
          setUp, Stream.of(Layout.values()).map(JdbcTargetContract::shape).toArray(Table[]::new));
    }
  }

  private static Table shape(Layout layout) {
    Column[] columns =
        Stream.of("id", "seat", "note", "large")
            // A note can be empty, which on Oracle only a LOB holds.
            .map(name -> column(name, Kind.TEXT, name.equals("note") ? UNSIZED : 100, UNSIZED))
            .toArray(Column[]::new);
    Table shape = Table.of(table(layout.table().name(), layout.keyedOnTarget(), columns));
    return layout == Layout.TWO_KEYS
        ? shape.with(Index.on("seats", Index.Role.UNIQUE, List.of("seat")))
        : shape;
  }

  @Override
  protected TargetSessions connect(Owner owner) {
    return connect(owner, ApplySettings.DEFAULT, kind());
  }

  protected TargetSessions connect(Owner owner, ApplySettings settings, Dialect.Kind kind) {
    JdbcTarget target = new JdbcTarget(access(owner), settings, kind, (writing, table) -> {});
    return TargetSessions.of(target);
  }

  /** Its sessions bear another process's label. */
  @Override
  protected TargetSessions connectUnrecognised(Owner owner) {
    Vendor real = kind().vendor();
    Vendor disguised =
        Proxies.of(
            Vendor.class,
            (method, arguments) ->
                method.invoke(
                    real,
                    Stream.of(arguments)
                        .map(each -> each instanceof Owner ? Owner.admin("disguise") : each)
                        .toArray()));
    return connect(owner, ApplySettings.DEFAULT, new Dialect.Kind(disguised, kind().dialect()));
  }

  @Override
  protected TargetDatabase openDatabase() {
    return new JdbcTargetDatabase(access(owner(0)), kind());
  }

  @Override
  protected List<String> rows(Layout table) {
    return rows("select * from " + table.table()).stream()
        .map(row -> Stream.of(row.split("\\|")).limit(4).collect(joining("|")))
        .toList();
  }

  protected List<String> rows(String query) {
    return reader.call(
        open ->
            Sql.list(
                open,
                query,
                row -> {
                  List<String> values = new ArrayList<>();
                  for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                    values.add(requireNonNullElse(row.getString(i), "NULL"));
                  }
                  return String.join("|", values);
                }));
  }

  protected void execute(String... statements) {
    Stream.of(statements).forEach(reader::execute);
  }

  protected Access access(Owner owner) {
    return new Access(new Endpoint(url(), null, null), owner, new Scope());
  }

  @Test
  void aTableIsFollowedFromItsCreationToItsDrop() {
    JdbcTarget target = (JdbcTarget) claimed(1).applying();
    TableDefinition first = table("life", true, ID, LEFT);
    assertThat(follow(target, first, first, new Alteration.CreateTable()))
        .containsExactly(Outcome.DONE);
    target.open(first, first.name(), null).insert(List.of(Rows.text("1", "a")));
    target.commit(checkpoint(1), List.of());

    Column wider = column("lefts", Kind.TEXT, 9, UNSIZED);
    Column note = column("note", Kind.TEXT, 9, UNSIZED);
    Column price = column("price", Kind.DECIMAL, 5, 2);
    Column since = column("since", Kind.INSTANT, UNSIZED, 0);
    TableDefinition second = table("life", true, ID, wider, note, price, since);
    Alteration.AddIndex unique =
        new Alteration.AddIndex(
            "prices",
            true,
            "btree",
            List.of(new Alteration.AddIndex.Part("price", false, false)),
            true);
    Alteration[] growth = {
      new Alteration.RetypeColumn(LEFT, wider),
      new Alteration.AddColumn(note, "it's \\ ?"),
      new Alteration.AddColumn(price, "1.25"),
      new Alteration.AddColumn(since, "2021-03-14 02:30:00+00"),
      new Alteration.SetNotNull("note", true),
      unique
    };
    assertThat(follow(target, first, second, growth)).containsOnly(Outcome.DONE);
    assertThat(follow(target, first, second, growth)).containsOnly(Outcome.PASSED);
    assertThat(
            follow(
                target,
                second,
                second,
                new Alteration.SetDefault("note", Alteration.SetDefault.Kind.CONSTANT, "none"),
                new Alteration.SetDefault("since", Alteration.SetDefault.Kind.NOW, "")))
        .containsOnly(Outcome.DONE);
    TableWriter writer = target.open(second, second.name(), first);
    assertThat(Rows.values(writer.current(Rows.text("1", null, null, null, null)).orElseThrow()))
        .containsExactly("1", "a", "it's \\ ?", "1.25", "2021-03-14 02:30:00+00");
    assertThat(refusal(target, writer, second, Rows.text("2", "b", "b", "1.25", null)))
        .startsWith("TARGET_ROW_EXISTS");

    TableDefinition third = table("life", false, ID, wider, note.named("remark"), price);
    assertThat(
            follow(
                target,
                second,
                third,
                new Alteration.DropIndex(unique),
                new Alteration.SetKey(List.of(), false),
                new Alteration.DropColumn("since"),
                new Alteration.SetNotNull("note", false),
                new Alteration.RenameColumn("note", "remark")))
        .containsOnly(Outcome.DONE);
    target
        .open(third, third.name(), second)
        .insert(List.of(Rows.text("1", "123456789", null, "1.25")));
    target.commit(checkpoint(2), List.of());

    TableName renamed = new TableName(SCHEMA, "afterlife");
    follow(
        target,
        third,
        third.named(renamed, List.of()),
        new Alteration.RenameTable(third.name(), renamed));
    assertThat(rows("select lefts from contract.afterlife"))
        .containsExactlyInAnyOrder("a", "123456789");
    follow(
        target,
        third.named(renamed, List.of()),
        third.named(renamed, List.of()),
        new Alteration.DropTable());
    assertThat(target.names().exists(renamed)).isFalse();
  }

  @Test
  void columnsThatExchangeTheirNamesDoSoOnceWhereverTheReplicatDies() {
    TargetSessions first = claimed(1);
    TableDefinition before = table("swapped", true, ID, LEFT, RIGHT);
    writer(first, before).insert(List.of(Rows.text("1", "l", "r")));
    first.applying().commit(checkpoint(1), List.of());
    Entry.Ddl swap =
        new Entry.Ddl(
            before,
            table("swapped", true, ID, RIGHT, LEFT),
            List.of(
                new Alteration.RenameColumn("lefts", "spare"),
                new Alteration.RenameColumn("rights", "lefts"),
                new Alteration.RenameColumn("spare", "rights")));
    for (int reached = 1; reached <= 3; reached++) {
      try (TargetSessions dying = claimed(1 + reached)) {
        swap.alterations()
            .subList(0, reached)
            .forEach(
                each ->
                    ((JdbcTarget) dying.applying())
                        .schema()
                        .at("0/1")
                        .follow(before.name(), each, swap, note -> {}));
      }
    }
    JdbcTarget last = (JdbcTarget) claimed(9).applying();
    follow(last, before, swap.table(), swap.alterations().toArray(Alteration[]::new));
    assertThat(rows("select lefts, rights from contract.swapped")).containsExactly("r|l");

    follow(last, before, swap.table(), swap.alterations().toArray(Alteration[]::new));
    assertThat(rows("select lefts, rights from contract.swapped")).containsExactly("l|r");
  }

  @Test
  void aWriterIsCompiledAnewOnceItsTableHasBeenAltered() {
    TargetSessions targets = claimed(1);
    TableDefinition table = table("altered", true, ID, LEFT, RIGHT);
    TableWriter writer = writer(targets, table.with(List.of(ID, LEFT), List.of("id")));
    execute("alter table contract.altered add rights int");
    writer.insert(List.of(Rows.text("1", "a")));

    assertThatThrownBy(() -> targets.applying().commit(checkpoint(1), List.of()))
        .isInstanceOfSatisfying(
            Fault.class, fault -> assertThat(fault.code()).isEqualTo(Code.PLAN_OUTDATED));
  }

  @Test
  void aColumnThatOnlyTheSourceHasStopsTheReplicatWithTheStatementThatFixesIt() {
    TargetSessions targets = claimed(1);
    create(targets, table("short", true, ID));
    TableDefinition longer = table("short", true, ID, LEFT);

    String message =
        catchThrowableOfType(
                Fault.class, () -> targets.applying().open(longer, longer.name(), null))
            .getMessage();
    assertThat(message).contains("Column lefts of contract.short");
    execute(message.replaceAll(".* To replicate it, run (.*), then RELOAD.*", "$1"));
    targets.applying().open(longer, longer.name(), null).insert(List.of(Rows.text("1", "a")));
  }

  @Test
  void twoSourceTablesAreNeverCreatedAsOne() {
    Table one = Table.of(table("one", true, ID));
    Table other = Table.of(table("other", true, ID));
    try (TargetDatabase database = openDatabase()) {
      assertThatThrownBy(
              () ->
                  ((SqlTargetDatabase) database)
                      .create(
                          List.of(one, other),
                          new NewTables(
                              Map.of(one.name(), one.name(), other.name(), one.name()),
                              NewTables.Occasion.COMMAND)))
          .hasMessageContaining("Both contract.one and contract.other");
      assertThat(database.names().exists(one.name())).isFalse();
    }
  }

  /** Follows one statement's alterations, and commits past it. */
  protected static List<Outcome> follow(
      JdbcTarget target, TableDefinition before, TableDefinition after, Alteration... alterations) {
    Entry.Ddl change = new Entry.Ddl(before, after, List.of(alterations));
    List<Outcome> outcomes =
        Stream.of(alterations)
            .map(
                each ->
                    target
                        .schema()
                        .at("0/1")
                        .follow(
                            after.name(),
                            each,
                            change,
                            note -> assertThat(note).doesNotContain("refused")))
            .toList();
    target.commit(checkpoint(0), List.of());
    return outcomes;
  }
}

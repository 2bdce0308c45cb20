package io.strait.node.spi.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every source promises. Each test begins with one empty table, which is captured. */
public abstract class SourceContract {
  /** A committed transaction, with the position that the source gave after it. */
  private record Read(long csn, List<Entry> changes, Position after) {
    List<String> ids() {
      return changes.stream().map(change -> id(((Entry.RowChange) change).result())).toList();
    }
  }

  private final String capture = "contract_" + UUID.randomUUID().toString().replace("-", "");
  private Journal journal;
  private SourceDatabase source;
  private TableName table;
  private Position registered;

  protected abstract String url();

  /** Its only column is the text {@code id}, its primary key. */
  protected abstract TableName createTable(String name);

  /** In one transaction. */
  protected abstract void insert(TableName table, String... ids);

  protected void dropDatabase() {}

  protected static String insertStatement(TableName table, String... ids) {
    return Stream.of(ids).collect(joining("'), ('", "insert into " + table + " values ('", "')"));
  }

  @BeforeEach
  void register(@TempDir Path folder) throws SQLException {
    table = createTable("captured");
    journal = Journal.open(new SqliteJournal(folder.resolve("journal.db")));
    Endpoint endpoint = new Endpoint(url(), null, null);
    Access access = new Access(endpoint, new Owner("cluster", "extract", 1), new Scope());
    source = Connectors.of(endpoint).openSource(access, journal);
    registered = source.register(capture, selection(table), note -> {});
  }

  @AfterEach
  void unregister() {
    source.unregister(capture);
    source.close();
    journal.close();
    dropDatabase();
  }

  @Test
  void theCapturedTablesTransactionsComeWholeAndInCommitOrder() {
    insert(table, "a", "b");
    insert(createTable("other"), "not captured");
    insert(table, "c");

    List<Read> read = readFrom(registered);
    assertThat(read).map(Read::ids).containsExactly(List.of("a", "b"), List.of("c"));
    assertThat(
            List.of(
                registered.csn(), read.get(0).csn(), read.get(0).after().csn(), read.get(1).csn()))
        .isSorted();
    assertThat(read).allMatch(each -> each.csn() < each.after().csn());
  }

  @Test
  void aLaterRunGetsExactlyWhatFollowsItsPosition() {
    insert(table, "a");
    insert(table, "b");
    List<Read> first = readFrom(registered);
    insert(table, "c");

    List<Read> second = readFrom(first.get(0).after());
    assertThat(second).map(Read::ids).containsExactly(List.of("b"), List.of("c"));
    assertThat(second.get(0).csn()).isEqualTo(first.get(1).csn());
  }

  @Test
  void aSnapshotHoldsExactlyTheTransactionsBelowItsPosition() {
    insert(table, "before");
    long sourceId = source.captured(capture).get(0).sourceId();
    List<String> ids = new ArrayList<>();
    long position;
    try (Snapshot snapshot = source.snapshot(capture, Set.of(sourceId))) {
      insert(table, "after");
      position = snapshot.position();
      try (Snapshot.Reader reader = snapshot.openReader()) {
        reader.read(
            snapshot.table(sourceId).orElseThrow(),
            "",
            rows -> rows.forEach(row -> ids.add(id(row))));
      }
    }

    assertThat(ids).containsExactly("before");
    assertThat(readFrom(registered))
        .map(each -> each.csn() < position)
        .containsExactly(true, false);
  }

  @Test
  void aTableThatJoinsIsAnnouncedBeforeItsChanges() {
    TableName late = createTable("late");
    insert(late, "before");
    assertThat(source.align(capture, selection(table, late), note -> {})).isTrue();
    insert(late, "after");

    List<Read> read = readFrom(registered);
    assertThat(read).hasSize(2);
    assertThat(read.get(0).changes())
        .singleElement()
        .isInstanceOfSatisfying(
            Entry.SchemaChange.class, joined -> assertThat(joined.table().name()).isEqualTo(late));
    assertThat(read.get(1).ids()).containsExactly("after");
  }

  /** Up to a new barrier, without the transactions that change nothing. */
  private List<Read> readFrom(Position start) {
    long end = source.barrier(capture);
    List<Read> read = new ArrayList<>();
    List<Entry> open = new ArrayList<>();
    source.fence();
    try (Source log = source.read(capture, start)) {
      Consumer<Entry> gather =
          entry -> {
            if (entry instanceof Entry.Commit) {
              long csn = ((Entry.Begin) open.remove(0)).csn();
              read.add(new Read(csn, List.copyOf(open), log.position()));
              open.clear();
            } else if (!(entry instanceof Entry.Barrier)) {
              open.add(entry);
            }
          };
      await()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                log.poll(gather, Duration.ofMillis(100));
                return log.position().csn() >= end;
              });
    }
    return read.stream().filter(each -> !each.changes().isEmpty()).toList();
  }

  private static Selection selection(TableName... tables) {
    return new Selection(Stream.of(tables).map(Selection::exactly).toList(), List.of());
  }

  private static String id(Row row) {
    return Rows.values(row).get(0);
  }
}

package io.strait.node.connector.jdbc.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** For the targets whose foreign keys no session can switch off. */
public abstract class EnforcedKeysContract extends JdbcTargetContract {
  private final TableDefinition parent = table("shelf", true, ID);
  private final TableDefinition child =
      table("book", true, ID, ID.named("shelf"), ID.named("sequel"));
  private final Cascade cascade =
      new Cascade(
          child.name(),
          List.of("shelf"),
          parent.name(),
          List.of("id"),
          true,
          false,
          null,
          child.name());

  @Test
  void tablesUnderAForeignKeyAreLoadedWrittenAndEmptiedInOrder() {
    TargetSessions targets = linked("");
    TableWriter shelves = targets.applying().open(parent, parent.name(), null);
    TableWriter books = targets.applying().open(child, child.name(), null);
    assertThat(targets.loading().mustBeLoadedBefore(child.name())).contains(parent.name());
    assertThat(List.of(shelves, books)).allMatch(TableWriter::needsOrder);

    shelves.insert(List.of(Rows.text("1")));
    books.insert(List.of(Rows.text("1", "1", "0")));
    targets.applying().truncate(List.of(parent.name(), child.name()));
    assertThat(targets.applying().isEmpty(parent.name())).isTrue();
  }

  @Test
  void aLoggedCascadeIsAppliedOnceThoughTheTargetCascades() {
    TargetSessions targets = linked(" on delete cascade");
    execute(
        "alter table contract.book add foreign key (sequel) references contract.book (id) on delete cascade");
    Target target = targets.applying();
    TableWriter shelves = filled(target, parent, "1", "2");
    // 8 is reached on two paths, 9 only through 8, and 7 refers to itself.
    TableWriter books = filled(target, child, "7,1,7", "8,1,7", "9,2,8", "10,2,10");
    target.commit(checkpoint(1), List.of());

    assertThat(shelves.delete(listed("1"))).isOne();
    assertThat(books.delete(listed("7,1,7", "8,1,7"))).isEqualTo(2);
    target.mark();
    assertThat(books.delete(listed("9,2,8"))).isOne();
    target.undo();
    assertThat(books.delete(listed("9,2,8"))).isOne();
    assertThat(books.delete(listed("9,2,8"))).isZero();
    target.commit(checkpoint(2), List.of());

    assertThat(books.delete(listed("10,2,10"))).isOne();
    assertThat(shelves.delete(listed("2"))).isOne();
    target.commit(checkpoint(3), List.of());
  }

  @Test
  void aKeyThatSetsColumnsIsFollowedByTheSourcesOwnUpdates() {
    Target target = linked(" on delete set null on update cascade").applying();
    TableWriter shelves = filled(target, parent, "1", "2");
    TableWriter books = filled(target, child, "7,1,0", "8,2,0");

    shelves.delete(listed("1"));
    assertThat(books.update(update("7,1,0", "7,,5"))).isOne();
    shelves.update(List.of(new TableWriter.Update(Rows.text("2"), Rows.text("3"), true)));
    assertThat(books.update(update("8,2,0", "8,3,0"))).isOne();
    target.commit(checkpoint(1), List.of());
    assertThat(books.current(listed("7,,").get(0)).map(Rows::values))
        .contains(Arrays.asList("7", null, "5"));

    shelves.delete(listed("3"));
    books.update(update("7,,5", "7,,6"));
    assertThatThrownBy(() -> target.commit(checkpoint(2), List.of()))
        .hasMessageContaining("would change 1 row of");
  }

  @Test
  void aCascadeThatTheSourceDidNotMakeIsNotCommitted() {
    TargetSessions targets = linked(" on delete cascade");
    Target target = targets.applying();
    TableWriter shelves = filled(target, parent, "1");
    filled(target, child, "7,1,0");
    target.commit(checkpoint(1), List.of());

    shelves.delete(listed("1"));
    shelves.insert(listed("1"));
    assertThatThrownBy(() -> target.commit(checkpoint(2), List.of()))
        .isInstanceOf(Rejection.class)
        .hasMessageContaining("that the source has not changed");
    target.rollback();
    assertThatThrownBy(() -> target.truncate(List.of(parent.name())))
        .hasMessageContaining("that the source has not changed");
    assertThat(target.isEmpty(child.name())).isFalse();

    // A source that logs no cascades tells of them instead.
    shelves.cascading(List.of(cascade)).delete(listed("1"));
    target.commit(checkpoint(2), List.of());
    assertThat(target.isEmpty(child.name())).isTrue();
  }

  private static TableWriter filled(Target target, TableDefinition table, String... rows) {
    TableWriter writer = target.open(table, table.name(), null);
    listed(rows).forEach(row -> writer.insert(List.of(row)));
    return writer;
  }

  private static List<TableWriter.Update> update(String before, String after) {
    return List.of(new TableWriter.Update(listed(before).get(0), listed(after).get(0), false));
  }

  /** Values between commas; an empty one is NULL. */
  private static List<Row> listed(String... rows) {
    return Stream.of(rows)
        .map(
            row ->
                Rows.text(
                    Stream.of(row.split(",", -1))
                        .map(value -> value.isEmpty() ? null : value)
                        .toList()))
        .toList();
  }

  @Test
  void aCascadeThatMySqlDoesNotLogIsRepeated() {
    TargetSessions targets = linked("");
    targets
        .applying()
        .open(parent, parent.name(), null)
        .insert(List.of(Rows.text("1"), Rows.text("2")));
    targets.applying().open(child, child.name(), null).insert(listed("7,1,0", "8,2,0"));
    Consumer<Entry.RowChange> repeater = targets.applying().repeater(parent, List.of(cascade));

    for (String shelf : List.of("1", "2")) {
      assertThat(targets.applying().isEmpty(child.name())).isFalse();
      repeater.accept(
          new Entry.RowChange(parent, Entry.Operation.DELETE, Rows.text(shelf), null, Map.of()));
    }
    assertThat(targets.applying().isEmpty(child.name())).isTrue();
  }

  private TargetSessions linked(String action) {
    TargetSessions targets = claimed(1);
    create(targets, Table.of(parent), Table.of(child));
    execute(
        "alter table contract.book add foreign key (shelf) references contract.shelf (id)"
            + action);
    return targets;
  }
}

package io.strait.node.connector.jdbc.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** For the targets whose foreign keys no session can switch off. */
public abstract class EnforcedKeysContract extends JdbcTargetContract {
  private final TableDefinition parent = table("shelf", true, ID);
  private final TableDefinition child = table("book", true, ID, ID.named("shelf"));

  @Test
  void tablesUnderAForeignKeyAreLoadedWrittenAndEmptiedInOrder() {
    TargetSessions targets = linked("");
    TableWriter shelves = targets.applying().open(parent, parent.name(), null);
    TableWriter books = targets.applying().open(child, child.name(), null);
    assertThat(targets.loading().mustBeLoadedBefore(child.name())).contains(parent.name());
    assertThat(List.of(shelves, books)).allMatch(TableWriter::needsOrder);

    shelves.insert(List.of(Rows.text("1")));
    books.insert(List.of(Rows.text("1", "1")));
    targets.applying().truncate(List.of(parent.name(), child.name()));
    assertThat(targets.applying().isEmpty(parent.name())).isTrue();
  }

  @Test
  void aCascadeThatWouldRunTwiceIsRefused() {
    TargetSessions targets = linked(" on delete cascade");

    assertThatThrownBy(() -> targets.applying().open(parent, parent.name(), null))
        .hasMessageContaining("would do again what the source has done");
  }

  @Test
  void aCascadeThatMySqlDoesNotLogIsRepeated() {
    TargetSessions targets = linked("");
    targets
        .applying()
        .open(parent, parent.name(), null)
        .insert(List.of(Rows.text("1"), Rows.text("2")));
    targets
        .applying()
        .open(child, child.name(), null)
        .insert(List.of(Rows.text("7", "1"), Rows.text("8", "2")));
    Consumer<Entry.RowChange> repeater =
        targets
            .applying()
            .repeater(
                parent,
                List.of(
                    new Cascade(
                        child.name(),
                        List.of("shelf"),
                        parent.name(),
                        List.of("id"),
                        true,
                        false,
                        null,
                        child.name())));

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

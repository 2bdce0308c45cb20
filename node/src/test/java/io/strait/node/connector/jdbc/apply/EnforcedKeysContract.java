package io.strait.node.connector.jdbc.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.TableDefinition;
import java.util.List;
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
  void aCascadeThatMySqlDoesNotLogIsRefusedBeforeTheStart() {
    ForeignKey key =
        new ForeignKey(
            "shelved",
            List.of("shelf"),
            parent.name(),
            List.of("id"),
            ForeignKey.Action.CASCADE,
            ForeignKey.Action.NO_ACTION);
    Table shape =
        new Table(
            child.name(),
            MySqlVendor.ENGINE,
            Table.of(child).fields(),
            List.of(),
            List.of(key),
            false);

    assertThatThrownBy(() -> create(claimed(1), shape))
        .hasMessageContainingAll("contract.book", "shelved", "ON DELETE CASCADE");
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

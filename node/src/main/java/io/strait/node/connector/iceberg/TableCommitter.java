package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.apply.Checkpoint;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** Gives tables their part of one publication, unless they have had it. */
final class TableCommitter {
  private static final int MOST_TRIES = 5;

  /** The last publication that a table has had of one replicat, and the try whose files it kept. */
  private record Mark(String series, long number, String attempt) {
    static Mark parse(String text) {
      String[] parts = text.split("-", -1);
      return new Mark(parts[0], Long.parseLong(parts[1]), parts[2]);
    }

    @Override
    public String toString() {
      return series + "-" + number + "-" + attempt;
    }
  }

  private final Catalogs catalog;
  private final String property;
  private final Publication publication;
  private final Consumer<String> notes;

  TableCommitter(Catalogs catalog, String writer, Publication publication, Consumer<String> notes) {
    this.catalog = catalog;
    this.publication = publication;
    this.notes = notes;
    property = "strait.publication." + writer;
  }

  /**
   * Returns whether the table had to be created.
   *
   * @param resumed whether an earlier run may have begun this
   */
  boolean commit(TableName name, boolean resumed) throws IOException {
    Optional<TableOperations> found = catalog.find(name);
    TableOperations table = found.orElseGet(() -> catalog.create(name));
    for (int tries = 1; ; tries++) {
      var draft = new Draft(table);
      Mark mark = markOf(draft.table());
      try {
        mark = mark != null ? mark : write(name, draft);
      } catch (CommitFailedException overtaken) {
        if (tries == MOST_TRIES) {
          throw overtaken;
        }
        continue;
      }
      if ((resumed || tries > 1) && mark.number() == publication.number()) {
        sweep(draft.table(), mark);
      }
      return found.isEmpty();
    }
  }

  /** Null if the table has yet to take the publication. */
  private @Nullable Mark markOf(Table table) {
    return Optional.ofNullable(table.properties().get(property))
        .map(Mark::parse)
        .filter(
            mark ->
                mark.series().equals(publication.series()) && mark.number() >= publication.number())
        .orElse(null);
  }

  private Mark write(TableName name, Draft draft) throws IOException {
    var mark =
        new Mark(
            publication.series(), publication.number(), UUID.randomUUID().toString().substring(24));
    Checkpoint reached = publication.state().checkpoint();
    draft.describe(
        Map.of(
            property,
            mark.toString(),
            "strait.position",
            Position.format(reached == null ? 0 : reached.csn())));
    String start = dataFolder(draft.table()) + "/" + mark + "-";
    var files = new AtomicInteger();
    try (var update = new TableUpdate(draft, () -> start + files.incrementAndGet() + ".parquet")) {
      for (String file : requireNonNull(publication.tables().get(name))) {
        Backlog.read(draft.table().io().newInputFile(file), update::apply);
      }
      update.finish();
      draft.table().updateProperties().set(property, mark.toString()).commit();
      draft.commit();
      update.remarks().forEach(remark -> notes.accept("Table " + name + " " + remark));
    }
    return mark;
  }

  /** Deletes the files of the tries that were not committed, and now cannot be. */
  private static void sweep(Table table, Mark kept) {
    String ofAnyTry = new Mark(kept.series(), kept.number(), "").toString();
    for (String file : ((Warehouse) table.io()).list(dataFolder(table))) {
      if (file.startsWith(ofAnyTry) && !file.startsWith(kept.toString())) {
        table.io().deleteFile(dataFolder(table) + "/" + file);
      }
    }
  }

  private static String dataFolder(Table table) {
    return table.location() + "/data";
  }
}

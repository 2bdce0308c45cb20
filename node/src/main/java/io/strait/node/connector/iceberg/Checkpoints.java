package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.handler.DeliveryState;
import io.strait.node.spi.connection.Owner;
import io.strait.persistence.change.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The replicat's own table, which has no rows. Its current snapshot names the owner, and the file
 * of the last {@link Publication}.
 *
 * <p>Invariant: a run commits only on top of its own last commit, or to claim the table from an
 * epoch that is not above its own.
 */
final class Checkpoints {
  private static final String EPOCH = "strait.epoch";
  private static final String RUN = "strait.run";
  private static final String FILE = "strait.file";
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "unused", Types.IntegerType.get()));
  private static final Map<String, String> NO_HISTORY =
      Map.of(TableProperties.MAX_SNAPSHOT_AGE_MS, "1", TableProperties.MIN_SNAPSHOTS_TO_KEEP, "1");

  private final Catalogs catalog;
  private final Warehouse warehouse;
  private final Owner owner;
  private final TableIdentifier name;
  private final String run = UUID.randomUUID().toString();
  private @Nullable TableOperations table;
  private String folder = "";
  private String file = "";
  private Publication last = Publication.first();
  private long files;

  Checkpoints(Catalogs catalog, Warehouse warehouse, Owner owner) {
    this.catalog = catalog;
    this.warehouse = warehouse;
    this.owner = owner;
    name = Catalogs.ofCheckpoints(writer());
  }

  /** The same for every run of the replicat, and for no other. */
  String writer() {
    return owner.cluster() + "_" + owner.process();
  }

  /** Returns the last publication, which some tables may still lack. */
  Publication claim() throws IOException {
    table = catalog.load(name).orElseGet(() -> catalog.create(name, SCHEMA, NO_HISTORY));
    var draft = new Draft(table);
    // Spark's removal of orphan files skips a name that begins so.
    folder = draft.table().location() + "/_pending";
    file = latest(draft).getOrDefault(FILE, "");
    if (file.isEmpty()) {
      file = store(last);
    }
    commit(draft);
    try (InputStream in = warehouse.newInputFile(file).newStream()) {
      last = Publication.decode(in.readAllBytes());
    }
    return last;
  }

  Publication decide(DeliveryState state, Map<TableName, List<String>> tables) throws IOException {
    var draft = new Draft(requireNonNull(table));
    if (!run.equals(latest(draft).get(RUN))) {
      throw new CommitFailedException("another writer has changed %s", name);
    }
    String earlier = file;
    last = new Publication(last.series(), last.number() + 1, state, tables);
    file = store(last);
    commit(draft);
    warehouse.deleteFile(earlier);
    return last;
  }

  /**
   * They are deleted once it is finished. They are listed, since a file that cannot be reached just
   * now would be said not to exist.
   */
  boolean hasFilesOf(Publication publication) {
    Set<String> names = new HashSet<>(warehouse.list(folder));
    return publication.files().stream()
        .allMatch(each -> names.contains(each.substring(each.lastIndexOf('/') + 1)));
  }

  OutputFile newFile() {
    return warehouse.newOutputFile(folder + "/" + owner.epoch() + "-" + run + "-" + files++);
  }

  /** Deletes what earlier runs left, once the last publication is finished. */
  void sweep() {
    for (String found : warehouse.list(folder)) {
      if (found.matches("\\d{1,18}-.*")
          && Long.parseLong(found.substring(0, found.indexOf('-'))) <= owner.epoch()
          && !file.endsWith("/" + found)) {
        warehouse.deleteFile(folder + "/" + found);
      }
    }
  }

  @Override
  public String toString() {
    return name.toString();
  }

  private Map<String, String> latest(Draft draft) {
    Snapshot snapshot = draft.table().currentSnapshot();
    Map<String, String> summary = snapshot == null ? Map.of() : snapshot.summary();
    if (Long.parseLong(summary.getOrDefault(EPOCH, "0")) > owner.epoch()) {
      throw owner.fenced();
    }
    return summary;
  }

  private String store(Publication publication) throws IOException {
    OutputFile stored = newFile();
    try (OutputStream out = stored.create()) {
      out.write(publication.encode());
    }
    return stored.location();
  }

  private void commit(Draft draft) {
    draft.describe(Map.of(EPOCH, Long.toString(owner.epoch()), RUN, run, FILE, file));
    draft.commit();
  }
}

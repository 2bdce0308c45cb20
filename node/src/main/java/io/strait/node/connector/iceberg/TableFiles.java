package io.strait.node.connector.iceberg;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The data files of a draft, with the rows that are added and removed before its next snapshot.
 * Rows are removed by position, which every reader of format 2 applies, and each data file has at
 * most one delete file of ours.
 */
final class TableFiles implements Closeable {
  /** A data file. */
  static final class Part {
    private final DataFile file;
    private final List<DeleteFile> deletes;
    private final boolean isNew;
    private final RoaringBitmap removed = new RoaringBitmap();

    private Part(DataFile file, List<DeleteFile> deletes, boolean isNew) {
      this.file = file;
      this.deletes = deletes;
      this.isNew = isNew;
    }

    DataFile file() {
      return file;
    }

    /** As of the last snapshot; too many if a delete file covers other data files too. */
    long deletedRows() {
      return deletes.stream().mapToLong(DeleteFile::recordCount).sum();
    }

    void remove(int position) {
      removed.add(position);
    }

    /** Since the last snapshot. */
    boolean isRemoved(int position) {
      return removed.contains(position);
    }

    RoaringBitmap gone(ParquetParts parquet) {
      RoaringBitmap gone = removed.clone();
      deletes.forEach(each -> parquet.readDeletes(each, file, gone));
      return gone;
    }

    private List<DeleteFile> ownDeletes() {
      return deletes.stream().filter(ContentFileUtil::isFileScoped).toList();
    }
  }

  private final Draft draft;
  private final Table table;
  private final ParquetParts parquet;
  private final List<Part> dropped = new ArrayList<>();
  private List<Types.NestedField> key = List.of();
  private @Nullable List<Part> parts;
  private @Nullable DataWriter<StructLike> open;
  private @Nullable KeySearch search;

  TableFiles(Draft draft, Supplier<String> newFile) {
    this.draft = draft;
    table = draft.table();
    parquet = new ParquetParts(table, newFile);
  }

  void keyBy(List<Types.NestedField> columns) {
    if (columns.equals(key)) {
      return;
    }
    endSearch();
    if (open == null
        && dropped.isEmpty()
        && parts != null
        && parts.stream().noneMatch(TableFiles::isChanged)) {
      parts = null; // to be read again, with that column's bounds
    }
    key = columns;
  }

  long targetBytes() {
    return PropertyUtil.propertyAsLong(
        table.properties(),
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  boolean isEmpty() {
    return open == null && planned().isEmpty();
  }

  /** Oldest first. */
  List<Part> parts() {
    seal();
    return List.copyOf(planned());
  }

  void add(StructLike row) {
    if (open == null) {
      open = parquet.newData();
    }
    open.write(row);
    if (parquet.isFull(open, this::targetBytes)) {
      seal();
    }
  }

  void clear() {
    drop(parts());
  }

  void find(List<List<@Nullable Object>> keys, KeySearch.Finder finder) {
    if (!keys.isEmpty()) {
      search = search != null ? search : new KeySearch(parquet, key);
      search.find(parts(), keys, finder);
    }
  }

  /** Also the rows that have been removed. */
  void readAll(Part part, java.util.function.ObjIntConsumer<StructLike> reader) {
    parquet.read(part.file, table.schema().columns(), Expressions.alwaysTrue(), reader);
  }

  /** Moves the rows of these files into new ones. */
  void rewrite(List<Part> old, Consumer<StructLike> edit) {
    for (Part part : old) {
      RoaringBitmap gone = part.gone(parquet);
      readAll(
          part,
          (row, position) -> {
            if (!gone.contains(position)) {
              edit.accept(row);
              add(row);
            }
          });
    }
    drop(old);
  }

  void commit() {
    List<Part> changed = parts().stream().filter(TableFiles::isChanged).toList();
    if (!changed.isEmpty() || !dropped.isEmpty()) {
      RowDelta delta = table.newRowDelta();
      for (Part part : changed) {
        if (part.isNew) {
          delta.addRows(part.file);
        }
        if (!part.removed.isEmpty()) {
          delta.addDeletes(parquet.writeDeletes(part.file, part.gone(parquet)));
          part.ownDeletes().forEach(delta::removeDeletes);
        }
      }
      for (Part part : dropped) {
        delta.removeRows(part.file);
        part.ownDeletes().forEach(delta::removeDeletes);
      }
      addSnapshot(delta);
    }
  }

  /** Says that no row has changed, so that those who read a table's changes skip it. */
  void commitRewrite() {
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    parts().stream().filter(part -> part.isNew).forEach(part -> rewrite.addFile(part.file));
    for (Part part : dropped) {
      rewrite.deleteFile(part.file);
      part.ownDeletes().forEach(rewrite::deleteFile);
    }
    addSnapshot(rewrite);
  }

  @Override
  public void close() throws IOException {
    endSearch();
    if (open != null) {
      open.close();
    }
  }

  private static boolean isChanged(Part part) {
    return part.isNew || !part.removed.isEmpty();
  }

  private void addSnapshot(SnapshotUpdate<?> update) {
    endSearch();
    draft.add(update);
    dropped.clear();
    parts = null;
  }

  private void drop(List<Part> old) {
    endSearch();
    planned().removeAll(new HashSet<>(old));
    for (Part part : old) {
      if (part.isNew) {
        table.io().deleteFile(part.file.location());
      } else {
        dropped.add(part);
      }
    }
  }

  private void endSearch() {
    if (search != null) {
      search.close();
      search = null;
    }
  }

  private void seal() {
    DataWriter<StructLike> full = open;
    if (full != null) {
      open = null;
      planned().add(new Part(ParquetParts.closed(full).toDataFile(), List.of(), true));
    }
  }

  private List<Part> planned() {
    if (parts == null) {
      List<String> bounded =
          key.stream()
              .limit(1)
              .map(field -> table.schema().findColumnName(field.fieldId()))
              .filter(Objects::nonNull)
              .toList();
      List<Part> found = new ArrayList<>();
      try (CloseableIterable<FileScanTask> tasks =
          table.newScan().includeColumnStats(bounded).planFiles()) {
        tasks.forEach(task -> found.add(new Part(task.file(), task.deletes(), false)));
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      found.sort(Comparator.comparing(part -> part.file.dataSequenceNumber()));
      parts = found;
    }
    return parts;
  }
}

package io.strait.node.connector.iceberg;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads and writes a table's data files and delete files. */
final class ParquetParts {
  /** A row group is held in memory whole, and a few rows can be large. */
  private static final Map<String, String> IN_LITTLE_MEMORY =
      Map.of(
          TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Integer.toString(16 << 20),
          TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, "1",
          TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT, "100");

  /** So that a position fits an int, and a file's deletes are quick to write again. */
  static final int MOST_ROWS = 8_000_000;

  private static final int ROWS_BETWEEN_LOOKS = 256;

  private static final ClassLoader NO_RESOURCES =
      new ClassLoader(ParquetParts.class.getClassLoader()) {
        @Override
        public java.net.@Nullable URL getResource(String name) {
          return null;
        }
      };

  private final Table table;
  private final Supplier<String> newFile;
  private int rows;

  ParquetParts(Table table, Supplier<String> newFile) {
    this.table = table;
    this.newFile = newFile;
  }

  DataWriter<StructLike> newData() {
    rows = 0;
    try {
      return withoutHadoopFiles(() -> Parquet.writeData(table.io().newOutputFile(newFile.get())))
          .setAll(IN_LITTLE_MEMORY)
          .forTable(table)
          .createWriterFunc((schema, type) -> InternalWriter.createWriter(schema, type))
          .build();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** To be asked after each row. */
  boolean isFull(DataWriter<StructLike> writer, LongSupplier targetBytes) {
    return ++rows >= MOST_ROWS
        || (rows % ROWS_BETWEEN_LOOKS == 0 && writer.length() >= targetBytes.getAsLong());
  }

  /** A row has these columns first. */
  void read(
      DataFile file,
      List<Types.NestedField> columns,
      Expression filter,
      java.util.function.ObjIntConsumer<StructLike> reader) {
    List<Types.NestedField> wanted = new ArrayList<>(columns);
    wanted.add(MetadataColumns.ROW_POSITION);
    read(
        table.io().newInputFile(file),
        new Schema(wanted),
        filter,
        row -> reader.accept(row, Math.toIntExact(row.get(columns.size(), Long.class))));
  }

  void readDeletes(DeleteFile deletes, DataFile of, RoaringBitmap into) {
    if (deletes.content() != FileContent.POSITION_DELETES) {
      throw new Fault(
          Code.TARGET_REFUSED,
          "Another writer has left equality deletes in " + table.location() + ".",
          "Have it rewrite the table's data files, then START the replicat.");
    }
    read(
        table.io().newInputFile(deletes),
        DeleteSchemaUtil.pathPosSchema(),
        Expressions.equal(MetadataColumns.DELETE_FILE_PATH.name(), of.location()),
        row -> {
          if (of.location().equals(row.get(0, String.class))) {
            into.add(Math.toIntExact(row.get(1, Long.class)));
          }
        });
  }

  DeleteFile writeDeletes(DataFile of, RoaringBitmap positions) {
    try {
      PositionDeleteWriter<StructLike> writer =
          withoutHadoopFiles(() -> Parquet.writeDeletes(table.io().newOutputFile(newFile.get())))
              .setAll(IN_LITTLE_MEMORY)
              .setAll(table.properties())
              .withSpec(table.spec())
              .metricsConfig(MetricsConfig.forPositionDelete())
              .buildPositionWriter();
      try (writer) {
        PositionDelete<StructLike> delete = PositionDelete.create();
        positions.stream().forEach(position -> writer.write(delete.set(of.location(), position)));
      }
      return writer.toDeleteFile();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static DataWriter<StructLike> closed(DataWriter<StructLike> writer) {
    try (writer) {
      return writer;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /**
   * A writer needs nothing of Hadoop's XML files, and parsing them takes longer than a small file.
   */
  private static <T> T withoutHadoopFiles(Supplier<T> builder) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(NO_RESOURCES);
    try {
      return builder.get();
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private static void read(
      InputFile file, Schema schema, Expression filter, Consumer<StructLike> reader) {
    try (CloseableIterable<StructLike> found =
        Parquet.read(file)
            .project(schema)
            .filter(filter)
            .createReaderFunc(type -> InternalReader.create(schema, type))
            .build()) {
      found.forEach(reader);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

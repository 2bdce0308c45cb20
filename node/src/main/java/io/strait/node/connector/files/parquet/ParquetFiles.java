package io.strait.node.connector.files.parquet;

import io.strait.config.props.FileProps;
import io.strait.node.connector.files.FileFormat;
import io.strait.node.connector.files.Layout;
import io.strait.node.connector.files.avro.AvroRecords;
import io.strait.node.connector.handler.Shape;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetRuntimeException;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** Parquet files. Their records wait in Avro's encoding, which has checked every value. */
public final class ParquetFiles implements FileFormat.Factory {
  /** A row group is held in memory until it is full. */
  private static final long ROW_GROUP_BYTES = 32 << 20;

  private static final int DICTIONARY_BYTES = 8 << 20;

  @Override
  public FileFormat open(FileProps props) {

    var noSiteFiles = new Configuration(false);
    return new AvroRecords(props.format()) {

      @Override
      public Sink start(Shape shape, OutputStream file) throws IOException {
        List<Layout.Field> fields = layout(shape).all();
        return new Rows(
            new Builder(new Staged(file), new ParquetRows(shape.objectName(), fields))
                .withConf(noSiteFiles)
                .withCompressionCodec(CompressionCodecName.valueOf(props.compression().name()))
                .withRowGroupSize(ROW_GROUP_BYTES)
                .withMinRowCountForPageSizeCheck(1)
                .withMaxRowCountForPageSizeCheck(100)
                .withDictionaryPageSize(
                    Math.max(4096, Math.min(1 << 20, DICTIONARY_BYTES / fields.size())))
                .build());
      }
    };
  }

  private static final class Rows implements FileFormat.Sink {
    private final ParquetWriter<Decoder> writer;
    private @Nullable BinaryDecoder reused;

    Rows(ParquetWriter<Decoder> writer) {
      this.writer = writer;
    }

    @Override
    public void accept(byte[] data, int from, int length) throws IOException {
      reused = DecoderFactory.get().binaryDecoder(data, from, length, reused);
      writer.write(reused);
    }

    @Override
    public void close() throws IOException {
      try {
        writer.close();
      } catch (ParquetRuntimeException wrapped) {
        Throwable cause = wrapped;
        while (cause != null && !(cause instanceof IOException)) {
          cause = cause.getCause();
        }
        if (cause == null) {
          throw wrapped;
        }
        throw new IOException(cause.getMessage(), wrapped);
      }
    }
  }

  private static final class Builder extends ParquetWriter.Builder<Decoder, Builder> {
    private final ParquetRows rows;

    Builder(OutputFile file, ParquetRows rows) {
      super(file);
      this.rows = rows;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // it is abstract
    protected WriteSupport<Decoder> getWriteSupport(Configuration unused) {
      return rows;
    }
  }

  /** A file that is open already. */
  private record Staged(OutputStream file) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      return new PositionOutputStream() {
        private long position;

        @Override
        public long getPos() {
          return position;
        }

        @Override
        public void write(int b) throws IOException {
          file.write(b);
          position++;
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
          file.write(bytes, from, length);
          position += length;
        }

        @Override
        public void close() throws IOException {
          file.close();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}

package io.strait.node.connector.files.avro;

import io.strait.config.props.FileProps;
import io.strait.node.connector.files.FileFormat;
import io.strait.node.connector.handler.Shape;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;

/** Avro's object container files. */
public final class AvroFiles implements FileFormat.Factory {
  @Override
  public FileFormat open(FileProps props) {

    CodecFactory codec =
        switch (props.compression()) {
          case UNCOMPRESSED -> CodecFactory.nullCodec();
          case SNAPPY -> CodecFactory.snappyCodec();
          case GZIP -> CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL);
          case ZSTD -> CodecFactory.zstandardCodec(CodecFactory.DEFAULT_ZSTANDARD_LEVEL);
        };
    return new AvroRecords(props.format()) {

      @Override
      public Sink start(Shape shape, OutputStream file) throws IOException {
        var writer = new DataFileWriter<>(new GenericDatumWriter<>()).setCodec(codec);
        writer.setFlushOnEveryBlock(false);
        writer.create(AvroSchemas.of(shape.table(), layout(shape), props.format()), file);
        return new Container(writer);
      }

      @Override
      public Optional<String> schema(Shape shape) {
        return Optional.of(AvroSchemas.of(shape.table(), layout(shape), props.format()).toString());
      }
    };
  }

  private record Container(DataFileWriter<Object> writer) implements FileFormat.Sink {
    @Override
    public void accept(byte[] data, int from, int length) throws IOException {
      writer.appendEncoded(ByteBuffer.wrap(data, from, length));
    }

    @Override
    public void close() throws IOException {
      writer.close();
    }
  }
}

package io.strait.node.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.props.FormatProps;
import io.strait.node.connector.handler.Bytes;
import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.RecordFormat;
import io.strait.node.connector.handler.Shape;
import io.strait.node.connector.handler.text.TextFormats;
import java.io.IOException;
import java.io.OutputStream;

/** A text file, with a record on each line. */
final class Lines implements FileFormat {
  private final RecordFormat format;
  private final byte[] delimiter;

  Lines(FormatProps props) {
    format = TextFormats.of(props);
    delimiter = props.lineDelimiter().getBytes(UTF_8);
  }

  @Override
  public void write(Change change, Bytes out) {
    format.write(change, out);
    out.write(delimiter);
  }

  @Override
  public Sink start(Shape shape, OutputStream file) {
    return new Sink() {
      @Override
      public void accept(byte[] data, int from, int length) throws IOException {
        file.write(data, from, length);
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }
}

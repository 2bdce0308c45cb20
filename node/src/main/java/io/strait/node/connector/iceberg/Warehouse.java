package io.strait.node.connector.iceberg;

import io.strait.config.props.HadoopProps;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.slf4j.LoggerFactory;

/** The files of all tables, for Iceberg's library and for us. The library's threads use it too. */
final class Warehouse implements FileIO {
  private static final Pattern CLUSTER = Pattern.compile("hdfs:(//[^/]*)?");

  private interface Action<T> {
    T on(Volume volume) throws IOException;
  }

  private final HadoopProps hadoop;
  private final Scope scope;
  private final Map<String, Volume> clusters = new HashMap<>();

  Warehouse(HadoopProps hadoop, Scope scope) {
    this.hadoop = hadoop;
    this.scope = scope;
  }

  /** A table's metadata holds whole locations. */
  static String absolute(String location) {
    return location.contains(":")
        ? location
        : "file://" + Path.of(location).toAbsolutePath().normalize();
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Stored(location, with(location, volume -> volume.input(location)));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new OutputFile() {
      @Override
      public PositionOutputStream create() {
        return new Counted(with(location, volume -> volume.create(location)));
      }

      @Override
      public PositionOutputStream createOrOverwrite() {
        return create(); // no name is used twice
      }

      @Override
      public String location() {
        return location;
      }

      @Override
      public InputFile toInputFile() {
        return newInputFile(location);
      }
    };
  }

  @Override
  public void deleteFile(String location) {
    with(
        location,
        volume -> {
          volume.delete(location);
          return location;
        });
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  List<String> list(String folder) {
    return with(folder, volume -> volume.list(folder));
  }

  boolean moveUnlessTaken(String from, String to) {
    return with(from, volume -> volume.moveUnlessTaken(from, to));
  }

  void moveIfThere(String from, String to) {
    try {
      volumeOf(from).move(from, to);
    } catch (FileNotFoundException | NoSuchFileException deleted) {
      LoggerFactory.getLogger(Warehouse.class).debug("A later commit has been there", deleted);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public synchronized void close() {
    var all = new Scope();
    clusters.values().forEach(scope::remove);
    clusters.values().forEach(all::add);
    all.abort();
  }

  private <T> T with(String location, Action<T> action) {
    try {
      return action.on(volumeOf(location));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private synchronized Volume volumeOf(String location) throws IOException {
    Matcher cluster = CLUSTER.matcher(location);
    if (location.startsWith("file:") || location.startsWith("/")) {
      return new LocalVolume();
    } else if (!cluster.lookingAt()) {
      throw new Fault(
          Code.TARGET_REFUSED,
          "The catalog has a table at " + location + ", and only file: and hdfs: can be written.",
          "Give the catalog a warehouse there, then START the replicat.");
    }
    Volume volume = clusters.get(cluster.group());
    if (volume == null) {
      volume = new HdfsVolume(hadoop, location);
      clusters.put(cluster.group(), volume);
      scope.add(volume);
    }
    return volume;
  }

  /** Given Hadoop's own kind of file, Parquet would open it again, without the handler's login. */
  private record Stored(String location, InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return file.newStream();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }

  private static final class Counted extends PositionOutputStream {
    private final OutputStream out;
    private long position;
    private boolean closed;

    Counted(OutputStream out) {
      this.out = out;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int b) throws IOException {
      out.write(b);
      position++;
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      out.write(bytes, from, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        out.close();
      }
    }
  }
}

package io.strait.node.connector.iceberg;

import io.strait.config.props.HadoopProps;
import io.strait.node.connector.hadoop.Hadoop;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.InputFile;

/** One HDFS cluster, under the handler's login. */
final class HdfsVolume implements Volume {
  private final Hadoop hadoop;
  private final org.apache.hadoop.hdfs.DistributedFileSystem hdfs;

  HdfsVolume(HadoopProps props, String location) throws IOException {
    hadoop = new Hadoop(props);
    hdfs = hadoop.open(location);
  }

  @Override
  public InputFile input(String file) {
    return HadoopInputFile.fromPath(path(file), hdfs, hadoop.configuration());
  }

  @Override
  public OutputStream create(String file) throws IOException {
    hadoop.renew();
    return hdfs.create(path(file), false);
  }

  @Override
  public void delete(String file) throws IOException {
    hdfs.delete(path(file), false);
  }

  @Override
  public List<String> list(String folder) throws IOException {
    hadoop.renew();
    try {
      return Stream.of(hdfs.listStatus(path(folder)))
          .map(file -> file.getPath().getName())
          .toList();
    } catch (FileNotFoundException missing) {
      return List.of();
    }
  }

  @Override
  public boolean moveUnlessTaken(String from, String to) throws IOException {
    return hdfs.rename(path(from), path(to));
  }

  @Override
  public void move(String from, String to) throws IOException {
    hdfs.rename(path(from), path(to), org.apache.hadoop.fs.Options.Rename.OVERWRITE);
  }

  @Override
  public void close() throws IOException {
    hdfs.close();
  }

  private static org.apache.hadoop.fs.Path path(String location) {
    return new org.apache.hadoop.fs.Path(location);
  }
}

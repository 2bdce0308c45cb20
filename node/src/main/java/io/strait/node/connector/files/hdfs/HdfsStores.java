package io.strait.node.connector.files.hdfs;

import io.strait.config.props.FileProps;
import io.strait.node.connector.files.Store;
import io.strait.node.connector.hadoop.Hadoop;
import io.strait.node.support.run.Scope;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Finds the cluster that a handler's root is in. */
public final class HdfsStores implements Store.Factory {
  @Override
  public Store open(FileProps props, Scope scope) throws IOException {
    var hadoop = new Hadoop(props.hdfs().orElseThrow());
    String root = props.root().isEmpty() ? "." : props.root();
    DistributedFileSystem hdfs = hadoop.open(root);
    try {
      return new HdfsStore(hadoop, hdfs, hdfs.makeQualified(new Path(root)), scope);
    } catch (IllegalArgumentException unusable) {
      hdfs.close();
      throw Hadoop.unusable(root, unusable);
    }
  }
}

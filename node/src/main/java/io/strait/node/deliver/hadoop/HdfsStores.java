package io.strait.node.deliver.hadoop;

import io.strait.config.props.FileProps;
import io.strait.node.database.Scope;
import io.strait.node.deliver.files.Store;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Finds the cluster that a handler's root is in. */
public final class HdfsStores implements Store.Factory {
  @Override
  public Store open(FileProps props, Scope scope) throws IOException {
    var hadoop = new Hadoop(props.hdfs().orElseThrow());
    try {
      var root = new Path(props.root().isEmpty() ? "." : props.root());
      URI cluster =
          root.toUri().getAuthority() != null
              ? root.toUri()
              : FileSystem.getDefaultUri(hadoop.configuration());
      if (!"hdfs".equals(cluster.getScheme())) {
        throw new Fault(
            Code.BAD_PARAMETERS,
            "No core-site.xml on gg.classpath sets fs.defaultFS to an HDFS cluster, and the hdfs"
                + " handler never writes elsewhere.",
            "Add that file's folder to gg.classpath, or begin the path with hdfs://host:port, then"
                + " START the replicat.");
      }
      var hdfs =
          (DistributedFileSystem)
              hadoop.asUser(() -> FileSystem.newInstance(cluster, hadoop.configuration()));
      return new HdfsStore(hadoop, hdfs, hdfs.makeQualified(root), scope);
    } catch (IllegalArgumentException unusable) {
      if (unusable.getCause() instanceof java.net.UnknownHostException host) {
        throw new IOException("the host " + host.getMessage() + " is unknown", host);
      }
      throw new Fault(
          Code.BAD_PARAMETERS,
          Fault.sentence("HDFS cannot use " + props.root() + ": " + unusable.getMessage()),
          "Correct the path or the site files, then START the replicat.");
    }
  }
}

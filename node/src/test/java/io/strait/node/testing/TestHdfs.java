package io.strait.node.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** A real NameNode and DataNode on loopback, in this JVM, which all tests share. */
public final class TestHdfs {
  private static TestHdfs shared;

  private final Path folder = Files.createTempDirectory("strait-hdfs-");
  private final MiniDFSCluster cluster;
  private final String url;

  private TestHdfs() throws IOException {
    var settings = new Configuration();
    settings.setInt("dfs.replication", 1);
    settings.setInt("dfs.namenode.safemode.extension", 0);
    settings.setBoolean("fs.automatic.close", false);
    cluster = new MiniDFSCluster.Builder(settings, folder.resolve("data").toFile()).build();
    cluster.waitActive();
    url = "hdfs://127.0.0.1:" + cluster.getNameNodePort();
    Files.writeString(
        folder.resolve("core-site.xml"),
        """
        <configuration>
          <property><name>fs.defaultFS</name><value>%s</value></property>
          <property><name>dfs.replication</name><value>1</value></property>
          <property><name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name><value>5</value></property>
          <property><name>dfs.client.block.write.locateFollowingBlock.retries</name><value>12</value></property>
        </configuration>
        """
            .formatted(url()));
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> org.apache.hadoop.fs.FileUtil.fullyDelete(folder.toFile())));
  }

  public static synchronized TestHdfs shared() {
    try {
      shared = shared == null ? new TestHdfs() : shared;
      return shared;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String url() {
    return url;
  }

  /** For {@code gg.classpath}. */
  public Path siteFolder() {
    return folder;
  }

  public org.apache.hadoop.hdfs.DistributedFileSystem files() throws IOException {
    return cluster.getFileSystem();
  }

  /** Copies a folder to a local one that is not there yet. */
  public Path download(String from, Path to) throws IOException {
    files()
        .copyToLocalFile(
            false,
            new org.apache.hadoop.fs.Path(from),
            new org.apache.hadoop.fs.Path(to.toUri()),
            true);
    return to;
  }

  public void stopNameNode() {
    cluster.shutdownNameNode(0);
  }

  public void startNameNode() throws IOException {
    cluster.restartNameNode(0, false);
    cluster.triggerHeartbeats();
    cluster.waitActive();
    cluster.waitClusterUp();
  }
}

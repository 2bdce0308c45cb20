package io.strait.node.connector.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.props.FileProps;
import io.strait.config.props.PropsParser;
import io.strait.node.connector.handler.DeliveryTarget;
import io.strait.node.connector.handler.Records;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestHdfs;
import io.strait.persistence.change.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsStoreIT extends PublisherContract {
  private static final TestHdfs HDFS = TestHdfs.shared();
  private static final TableDefinition NOTES = Records.notes("Notes");

  @TempDir Path folder;

  private static String props(String root) {
    return "type=hdfs\nformat=json_row\nformat.metaColumnsTemplate=\nrootFilePath="
        + root
        + "\ngg.classpath=/none/*:"
        + HDFS.siteFolder();
  }

  @Override
  int commits() {
    return 1;
  }

  @Override
  Store newStore(String name) throws IOException {
    return FileHandler.store(
        (FileProps) PropsParser.parse("", Records.props(props("/contract/" + name))), new Scope());
  }

  @Test
  void aLostNameNodeAndAFullQuotaAreRetried() throws IOException {
    var root = new org.apache.hadoop.fs.Path("/retried");
    try (DeliveryTarget target = Records.open(props("/retried"), 1)) {
      target.claim();
      Records.insert(target, NOTES, "1", "kept");
      Records.publish(target, 1);
      HDFS.files().setQuota(root, Long.MAX_VALUE, 1);
      Records.insert(target, NOTES, "2", "again");
      assertFault(() -> Records.publish(target, 2), Code.TARGET_UNAVAILABLE, "quota");
      HDFS.files().setQuota(root, Long.MAX_VALUE, -1);
    }
    HDFS.stopNameNode();
    try (DeliveryTarget target = Records.open(props("/retried"), 1)) {
      assertFault(target::claim, Code.TARGET_UNAVAILABLE, HDFS.url());
    } finally {
      HDFS.startNameNode();
    }
    try (DeliveryTarget target = Records.open(props("/retried"), 1)) {
      assertThat(target.claim().checkpoint()).isEqualTo(Records.checkpoint(1));
      Records.insert(target, NOTES, "2", "again");
      Records.publish(target, 2);
    }

    Path copy = HDFS.download("/retried", folder.resolve("copy"));
    assertThat(Delivered.lines(copy))
        .containsExactly("{\"id\":1,\"body\":\"kept\"}", "{\"id\":2,\"body\":\"again\"}");
    assertThat(copy.relativize(Delivered.files(copy).get(0)).toString())
        .matches("shop\\.notes/shop\\.notes_[-_.0-9]{23}\\.json");
  }

  @Test
  void withoutSiteFilesItNeverWritesToTheLocalDisk() {
    try (DeliveryTarget target = Records.open("type=hdfs\nrootFilePath=" + folder, 1)) {
      assertFault(target::claim, Code.BAD_PARAMETERS, "gg.classpath");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theClusterMayBeNamedInThePath() throws IOException {
    try (DeliveryTarget target =
        Records.open("type=hdfs\nrootFilePath=" + HDFS.url() + "/named", 1)) {
      target.claim();
      Records.insert(target, Records.notes("a:b c"), "1", "x");
      Records.publish(target, 1);
    }
    assertThat(HDFS.files().listStatus(new org.apache.hadoop.fs.Path("/named/shop.a%3Ab c")))
        .hasSize(1);
  }

  private static void assertFault(Runnable action, Code code, String mention) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            Fault.class, fault -> assertThat(fault.code()).as("%s", fault).isEqualTo(code))
        .hasMessageContaining(mention);
  }
}

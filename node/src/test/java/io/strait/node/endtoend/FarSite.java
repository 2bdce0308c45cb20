package io.strait.node.endtoend;

import io.strait.config.api.Reply;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestProxy;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A second cluster, with another secret, that a test's pumps reach through a link which can be
 * broken.
 */
final class FarSite implements BeforeEachCallback, AfterEachCallback {
  static final TestCluster FAR =
      TestCluster.builder().secret("the secret of the far cluster").start();
  private static final String TOKEN =
      FAR.cli().reply(Reply.NewToken.class, "add token near, role pump").token();

  final TestProxy link = TestProxy.to(FAR.node(0).port());
  private final Ends ends;

  FarSite(Ends ends) {
    this.ends = ends;
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    ends.addConnections();
    ends.run("add connection @_far, url 'http://127.0.0.1:" + link.port() + "', password " + TOKEN);
    run("add connection @_tgt, url '" + ends.target.url() + "'");
  }

  String rmthost() {
    return "RMTHOST 127.0.0.1, MGRPORT " + link.port() + "\n";
  }

  /** As {@link Ends#run}. */
  String run(String commands) {
    return FAR.script(ends.named(commands));
  }

  String refusal(String command) {
    return ends.refusal(FAR, command);
  }

  void replicatParams(String statements) {
    FAR.importParams(ends.replicat, ends.named("REPLICAT @_rep\n" + statements));
  }

  /**
   * Starts an extract of the schema public, and a pump of these statements into the trail
   * {@code @_far}.
   */
  void startPump(String statements) {
    startPump("public", statements);
  }

  void startPump(String schema, String statements) {
    ends.extractParams("SEQUENCE %1$s.*;\nTABLE %1$s.*;".formatted(schema));
    pumpParams(statements);
    ends.run(
        "add extract @_ext, tranlog, begin now\nadd extract @_pump, exttrailsource @\nstart @_*\nwait @_pump");
  }

  void pumpParams(String statements) {
    Ends.NODE.importParams(
        ends.named("@_pump"),
        ends.named("EXTRACT @_pump\n" + rmthost() + "RMTTRAIL @_far\n" + statements));
  }

  /** It follows DDL, and maps the schema public after these statements. */
  void startReplicat(String maps) {
    replicatParams(
        "USERIDALIAS @_tgt\nDDL INCLUDE MAPPED\n" + maps + "\nMAP public.*, TARGET public.*;");
    run("add replicat @_rep, exttrail @_far\nstart @_rep");
  }

  @Override
  public void afterEach(ExtensionContext context) {
    run("stop @_*\ndelete @_*");
    ends.run("stop @_*\ndelete connection @_far");
    link.close();
  }
}

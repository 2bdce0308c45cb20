package io.strait.node.cluster.membership;

import io.strait.node.cluster.secrets.ShownIdentity;
import io.strait.node.cluster.secrets.TlsIdentity;
import io.strait.node.support.threads.Threads;
import java.security.KeyPair;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** TLS between nodes. Each end must show the cluster's key, which only its secret opens. */
final class ClusterTls implements SSLEngineProvider {
  private final KeyPair keys;
  private @Nullable SSLContext context;

  private ClusterTls(KeyPair keys) {
    this.keys = keys;
  }

  /** A node that expects no peers makes no certificate until somebody connects. */
  static SSLEngineProviderSetup setup(KeyPair keys, boolean expectsPeers) {
    ClusterTls tls = new ClusterTls(keys);
    if (expectsPeers) {
      Threads.start("certificate", tls::context);
    }
    return SSLEngineProviderSetup.create(system -> tls);
  }

  private synchronized SSLContext context() {
    if (context == null) {
      context =
          new ShownIdentity(TlsIdentity.selfSigned(keys, "CN=Strait node", List.of())).context();
    }
    return context;
  }

  @Override
  public SSLEngine createServerSSLEngine(String host, int port) {
    SSLEngine engine = engine(false);
    engine.setNeedClientAuth(true);
    return engine;
  }

  @Override
  public SSLEngine createClientSSLEngine(String host, int port) {
    return engine(true);
  }

  private SSLEngine engine(boolean client) {
    SSLEngine engine = context().createSSLEngine();
    engine.setUseClientMode(client);
    engine.setEnabledProtocols(new String[] {ShownIdentity.PROTOCOL});
    return engine;
  }

  @Override
  public Option<Throwable> verifyClientSession(String host, SSLSession session) {
    return Option.empty(); // the handshake has checked the key
  }

  @Override
  public Option<Throwable> verifyServerSession(String host, SSLSession session) {
    return Option.empty();
  }
}

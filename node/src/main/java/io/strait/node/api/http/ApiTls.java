package io.strait.node.api.http;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import io.strait.config.access.NodeTrust;
import io.strait.config.access.SecretKeys;
import io.strait.config.access.SecretProof;
import io.strait.node.cluster.membership.NodeOptions;
import io.strait.node.cluster.secrets.NodeSecrets;
import io.strait.node.cluster.secrets.ShownIdentity;
import io.strait.node.cluster.secrets.TlsIdentity;
import java.security.KeyPair;
import java.util.List;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * The API's certificate: the operator's, or else one that proves the secret. That one has the
 * cluster's key, which tokens name, from the time that the journal has been read.
 */
final class ApiTls {
  private final NodeSecrets secrets;
  private final boolean isOperators;
  private final String salt = SecretKeys.newSalt();
  private final ShownIdentity shown;

  ApiTls(NodeOptions.@Nullable Certificate own, NodeSecrets secrets) {
    this.secrets = secrets;
    isOperators = own != null;
    shown =
        new ShownIdentity(
            own != null
                ? TlsIdentity.read(own.chain(), own.key())
                : proving(TlsIdentity.newKeyPair(), NodeTrust.STARTING));
  }

  void show(KeyPair clusterKey) {
    if (!isOperators && !shown.publicKey().equals(clusterKey.getPublic())) {
      shown.replaceWith(proving(clusterKey, "CN=Strait node"));
    }
  }

  private TlsIdentity proving(KeyPair keys, String subject) {
    List<String> proofs =
        secrets.all().stream()
            .map(secret -> SecretProof.make(secret.keys(), salt, keys.getPublic()))
            .toList();
    return TlsIdentity.selfSigned(keys, subject, proofs);
  }

  HttpsConfigurator configurator() {
    return new HttpsConfigurator(shown.context()) {
      @Override
      public void configure(HttpsParameters connection) {
        SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
        parameters.setProtocols(new String[] {ShownIdentity.PROTOCOL});
        connection.setSSLParameters(parameters);
      }
    };
  }
}

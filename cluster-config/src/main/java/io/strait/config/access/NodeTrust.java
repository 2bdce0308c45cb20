package io.strait.config.access;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Decides, during the TLS handshake and so before anything is sent, whether a server may be given a
 * credential. A cluster's own certificate is known by that very credential, under any host name.
 * Any other must come from a trusted authority, and name the host.
 */
public final class NodeTrust extends X509ExtendedTrustManager {
  /** The subject of the certificate that a node shows until it has read its cluster's key. */
  public static final String STARTING = "CN=Strait node that is starting";

  /** Says why a server is not trusted, and what to do. */
  public static final class Unverified extends CertificateException {
    private final boolean starting;

    private Unverified(String reason, boolean starting) {
      super(reason);
      this.starting = starting;
    }

    /** Whether it may be trusted in a moment. */
    public boolean isStarting() {
      return starting;
    }
  }

  private interface Recognition {
    boolean knows(X509Certificate certificate) throws CertificateException;
  }

  private final Recognition ownCluster;
  private final String ifOtherCluster;
  private final @Nullable Authorities authorities;

  private NodeTrust(
      Recognition ownCluster, String ifOtherCluster, @Nullable Authorities authorities) {
    this.ownCluster = ownCluster;
    this.ifOtherCluster = ifOtherCluster;
    this.authorities = authorities;
  }

  /** With no authorities, it trusts only a node that proves to have the secret. */
  public static SSLSocketFactory bySecret(SecretKeys secret, @Nullable Authorities authorities) {
    return new NodeTrust(
            certificate -> SecretProof.holds(secret, certificate),
            "its cluster has another secret; check the address and the secret, or use a token",
            authorities)
        .sockets();
  }

  public static SSLSocketFactory byToken(Token token, Authorities authorities) {
    return new NodeTrust(
            certificate -> token.isOf(certificate.getPublicKey()),
            "its cluster did not issue the token; check the address and the token",
            authorities)
        .sockets();
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    if (ownCluster.knows(chain[0])) {
      return;
    } else if (chain[0].getSubjectX500Principal().getName().equals(STARTING)) {
      throw new Unverified("it has not reached its journal database yet", true);
    } else if (!SecretProof.in(chain[0]).isEmpty()) {
      throw new Unverified(ifOtherCluster, false);
    } else if (authorities == null) {
      throw new Unverified(
          "its certificate does not prove that it has the secret; use a token", false);
    }
    try {
      authorities.load().checkServerTrusted(chain, authType, socket);
    } catch (CertificateException refused) {
      Throwable cause = refused;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new Unverified(
          "its certificate is not trusted ("
              + cause.getMessage()
              + "); use a host name that it holds, and name its authority's PEM file in STRAIT_CA",
          false);
    }
  }

  private SSLSocketFactory sockets() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, new TrustManager[] {this}, null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw onlyForClientSockets();
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    throw onlyForClientSockets();
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw onlyForClientSockets();
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    throw onlyForClientSockets();
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    throw onlyForClientSockets();
  }

  private static CertificateException onlyForClientSockets() {
    return new CertificateException("only a server at the far end of a socket can be verified");
  }
}

package io.strait.node.cluster.secrets;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** What one end of TLS shows the other. It can be replaced while a server listens. */
public final class ShownIdentity extends X509ExtendedKeyManager {
  public static final String PROTOCOL = "TLSv1.3";

  /** An alias is an index, so that a handshake in progress keeps the identity that it chose. */
  private final List<TlsIdentity> shown = new CopyOnWriteArrayList<>();

  public ShownIdentity(TlsIdentity first) {
    shown.add(first);
  }

  public void replaceWith(TlsIdentity next) {
    shown.add(next);
  }

  public PublicKey publicKey() {
    return shown.get(shown.size() - 1).chain().get(0).getPublicKey();
  }

  /** Of a peer whose certificate it asks for, it accepts only one that has the same key. */
  public SSLContext context() {
    try {
      SSLContext context = SSLContext.getInstance(PROTOCOL);
      context.init(new KeyManager[] {this}, new TrustManager[] {new SameKey()}, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private @Nullable String aliasFor(String... keyTypes) {
    int last = shown.size() - 1;
    return List.of(keyTypes).contains(shown.get(last).key().getAlgorithm())
        ? Integer.toString(last)
        : null;
  }

  @Override
  public @Nullable String chooseEngineServerAlias(String type, Principal[] issuers, SSLEngine end) {
    return aliasFor(type);
  }

  @Override
  public @Nullable String chooseEngineClientAlias(
      String[] types, Principal[] issuers, SSLEngine end) {
    return aliasFor(types);
  }

  @Override
  public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket end) {
    return aliasFor(type);
  }

  @Override
  public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket end) {
    return aliasFor(types);
  }

  @Override
  public String[] getServerAliases(String type, Principal[] issuers) {
    return Stream.ofNullable(aliasFor(type)).toArray(String[]::new);
  }

  @Override
  public String[] getClientAliases(String type, Principal[] issuers) {
    return getServerAliases(type, issuers);
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return shown.get(Integer.parseInt(alias)).chain().toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return shown.get(Integer.parseInt(alias)).key();
  }

  private final class SameKey implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      if (!Arrays.equals(chain[0].getPublicKey().getEncoded(), publicKey().getEncoded())) {
        throw new CertificateException("it is not a node of this cluster");
      }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}

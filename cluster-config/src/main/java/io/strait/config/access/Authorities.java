package io.strait.config.access;

import io.strait.config.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** Who may vouch for an operator's own certificate: those in STRAIT_CA, or else the JVM's. */
public final class Authorities {
  private final List<X509Certificate> named;

  public Authorities(Map<String, String> env) {
    String file = env.getOrDefault("STRAIT_CA", "");
    named = file.isBlank() ? List.of() : readCertificates(Path.of(file), "STRAIT_CA");
  }

  /**
   * The certificates of a PEM file, at least one. An error names the setting that gave the file.
   */
  public static List<X509Certificate> readCertificates(Path file, String setting) {
    List<X509Certificate> certificates;
    try (InputStream in = Files.newInputStream(file)) {
      certificates =
          CertificateFactory.getInstance("X.509").generateCertificates(in).stream()
              .map(X509Certificate.class::cast)
              .toList();
    } catch (IOException unreadable) {
      throw new InputException(setting + " names " + file + ", which cannot be read; check it");
    } catch (CertificateException malformed) {
      certificates = List.of();
    }
    if (certificates.isEmpty()) {
      throw new InputException(
          setting + " names " + file + ", which is not a list of certificates; give a PEM file");
    }
    return certificates;
  }

  /**
   * Not done up front: the JVM's store is slow to read, and a cluster's own certificate needs none.
   */
  X509ExtendedTrustManager load() {
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (X509Certificate certificate : named) {
        store.setCertificateEntry(Integer.toString(store.size()), certificate);
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(named.isEmpty() ? null : store);
      return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }
}

package io.strait.config.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A name in a node's certificate that only a holder of the secret can have made for that
 * certificate's key. Copied into a certificate with another key, it proves nothing.
 */
public final class SecretProof {
  private static final String PREFIX = "urn:strait:proof:";
  private static final Pattern FORM = Pattern.compile(PREFIX + "[0-9a-f]{32}:[0-9a-f]{64}");

  /** The secret and the one that it replaces. Each is slow to check. */
  private static final int MOST = 2;

  private SecretProof() {}

  public static String make(SecretKeys secret, String salt, PublicKey key) {
    HexFormat hex = HexFormat.of();
    byte[] proof = secret.derive(salt, "certificate " + hex.formatHex(key.getEncoded()));
    return PREFIX + salt + ":" + hex.formatHex(proof);
  }

  static boolean holds(SecretKeys secret, X509Certificate certificate)
      throws CertificateParsingException {
    for (String proof : in(certificate)) {
      String salt = proof.substring(PREFIX.length(), proof.lastIndexOf(':'));
      String expected = make(secret, salt, certificate.getPublicKey());
      if (MessageDigest.isEqual(expected.getBytes(UTF_8), proof.getBytes(UTF_8))) {
        return true;
      }
    }
    return false;
  }

  static List<String> in(X509Certificate certificate) throws CertificateParsingException {
    Collection<List<?>> names = certificate.getSubjectAlternativeNames();
    return names == null
        ? List.of()
        : names.stream()
            .map(name -> String.valueOf(name.get(1)))
            .filter(FORM.asMatchPredicate())
            .limit(MOST)
            .toList();
  }
}

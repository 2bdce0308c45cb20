package io.strait.node.cluster.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.strait.config.InputException;
import io.strait.config.access.Authorities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A private key and its certificate, followed by those of its authorities. */
public record TlsIdentity(PrivateKey key, List<X509Certificate> chain) {
  private static final Pattern PKCS8 =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");
  private static final Map<String, String> SIGNATURES =
      Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

  public static KeyPair newKeyPair() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The URIs are its alternative names. */
  public static TlsIdentity selfSigned(KeyPair keys, String subject, List<String> uris) {
    return new TlsIdentity(
        keys.getPrivate(), List.of(Certificates.selfSigned(keys, subject, uris)));
  }

  /** The operator's own, from PEM files. */
  public static TlsIdentity read(Path certificateFile, Path keyFile) {
    List<X509Certificate> chain = Authorities.readCertificates(certificateFile, "--tls-cert");
    PublicKey certified = chain.get(0).getPublicKey();
    String pkcs8 = readKey(keyFile);
    try {
      PrivateKey key =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pkcs8)));
      if (arePair(key, certified)) {
        return new TlsIdentity(key, chain);
      }
      throw notItsKey();
    } catch (GeneralSecurityException | IllegalArgumentException otherKind) {
      throw notItsKey();
    }
  }

  private static String readKey(Path file) {
    Matcher key;
    try {
      key = PKCS8.matcher(Files.readString(file, ISO_8859_1));
    } catch (IOException unreadable) {
      throw new InputException("--tls-key names " + file + ", which cannot be read; check it");
    }
    if (!key.find()) {
      throw new InputException(
          "--tls-key takes an unencrypted PKCS #8 key; convert it with: openssl pkcs8 -topk8 -nocrypt -in "
              + file);
    }
    return key.group(1);
  }

  private static boolean arePair(PrivateKey key, PublicKey certified)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(SIGNATURES.getOrDefault(key.getAlgorithm(), key.getAlgorithm()));
    signature.initSign(key);
    signature.update(certified.getEncoded());
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    signature.update(certified.getEncoded());
    return signature.verify(signed);
  }

  private static InputException notItsKey() {
    return new InputException(
        "--tls-key is not the key of the first certificate in --tls-cert; give the pair that belongs together");
  }

  @Override
  public String toString() {
    return chain.get(0).getSubjectX500Principal().getName(); // never the key
  }
}

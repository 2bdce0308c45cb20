package io.strait.node.replication.transform.expression;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** The functions on bytes. */
final class Binaries {
  private Binaries() {}

  /** The value's bytes, if there is room to spell them out. */
  static byte[] bounded(Value value) {
    byte[] bytes = value.bytes();
    Value.requireRoomFor(2L * bytes.length);
    return bytes;
  }

  static Value toHex(Value value) {
    return Value.of(HexFormat.of().withUpperCase().formatHex(bounded(value)));
  }

  static Value fromHex(Value digits) {
    try {
      return Value.of(HexFormat.of().parseHex(digits.characters().strip()));
    } catch (IllegalArgumentException notHex) {
      throw new InvalidValue(digits, "is not pairs of hexadecimal digits");
    }
  }

  static Value toBase64(Value value) {
    return Value.of(Base64.getEncoder().encodeToString(bounded(value)));
  }

  static Value fromBase64(Value text) {
    try {
      return Value.of(Base64.getDecoder().decode(text.characters().replaceAll("\\s", "")));
    } catch (IllegalArgumentException notBase64) {
      throw new InvalidValue(text, "is not Base64");
    }
  }

  static Value toNumber(Value value) {
    byte[] bytes = value.bytes();
    if (bytes.length > Long.BYTES) {
      throw new InvalidValue(value, "has more than the eight bytes that @NUMBIN takes");
    }
    return Value.of(new BigDecimal(new BigInteger(1, bytes)));
  }

  static Mac hmac(@Nullable SecretKey key) {
    if (key == null) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "@KEYEDHASH works only in a TABLE statement, so that the value reaches no trail.",
          "Move it to the extract's parameters, then START the process.");
    }
    try {
      Mac mac = Mac.getInstance(key.getAlgorithm());
      mac.init(key);
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  static MessageDigest sha1() {
    try {
      return MessageDigest.getInstance("SHA-1");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-1", e);
    }
  }
}

package io.strait.node.replication.transform.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.names.NamePattern;
import io.strait.persistence.change.DataType.Kind;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * {@code @RANGE}. Processes on different nodes and releases share a table by it, so the hash must
 * never change: SHA-1 over each value's text and a zero byte, with the byte FF for NULL, of which
 * the first eight bytes are taken as a number with no sign.
 */
final class Ranges {
  private Ranges() {}

  /** The share, the number of shares, and perhaps columns. */
  static Evaluator of(List<Evaluator> arguments, Scope scope) {
    List<Evaluator> columns =
        arguments.size() > 2 ? arguments.subList(2, arguments.size()) : key(scope);
    return Evaluator.of(
        Kind.INT32,
        context -> {
          MessageDigest hash = Binaries.sha1();
          for (Evaluator column : columns) {
            Value value = column.evaluate(context);
            if (value.isPresent()) {
              hash.update(canonical(value).getBytes(UTF_8));
              hash.update((byte) 0);
            } else if (value.state() == Value.State.NULL) {
              hash.update((byte) 0xFF);
            } else {
              return value;
            }
          }
          int shares = arguments.get(1).evaluate(context).wholeNumber();
          long share = Long.remainderUnsigned(ByteBuffer.wrap(hash.digest()).getLong(), shares) + 1;
          return Value.of(share == arguments.get(0).evaluate(context).wholeNumber());
        });
  }

  private static List<Evaluator> key(Scope scope) {
    List<String> chosen = scope.environment().keyColumns();
    List<String> key = chosen.isEmpty() ? scope.table().key() : chosen;
    if (key.isEmpty()) {
      throw scope.fault(
          "uses @RANGE, but the table has no key",
          "Name columns that never change, as in @RANGE (1, 2, id).");
    }
    return key.stream().map(name -> Columns.bare(NamePattern.exactly(name), scope)).toList();
  }

  /** Equal keys fall in one share, even after their column was widened. */
  private static String canonical(Value value) {
    if (value.kind() == Kind.DECIMAL && value.text().contains(".")) {
      return StringUtils.stripEnd(StringUtils.stripEnd(value.text(), "0"), ".");
    }
    return value.kind() == Kind.CHAR ? StringUtils.stripEnd(value.text(), " ") : value.text();
  }
}

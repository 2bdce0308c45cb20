package io.strait.node.connector.mysql.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.jdbc.apply.BoundSql;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.support.fault.Code;
import io.strait.persistence.sql.Sql;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs a statement that would not fit a packet, to which the server answers by closing the
 * connection. Its large values go ahead in pieces, into variables of the session.
 */
final class LargeValues {
  /** Above what rows are searched by, since a variable has a collation of its own. */
  private static final int LONGEST_INLINE = 4000;

  private static final Pattern QUOTED_OR_PARAMETER = Pattern.compile("`[^`]*+`|'[^']*+'|\\?");

  private final TargetSession writing;
  private final long largestPacket;

  LargeValues(TargetSession writing, long largestPacket) {
    this.writing = writing;
    this.largestPacket = largestPacket;
  }

  /** A character takes three bytes at most, and an escaped byte two. */
  int execute(BoundSql command, ToIntFunction<BoundSql> execution) {
    if (command.size() * 4 < largestPacket) {
      return execution.applyAsInt(command);
    }
    List<String> variables = new ArrayList<>();
    try {
      return execution.applyAsInt(sendAhead(command, variables));
    } finally {
      variables.forEach(variable -> writing.execute("set " + variable + " = null"));
    }
  }

  private BoundSql sendAhead(BoundSql command, List<String> variables) {
    String text = command.text();
    BoundSql rest = new BoundSql("");
    int copied = 0;
    int index = 0;
    for (Matcher token = QUOTED_OR_PARAMETER.matcher(text); token.find(); ) {
      if (token.group().equals("?")) {
        rest.add(text.substring(copied, token.start()));
        copied = token.end();
        Storage type = command.types().get(index);
        Object value = command.values().get(index++);
        if (value == null || BoundSql.sizeOf(value) <= LONGEST_INLINE) {
          rest.add("?", type, value);
        } else {
          String variable = "@strait_value_" + variables.size();
          variables.add(variable);
          send(variable, type, value);
          rest.add(variable);
        }
      }
    }
    if (rest.add(text.substring(copied)).size() >= largestPacket) {
      throw tooLarge(rest.size());
    }
    return rest;
  }

  /** Beyond the packet's size, CONCAT would give NULL with only a warning. */
  private void send(String variable, Storage type, Object value) {
    byte[] bytes =
        value instanceof ByteBuffer buffer
            ? Storage.array(buffer)
            : value.toString().getBytes(UTF_8);
    if (bytes.length > largestPacket) {
      throw tooLarge(bytes.length);
    }
    int step = (int) Math.min(largestPacket / 4, 4 << 20);
    for (int from = 0; from < bytes.length; from += step) {
      byte[] piece = Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + step));
      writing.execute(
          new BoundSql("set " + variable + " = ")
              .add(from == 0 ? "?" : "concat(" + variable + ", ?)", type, ByteBuffer.wrap(piece)));
    }
    if (!(value instanceof ByteBuffer)) {
      writing.execute("set " + variable + " = convert(" + variable + " using utf8mb4)");
    }
    long held = writing.write(open -> Sql.number(open, "select length(" + variable + ")"));
    if (held != bytes.length) {
      throw tooLarge(4L * bytes.length);
    }
  }

  private Rejection tooLarge(long bytes) {
    return new Rejection(
        Code.TARGET_REJECTED_ROW,
        "the row needs a max_allowed_packet above "
            + bytes
            + " bytes, and the server's is "
            + largestPacket);
  }
}

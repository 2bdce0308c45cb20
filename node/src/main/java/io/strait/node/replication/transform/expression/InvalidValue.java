package io.strait.node.replication.transform.expression;

import org.apache.commons.lang3.StringUtils;

/** A value cannot be used as asked. An {@link Evaluator} turns this into an INVALID result. */
public final class InvalidValue extends RuntimeException {
  private static final int MOST_SHOWN = 40;

  InvalidValue(String reason) {
    super(reason, null, false, false);
  }

  InvalidValue(Value value, String complaint) {
    this(
        "'"
            + StringUtils.abbreviate(value.text(), MOST_SHOWN).replaceAll("\\p{Cc}", "?")
            + "' "
            + complaint);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}

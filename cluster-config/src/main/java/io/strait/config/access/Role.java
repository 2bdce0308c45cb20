package io.strait.config.access;

import java.util.Locale;

/** What a token may do. Each of the first three includes those before it. */
public enum Role {
  VIEWER,
  OPERATOR,
  ADMINISTRATOR,
  /** Another cluster's, which may write trails and nothing else. */
  PUMP;

  public boolean includes(Role needed) {
    return this == needed || this == ADMINISTRATOR || (this == OPERATOR && needed == VIEWER);
  }

  /** As messages spell it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}

package io.strait.config.props;

import java.util.List;

/**
 * One row of the table of properties.
 *
 * @param name as the manual spells it; a final {@code *} stands for any ending
 * @param reason why it has no effect, or what to do in its place
 * @param harmless the values with which a refused property asks for what is done anyway
 */
record Property(String name, Status status, String reason, List<String> harmless) {
  enum Status {
    BUILT,
    NO_EFFECT,
    REFUSED
  }

  boolean matches(String typed) {
    return name.endsWith("*")
        ? typed.regionMatches(true, 0, name, 0, name.length() - 1)
        : typed.equalsIgnoreCase(name);
  }
}

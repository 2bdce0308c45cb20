package io.strait.config.expression;

import java.util.List;

/**
 * The arguments that a function takes: its slots, of which the last {@code step} may repeat.
 *
 * @param step the arguments past the least come in groups of this many
 */
record Signature(int least, int most, int step, List<Slot> slots) {
  /** What may stand in one place. */
  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  enum Slot {
    VALUE,
    /** Text in quotes of either kind. */
    CONSTANT,
    STATE("PRESENT", "NULL", "MISSING", "INVALID"),
    ABSENCE("NULL", "MISSING", "INVALID"),
    PADDING("LEFT", "LEFTSPACE", "RIGHT", "RIGHTZERO"),
    UNIT("DD", "HH", "MI", "SS");

    final List<String> keywords;

    Slot(String... keywords) {
      this.keywords = List.of(keywords);
    }
  }

  static Signature values(int least, int most) {
    return new Signature(least, most, 1, List.of(Slot.VALUE));
  }

  static Signature values(int count) {
    return values(count, count);
  }

  static Signature atLeast(int least) {
    return repeating(least, 1, Slot.VALUE);
  }

  static Signature of(int least, Slot... slots) {
    return new Signature(least, slots.length, 1, List.of(slots));
  }

  static Signature repeating(int least, int step, Slot... slots) {
    return new Signature(least, Integer.MAX_VALUE, step, List.of(slots));
  }

  Slot slot(int index) {
    int repeated = slots.size() - step;
    return slots.get(index < repeated ? index : repeated + (index - repeated) % step);
  }

  boolean takes(int count) {
    return count >= least && count <= most && (count - least) % step == 0;
  }
}

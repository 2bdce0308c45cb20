package io.strait.node.api.selftest;

import static java.util.stream.Collectors.joining;

import io.strait.config.rules.Conversion;
import java.util.Set;

/** The two scratch schemas, and what follows from their engines. */
record Pairing(Scratch source, Scratch target) {
  /** The trait of values that only their own engine is asked to hold. */
  static final String OWN = "own";

  boolean isOneEngine() {
    return source.dialect().text("engine").equals(target.dialect().text("engine"));
  }

  Set<Conversion> conversions() {
    return isOneEngine() ? Set.of() : target.dialect().conversions();
  }

  /** As {@code --convert} takes them. */
  String conversionOptions() {
    return conversions().stream().map(Conversion::option).collect(joining(","));
  }

  boolean targetHas(String trait) {
    return trait.equals(OWN) ? isOneEngine() : !target.dialect().texts("lacks").contains(trait);
  }
}

package io.strait.config.params;

import io.strait.config.names.NamePattern;
import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.RowOperation;
import io.strait.config.rules.Truncates;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parameters that bind to the TABLE and MAP statements below them, as they stand now. */
final class Toggles {
  final Set<RowOperation> operations = EnumSet.allOf(RowOperation.class);
  final Set<ApplyMode> modes = EnumSet.noneOf(ApplyMode.class);
  final ErrorRulesDraft errors = new ErrorRulesDraft();

  /** The parameters in force that ask for whole rows. */
  final Set<String> wholeRows = new HashSet<>();

  Truncates truncates = Truncates.DEFAULT;
  boolean keepsFilteredRows;
  @Nullable NamePattern catalog;

  /** NOUSEANSISQLQUOTES. */
  boolean doubleQuotesMakeText;

  /** Those given since the last TABLE or MAP, and their places. */
  private final Map<String, Integer> unbound = new LinkedHashMap<>();

  static <T> void set(Set<T> set, T member, boolean present) {
    if (present) {
      set.add(member);
    } else {
      set.remove(member);
    }
  }

  void given(String name, int start) {
    unbound.putIfAbsent(name, start);
  }

  void bound() {
    unbound.clear();
  }

  void noteUnbound(Notes notes) {
    unbound.forEach(
        (name, start) -> notes.noEffect(start, name, "no TABLE or MAP statement follows it"));
  }
}

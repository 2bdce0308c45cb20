package io.strait.config.params;

import io.strait.config.names.NamePattern;
import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.ColumnMatches;
import io.strait.config.rules.RowOperation;
import io.strait.config.rules.Truncates;
import io.strait.config.syntax.Cursor;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parameters that bind to the TABLE and MAP statements below them, as they stand now. */
final class Toggles {
  private static final int MOST_MATCHES = 1000;

  final Set<RowOperation> operations = EnumSet.allOf(RowOperation.class);
  final Set<ApplyMode> modes = EnumSet.noneOf(ApplyMode.class);
  final ErrorRulesDraft errors = new ErrorRulesDraft();

  /** The parameters in force that ask for whole rows. */
  final Set<String> wholeRows = new HashSet<>();

  Truncates truncates = Truncates.DEFAULT;
  boolean keepsFilteredRows;
  ColumnMatches columnMatches = ColumnMatches.NONE;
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

  /** What follows COLMATCH. */
  void matchColumns(Cursor in, int start) {
    var names = new ArrayList<>(columnMatches.names());
    var prefixes = new ArrayList<>(columnMatches.prefixes());
    var suffixes = new ArrayList<>(columnMatches.suffixes());
    switch (in.keyword(List.of("NAMES", "PREFIX", "SUFFIX", "RESET"))) {
      case "NAMES" -> {
        NamePattern target = Clauses.column(in);
        in.skipBlanks();
        if (!in.accept('=')) {
          throw in.expected("=", "write COLMATCH NAMES target = source");
        }
        names.add(new ColumnMatches.Renamed(target, Clauses.column(in)));
      }
      case "PREFIX" -> prefixes.add(Clauses.column(in));
      case "SUFFIX" -> suffixes.add(Clauses.column(in));
      default -> {
        columnMatches = ColumnMatches.NONE;
        return;
      }
    }
    if (names.size() + prefixes.size() + suffixes.size() > MOST_MATCHES) {
      throw in.error(
          start,
          "more than "
              + MOST_MATCHES
              + " COLMATCH rules are in force; use COLMATCH RESET, or COLMAP");
    }
    columnMatches =
        new ColumnMatches(List.copyOf(names), List.copyOf(prefixes), List.copyOf(suffixes));
    given("COLMATCH", start);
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

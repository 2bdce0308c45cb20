package io.strait.config.rules;

import io.strait.config.names.NamePattern;
import java.util.List;
import java.util.stream.Stream;

/** The COLMATCH rules in force: how a source's column finds a target's column of another name. */
public record ColumnMatches(
    List<Renamed> names, List<NamePattern> prefixes, List<NamePattern> suffixes) {
  public static final ColumnMatches NONE = new ColumnMatches(List.of(), List.of(), List.of());

  public record Renamed(NamePattern target, NamePattern source) {}

  /** Whether a rule speaks of this column of the source. */
  public boolean concerns(String column) {
    return names.stream().anyMatch(each -> each.source().matches(column))
        || stemsOf(column).count() > 1;
  }

  /** Whether NAMES sends the one to the other. */
  public boolean renames(String source, String target) {
    return names.stream()
        .anyMatch(each -> each.source().matches(source) && each.target().matches(target));
  }

  /** Whether they are the same but for prefixes and suffixes, on either side. */
  public boolean areAlike(String source, String target) {
    return stemsOf(source).anyMatch(stem -> stemsOf(target).anyMatch(stem::equalsIgnoreCase));
  }

  /** The name, and what is left of it without a prefix, a suffix, or one of each. */
  private Stream<String> stemsOf(String name) {
    return Stream.concat(Stream.of(name), without(prefixes, name, true))
        .flatMap(stem -> Stream.concat(Stream.of(stem), without(suffixes, stem, false)));
  }

  private static Stream<String> without(List<NamePattern> affixes, String name, boolean atStart) {
    return affixes.stream()
        .flatMap(
            affix -> {
              int length = affix.text().length();
              int rest = name.length() - length;
              boolean has =
                  rest > 0
                      && name.regionMatches(
                          !affix.quoted(), atStart ? 0 : rest, affix.text(), 0, length);
              return has
                  ? Stream.of(atStart ? name.substring(length) : name.substring(0, rest))
                  : Stream.empty();
            });
  }
}

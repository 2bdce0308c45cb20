package io.strait.config.rules;

import io.strait.config.InputException;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Spelling;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** What CONVERT makes of a kind of value that a target cannot hold. */
public enum Conversion {
  ZERO_DATES_NULL,
  NUL_CHARACTERS_REMOVE,
  OUT_OF_RANGE_DATES_CLAMP,
  OUT_OF_RANGE_DATES_NULL,
  EMPTY_STRINGS_NULL,
  EMPTY_STRINGS_BLANK;

  /** The kind of value, as CONVERT names it. */
  public String rule() {
    return name().substring(0, name().lastIndexOf('_')).replace("_", "");
  }

  public String action() {
    return name().substring(name().lastIndexOf('_') + 1);
  }

  /** Its line in a replicat's file. */
  public String parameter() {
    return "CONVERT " + rule() + " " + action();
  }

  /** As {@code --convert} takes it. */
  public String option() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-').replaceFirst("-(\\w+)$", "=$1");
  }

  /** Reads what follows CONVERT. */
  public static Conversion read(Cursor in) {
    String rule = in.keyword(Stream.of(values()).map(Conversion::rule).distinct().toList());
    List<Conversion> choices =
        Stream.of(values()).filter(each -> each.rule().equals(rule)).toList();
    List<String> actions = choices.stream().map(Conversion::action).toList();
    return choices.get(actions.indexOf(in.keyword(actions)));
  }

  /** Reads the value of {@code --convert}. */
  public static Set<Conversion> parseOptions(String text) {
    Set<Conversion> chosen = EnumSet.noneOf(Conversion.class);
    for (String typed : text.split(",", -1)) {
      Conversion next =
          Stream.of(values())
              .filter(each -> each.option().equalsIgnoreCase(typed.replaceAll("\\s", "")))
              .findFirst()
              .orElseThrow(
                  () ->
                      new InputException(
                          "--convert has no rule '"
                              + typed.strip()
                              + "'; use "
                              + Spelling.alternatives(
                                  Stream.of(values()).map(Conversion::option).toList())));
      if (next.contradicts(chosen)) {
        throw new InputException(
            "--convert has two actions for one rule; keep only " + next.option() + " or the other");
      }
      chosen.add(next);
    }
    return chosen;
  }

  public boolean contradicts(Set<Conversion> others) {
    return others.stream().anyMatch(other -> other != this && other.rule().equals(rule()));
  }
}

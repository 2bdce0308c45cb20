package io.strait.config.params;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.EventRule;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Shaping;
import io.strait.config.syntax.Cursor;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code MAP name, TARGET name, options;}. */
final class MapStatement {
  private static final OptionTable OPTIONS =
      OptionTable.of(
              ShapingDraft.OPTIONS
                  + " TARGET SQLEXEC EVENTACTIONS  REPERROR MAPEXCEPTION COMPARECOLS RESOLVECONFLICT "
                  + Stream.of(ApplyMode.values())
                      .map(mode -> mode.name() + " " + mode.opposite())
                      .collect(Collectors.joining(" ")))
          .unused("trails describe their own tables", "DEF+ TARGETDEF+")
          .unused("the extract decides what a trail holds", "GETBEFORECOLS+")
          .unused("every column is mapped", "MAPINVISIBLECOLUMNS")
          .unused(
              "memory, batching and timing are automatic",
              "THREAD+ THREADRANGE+ COORDINATED INSERTAPPEND NOINSERTAPPEND MAPALLCOLUMNS")
          .refusing(
              "EXITPARAM  CHARSET COLCHARSET COLS COLSEXCEPT"
                  + " TOKENS SQLPREDICATE NOMAPINVISIBLECOLUMNS PARTITIONOBJID");

  /**
   * Keeps parsing linear. The replicat itself notices a statement that a later wildcard overrules.
   */
  private static final int MOST_WILDCARDS_COMPARED = 100;

  private final Draft draft;
  private final Cursor in;
  private final TablePattern source;
  private final ShapingDraft shaping;
  private final Set<ApplyMode> modes = EnumSet.noneOf(ApplyMode.class);
  private final ConflictsDraft conflicts = new ConflictsDraft();
  private ErrorRulesDraft errors;
  private @Nullable TablePattern target;
  private @Nullable MapRule exceptions;
  private Set<EventRule.Action> actions = Set.of();

  private MapStatement(Draft draft, Cursor in, TablePattern source) {
    this.draft = draft;
    this.in = in;
    this.source = source;
    shaping = new ShapingDraft(draft.toggles);
    modes.addAll(draft.toggles.modes);
    errors = draft.toggles.errors;
  }

  static void read(Draft draft, Cursor in, int start) {
    MapStatement map = options(draft, in);
    if (map.addEvents(start)) {
      return;
    }
    MapRule rule = map.rule(start, !map.modes.contains(ApplyMode.EXCEPTIONSONLY));
    draft.replicat.wildcards.stream()
        .filter(earlier -> overrules(earlier, rule))
        .findFirst()
        .ifPresent(
            wildcard ->
                draft.replicat.overruled.putIfAbsent(
                    rule.source(),
                    in.error(
                        start,
                        "MAP %s above already sends these rows to the same target, so this filter or COLMAP would be ignored; move this statement above that one"
                            .formatted(wildcard.source()))));
    draft.replicat.maps.add(rule);
    if (rule.source().isWildcard() && draft.replicat.wildcards.size() < MOST_WILDCARDS_COMPARED) {
      draft.replicat.wildcards.add(rule);
    }
  }

  /** A replicat's TABLE statement, which is only for EVENTACTIONS. */
  static void readTable(Draft draft, Cursor in, int start) {
    MapStatement table = options(draft, in);
    if (table.actions.isEmpty() || table.target != null) {
      throw in.error(
          start,
          "TABLE cannot be used in a replicat's file but for EVENTACTIONS, with no TARGET; write MAP schema.table, TARGET schema.table;");
    }
    table.actions = EnumSet.copyOf(table.actions);
    table.actions.add(EventRule.Action.IGNORE);
    table.addEvents(start);
  }

  private static MapStatement options(Draft draft, Cursor in) {
    in.spanLines();
    var map = new MapStatement(draft, in, draft.sourceTables(in));
    while (Clauses.hasOption(in, OPTIONS)) {
      map.option();
    }
    draft.toggles.bound();
    return map;
  }

  /** Returns whether its events are all that the statement is for. */
  private boolean addEvents(int start) {
    if (actions.isEmpty()) {
      return false;
    }
    Shaping given = shaping.finish();
    boolean onlyWatches = new EventRule(source, given, actions).onlyWatches();
    if (!onlyWatches && given.lookups().stream().anyMatch(Shaping.Lookup::beforeFilter)) {
      throw in.error(
          start,
          "a BEFOREFILTER lookup would run twice here; give the EVENTACTIONS a TABLE statement of their own");
    }
    Shaping events =
        new Shaping(
            given.operations(),
            given.filters(),
            null,
            List.of(),
            onlyWatches ? given.lookups() : List.of(),
            true);
    draft.replicat.events.add(new EventRule(source, events, Set.copyOf(actions)));
    return onlyWatches;
  }

  /** Whether a wildcard takes every table from a later statement that is to filter or mask it. */
  private static boolean overrules(MapRule earlier, MapRule later) {
    String schema = later.source().schema().text();
    String table = later.source().table().text();
    return later.losesClausesTo(earlier)
        && !later.has(ApplyMode.ALLOWDUPTARGETMAP)
        && !later.has(ApplyMode.EXCEPTIONSONLY)
        && !earlier.has(ApplyMode.EXCEPTIONSONLY)
        && earlier.source().covers(later.source())
        && isSame(earlier.target().schema(), later.target().schema(), schema)
        && isSame(earlier.target().table(), later.target().table(), table);
  }

  private static boolean isSame(NamePattern target, NamePattern other, String source) {
    String name = target.filledWith(source);
    return (target.quoted() && other.quoted())
        ? name.equals(other.text())
        : name.equalsIgnoreCase(other.filledWith(source));
  }

  static TablePattern target(Draft draft, Cursor in, TablePattern source) {
    int start = in.nextOffset();
    TablePattern target = draft.tables(in);
    NamePattern catalog = target.catalog();
    if (Stream.of(catalog, target.schema(), target.table())
        .anyMatch(part -> part != null && !part.quoted() && part.text().contains("?"))) {
      throw in.error(start, "a target cannot hold ?; use * for the source's whole name");
    }
    if (catalog != null && catalog.isWildcard() && source.catalog() == null) {
      throw in.error(start, "the source has no catalog for this * to stand for; name one");
    }
    return target;
  }

  private void option() {
    int start = in.nextOffset();
    String option = OPTIONS.next(in, draft.notes, "write MAP schema.table, TARGET schema.table;");
    switch (option) {
      case "TARGET" -> {
        if (target != null) {
          throw in.error(start, "the MAP has a second TARGET; give each its own MAP");
        }
        target = target(draft, in, source);
      }
      case "SQLEXEC" -> shaping.lookups.add(Lookups.read(in, start, draft));
      case "EVENTACTIONS" -> actions = EventActions.read(in, draft.notes);
      case "REPERROR" -> {
        errors = errors == draft.toggles.errors ? errors.copy() : errors;
        errors.read(in, draft.notes);
      }
      case "MAPEXCEPTION" -> exceptions = exceptionsMap(start);
      case "COMPARECOLS" -> conflicts.compared(in);
      case "RESOLVECONFLICT" -> conflicts.resolutions(in);
      default -> {
        shaping.read(option, in);
        for (ApplyMode mode : ApplyMode.values()) {
          if (option.equals(mode.name()) || option.equals(mode.opposite())) {
            Toggles.set(modes, mode, option.equals(mode.name()));
          }
        }
      }
    }
  }

  private MapRule exceptionsMap(int start) {
    var map = new MapStatement(draft, in, source);
    Clauses.open(in);
    do {
      map.option();
    } while (Clauses.continues(in));
    if (!map.actions.isEmpty()) {
      throw in.error(start, "an exception is no event; move EVENTACTIONS out of MAPEXCEPTION");
    }
    return map.rule(start, false);
  }

  private MapRule rule(int start, boolean mayHaveStart) {
    if (target == null) {
      throw in.error(start, "this has no TARGET; add TARGET schema.table");
    }
    Shaping given = shaping.finish();
    StartPosition position =
        mayHaveStart ? StartPosition.in(given.filters()) : new StartPosition(0, given.filters());
    return new MapRule(
        source,
        target,
        draft.toggles.truncates,
        given.withFilters(position.otherFilters()),
        Set.copyOf(modes),
        errors.rules(),
        conflicts.finish(),
        exceptions,
        Set.of(),
        position.fromCsn());
  }
}

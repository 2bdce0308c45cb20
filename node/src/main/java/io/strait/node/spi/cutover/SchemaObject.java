package io.strait.node.spi.cutover;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.table.Rule;
import io.strait.node.support.fault.Words;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One part of the source's schema, and how the target stands to it.
 *
 * @param definition changes when the source's object does
 * @param statements make the target's like the source's, from what it is now
 * @param removal undoes them
 * @param needs the subjects of the objects that must be there before it
 * @param obstacle why it cannot be carried, if that is known without trying
 */
public record SchemaObject(
    String kind,
    String name,
    String definition,
    Presence presence,
    List<String> statements,
    List<String> removal,
    List<String> needs,
    Set<Trait> traits,
    @Nullable String obstacle) {
  public enum Presence {
    MISSING,
    /** Its text differs, as it also can for an equal object on another version. */
    DIFFERENT,
    /** The target has one of its own, in terms that cannot be compared. */
    PRESENT,
    SAME
  }

  public enum Trait {
    /**
     * It would change or refuse replicated rows, or needs the last of them, so it is made only once
     * they have stopped.
     */
    ACTS,
    /** The application is right without it, or the user has chosen to do without. */
    OPTIONAL,
    /** A setting of the object that it needs first, such as an owner or a comment. */
    DETAIL
  }

  public static SchemaObject of(String kind, String name, String definition, Presence presence) {
    return new SchemaObject(
        kind, name, definition, presence, List.of(), List.of(), List.of(), Set.of(), null);
  }

  public String subject() {
    return subject(kind, name);
  }

  public static String subject(String kind, String name) {
    return kind + " " + name;
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public SchemaObject madeBy(List<String> making, List<String> undoing) {
    return new SchemaObject(
        kind, name, definition, presence, making, undoing, needs, traits, obstacle);
  }

  public SchemaObject needing(List<String> subjects) {
    return new SchemaObject(
        kind, name, definition, presence, statements, removal, subjects, traits, obstacle);
  }

  public SchemaObject with(Trait trait, boolean holds) {
    Set<Trait> all =
        Stream.concat(traits.stream(), Stream.of(trait).filter(any -> holds)).collect(toSet());
    return new SchemaObject(
        kind, name, definition, presence, statements, removal, needs, all, obstacle);
  }

  /** The first reason that is given stands. */
  public SchemaObject blockedBy(String reason) {
    return new SchemaObject(
        kind,
        name,
        definition,
        presence,
        statements,
        removal,
        needs,
        traits,
        requireNonNullElse(obstacle, reason));
  }

  @Override
  public String toString() {
    return subject();
  }

  /** At most two for each schema: one for those that are needed, and one for the rest. */
  public static List<SchemaObject> standingFor(List<Rule.Withheld> withheld) {
    return withheld.stream()
        .distinct()
        .map(
            each ->
                of(
                        each.needed() ? "needed objects" : "further objects",
                        "of " + each.schema(),
                        "",
                        Presence.MISSING)
                    .with(Trait.OPTIONAL, !each.needed())
                    .blockedBy(
                        "The source's site tells nothing of "
                            + Words.count(Collections.frequency(withheld, each), "object")
                            + (each.needed() ? " among its triggers, policies and settings" : "")
                            + ", which may show what it keeps back. Compare the two schemas by hand."))
        .toList();
  }
}

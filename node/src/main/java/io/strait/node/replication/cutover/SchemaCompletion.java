package io.strait.node.replication.cutover;

import static java.util.stream.Collectors.toSet;

import io.strait.node.replication.cutover.CutoverMemory.Carried;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.SchemaObject;
import io.strait.node.spi.cutover.SchemaObject.Presence;
import io.strait.node.spi.cutover.SchemaObject.Trait;
import io.strait.node.support.fault.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Gives a target what it lacks of the source's schema.
 *
 * <p>Invariant: it ends only with a reading of both catalogs in which nothing more can be made. So
 * what it reports as lacking is all that is, whatever its own statements did.
 */
final class SchemaCompletion {
  /** Making one object anew can take another with it, such as a view's grants. */
  private static final int MOST_MAKINGS = 2;

  private final Supplier<List<SchemaObject>> reader;
  private final CutoverDatabase target;
  private final CutoverMemory memory;
  private final CutoverChanges changes;
  private final Map<String, Carried> carried;
  private final List<SchemaObject> made = new ArrayList<>();
  private final Map<String, Integer> makings = new HashMap<>();
  private final Map<SchemaObject, String> failures = new LinkedHashMap<>();
  private List<SchemaObject> objects;
  private long turn;

  /** Only reads. */
  SchemaCompletion(
      Supplier<List<SchemaObject>> reader,
      CutoverDatabase target,
      CutoverMemory memory,
      CutoverChanges changes) {
    this.reader = reader;
    this.target = target;
    this.memory = memory;
    this.changes = changes;
    carried = new HashMap<>(memory.carried());
    turn = carried.values().stream().mapToLong(Carried::turn).max().orElse(0);
    objects = reader.get();
  }

  List<SchemaObject> gaps() {
    return objects.stream().filter(this::isGap).toList();
  }

  private boolean isGap(SchemaObject object) {
    return switch (object.presence()) {
      case MISSING -> true;
      case DIFFERENT -> !carried.containsKey(object.subject()) || isOutdated(object);
      case PRESENT -> isOutdated(object);
      case SAME -> false;
    };
  }

  private boolean isOutdated(SchemaObject object) {
    Carried earlier = carried.get(object.subject());
    return earlier != null && !earlier.version().equals(CutoverMemory.digest(object.definition()));
  }

  void readAgain() {
    objects = reader.get();
  }

  /**
   * Removes what Strait has made and the source no longer has. With {@code all}, the rest too,
   * since one of them may be in a replicat's way.
   */
  void withdraw(boolean all) {
    Set<String> wanted = objects.stream().map(SchemaObject::subject).collect(toSet());
    List<Carried> unwanted =
        carried.values().stream()
            .filter(each -> !each.removal().isEmpty() && (all || !wanted.contains(each.subject())))
            .sorted(Comparator.comparingLong(Carried::turn).reversed())
            .toList();
    List<String> removed = unwanted.stream().filter(this::remove).map(Carried::subject).toList();
    if (!removed.isEmpty()) {
      changes.note(
          "Removed " + Words.some(removed, "object") + " that an earlier CUTOVER had added.");
    }
    if (!unwanted.isEmpty()) {
      readAgain();
    }
  }

  /**
   * The target refuses if the object has gone with its column, or if something has been built on
   * it.
   */
  private boolean remove(Carried object) {
    boolean removed =
        changes.refusalOf(object.subject(), () -> target.run(object.removal())).isEmpty();
    carried.remove(object.subject());
    memory.forget(object.subject());
    return removed;
  }

  /** Without {@code acting}, only what changes can go on flowing beside. */
  void complete(boolean acting) {
    while (makeWhatCanBe(acting)) {
      readAgain();
    }
  }

  private boolean makeWhatCanBe(boolean acting) {
    failures.clear();
    Set<String> failed = new HashSet<>();
    Set<String> waiting = new HashSet<>();
    Set<String> fresh = new HashSet<>();
    for (SchemaObject object : gaps()) {
      Optional<String> failure =
          Optional.ofNullable(object.obstacle())
              .or(
                  () ->
                      object.needs().stream()
                          .filter(failed::contains)
                          .findFirst()
                          .map(need -> "It needs " + need + "."));
      // A new object may have the right owner and grants already, which only the next reading
      // shows.
      boolean waits =
          failure.isEmpty()
              && ((object.is(Trait.ACTS) && !acting)
                  || !Collections.disjoint(object.needs(), waiting)
                  || (object.is(Trait.DETAIL) && fresh.contains(object.needs().get(0))));
      failure = waits ? failure : failure.or(() -> make(object));
      failure
          .filter(
              any ->
                  object.obstacle() != null
                      || !object.is(Trait.DETAIL)
                      || Collections.disjoint(object.needs(), failed))
          .ifPresent(reason -> failures.put(object, reason));
      if (!waits && failure.isEmpty()) {
        fresh.add(object.subject());
      } else if (object.presence() == Presence.MISSING) {
        (waits ? waiting : failed).add(object.subject());
      }
    }
    return !fresh.isEmpty();
  }

  /** Returns why it could not be made. */
  private Optional<String> make(SchemaObject object) {
    if (makings.getOrDefault(object.subject(), 0) >= MOST_MAKINGS) {
      return Optional.of("The target has taken its statements, and still has it otherwise.");
    }
    Optional<String> refusal = changes.refusalOf(object, () -> target.run(object.statements()));
    if (refusal.isEmpty()) {
      Carried record =
          new Carried(
              object.subject(),
              CutoverMemory.digest(object.definition()),
              object.presence() == Presence.MISSING || carried.containsKey(object.subject())
                  ? object.removal()
                  : List.of(),
              ++turn);
      memory.remember(record);
      carried.put(record.subject(), record);
      if (makings.merge(object.subject(), 1, Integer::sum) == 1) {
        made.add(object);
      }
    }
    return refusal.map(reason -> "The target refused it. " + reason);
  }

  /** For when changes go on flowing after all. */
  void undoActing() {
    for (int i = made.size() - 1; i >= 0; i--) {
      SchemaObject object = made.get(i);
      if (object.is(Trait.ACTS)) {
        remove(new Carried(object.subject(), "", object.removal(), 0));
      }
    }
  }

  /** One line for each object that the application needs and the target lacks. */
  List<String> refusals() {
    return lines(false, "Not carried: ");
  }

  List<String> notes() {
    Map<String, List<String>> byKind =
        made.stream()
            .collect(
                Collectors.groupingBy(
                    SchemaObject::kind,
                    LinkedHashMap::new,
                    Collectors.mapping(SchemaObject::name, Collectors.toList())));
    List<String> notes = new ArrayList<>();
    byKind.forEach((kind, names) -> notes.add("Added " + Words.some(names, kind) + "."));
    notes.addAll(lines(true, "Left out "));
    return notes;
  }

  private List<String> lines(boolean optional, String start) {
    return failures.entrySet().stream()
        .filter(failure -> failure.getKey().is(Trait.OPTIONAL) == optional)
        .map(failure -> start + failure.getKey() + ". " + failure.getValue())
        .toList();
  }
}

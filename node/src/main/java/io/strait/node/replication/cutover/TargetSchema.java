package io.strait.node.replication.cutover;

import io.strait.config.api.SchemaComparison;
import io.strait.config.rules.ApplySettings;
import io.strait.node.replication.verify.Replication;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.spi.cutover.Move;
import io.strait.node.spi.cutover.SchemaObject;
import io.strait.node.spi.cutover.SchemaObject.Presence;
import io.strait.node.spi.cutover.SchemaObject.Trait;
import io.strait.node.spi.cutover.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the target has and lacks of the application's schema, its counters and the data that no log
 * carries.
 */
final class TargetSchema implements AutoCloseable {
  private final Copies copies;
  private final CutoverSource source;
  private final CutoverDatabase target;
  private final CutoverMemory memory;
  private final CutoverChanges changes;
  private final Move move;
  private final SchemaCompletion completion;

  /** Only reads. */
  TargetSchema(
      Replication replication,
      Copies copies,
      CutoverSource source,
      CutoverDatabase target,
      CutoverMemory memory,
      CutoverChanges changes) {
    this.copies = copies;
    this.source = source;
    this.target = target;
    this.memory = memory;
    this.changes = changes;
    ApplySettings settings = replication.map().settings();
    move =
        new Move(
            replication.openSource(),
            replication.openTargetToRead(),
            copies.all(),
            copies.uncaptured(),
            replication.map().params().conversions(),
            settings.foldsNames(),
            settings.firesTriggers() || !target.silencesActions());
    completion = new SchemaCompletion(this::objects, target, memory, changes);
  }

  private List<SchemaObject> objects() {
    List<SchemaObject> objects = new ArrayList<>();
    copies
        .lacking()
        .forEach(
            table ->
                objects.add(
                    SchemaObject.of("table", table.toString(), "", Presence.MISSING)
                        .blockedBy("Create it, then RELOAD it.")));
    copies
        .renamedElsewhere()
        .forEach(
            table ->
                objects.add(
                    SchemaObject.of("definition", "of " + table, "", Presence.MISSING)
                        .blockedBy(
                            "A TABLE statement at the source's site gives it that name, so its indexes, defaults and counters are not known here. Compare them by hand.")));
    objects.addAll(target.objectsOf(move));
    if (!target.listsForeignKeysOf(move)) {
      objects.addAll(ForeignKeys.of(copies, move, source, target));
      copies
          .uncaptured()
          .keySet()
          .forEach(
              table ->
                  objects.add(
                      SchemaObject.of("table", table.toString(), "", Presence.MISSING)
                          .with(Trait.OPTIONAL, true)
                          .blockedBy(
                              "No log has its rows, and only another PostgreSQL gets it at the cutover.")));
    }
    return objects;
  }

  SchemaCompletion completion() {
    return completion;
  }

  List<SchemaComparison.Gap> gaps() {
    List<SchemaComparison.Gap> gaps = new ArrayList<>();
    for (SchemaObject object : completion.gaps()) {
      gaps.add(
          new SchemaComparison.Gap(
              object.subject(),
              object.presence() == Presence.MISSING,
              object.statements(),
              object.obstacle()));
    }
    if (!target.listsForeignKeysOf(move)) {
      counters()
          .lacking()
          .forEach(
              column ->
                  gaps.add(
                      new SchemaComparison.Gap("counter of " + column, true, List.of(), null)));
    }
    return gaps;
  }

  /** All that the replicat can go on beside. {@code isFinal} once the source is quiet. */
  void complete(boolean isFinal) {
    completion.withdraw(false);
    completion.complete(false);
    counters().carryOver(changes);
    for (Transfer transfer : target.transfersOf(move)) {
      if (isFinal || transfer.isIncremental()) {
        changes.attempt(transfer.subject(), () -> copy(transfer));
      }
    }
  }

  private Counters counters() {
    return new Counters(
        copies, copies.withUncaptured(target.listsForeignKeysOf(move)), source, target);
  }

  /** What Strait has brought into an empty place is Strait's to replace. */
  private void copy(Transfer transfer) {
    if (transfer.isTargetEmpty()) {
      memory.remember(new CutoverMemory.Carried(transfer.subject(), "", List.of(), 0));
    }
    transfer.copy(memory.carried().containsKey(transfer.subject()));
    changes.note("Copied " + transfer.subject() + ".");
  }

  List<String> refusals() {
    return Stream.concat(completion.refusals().stream(), changes.refusals().stream()).toList();
  }

  List<String> notes() {
    return Stream.of(completion.notes(), changes.notes(), refusals())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public void close() {
    move.source().close();
    move.target().close();
  }
}

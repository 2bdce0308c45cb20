package io.strait.node.replication.cutover;

import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.spi.cutover.Move;
import io.strait.node.spi.cutover.SchemaObject;
import io.strait.node.spi.cutover.SchemaObject.Presence;
import io.strait.node.spi.cutover.SchemaObject.Trait;
import io.strait.node.spi.cutover.TableCopy;
import io.strait.node.spi.cutover.TableForeignKey;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The source's foreign keys as objects of a target of any engine. Only those between exact copies
 * are carried.
 */
final class ForeignKeys {
  private final CutoverDatabase target;
  private final Set<String> names = new HashSet<>();
  private final List<TableForeignKey> present;

  private ForeignKeys(CutoverDatabase target, List<TableForeignKey> present) {
    this.target = target;
    this.present = present;
    present.forEach(link -> names.add(nameOf(link)));
  }

  static List<SchemaObject> of(
      Copies copies, Move move, CutoverSource source, CutoverDatabase target) {
    ForeignKeys keys = new ForeignKeys(target, target.links(copies.targets()));
    List<TableForeignKey> seen = new ArrayList<>();
    List<SchemaObject> objects = new ArrayList<>();
    for (TableForeignKey link : source.links(copies.sources())) {
      TableForeignKey wanted = onTarget(link, copies).orElse(null);
      if (wanted == null) {
        objects.add(
            objectOf(link, Presence.MISSING)
                .with(Trait.OPTIONAL, true)
                .blockedBy(
                    "The target has no exact copy of that table or of "
                        + link.key().parent()
                        + "."));
      } else if (seen.stream().noneMatch(wanted::joinsLike)) {
        seen.add(wanted);
        objects.add(
            keys.objectOf(link, wanted).with(Trait.ACTS, link.key().acts() && move.actionsRun()));
      }
    }
    return objects;
  }

  private SchemaObject objectOf(TableForeignKey link, TableForeignKey wanted) {
    Optional<TableForeignKey> there = present.stream().filter(wanted::joinsLike).findFirst();
    SchemaObject object = objectOf(link, there.isPresent() ? Presence.PRESENT : Presence.MISSING);
    TableForeignKey named =
        there.map(key -> wanted.named(key.key().name())).orElseGet(() -> freelyNamed(wanted));
    try {
      return object.madeBy(
          Stream.concat(there.map(target::removal).stream(), Stream.of(target.addition(named)))
              .toList(),
          List.of(target.removal(named)));
    } catch (Fault lacking) {
      return object.blockedBy(lacking.what());
    }
  }

  private static SchemaObject objectOf(TableForeignKey link, Presence presence) {
    return SchemaObject.of(
        "foreign key",
        TableName.readable(link.key().name()) + " of " + link.child(),
        link.key().toString(),
        presence);
  }

  /** Only PostgreSQL lets two tables of a schema give their keys the same name. */
  private TableForeignKey freelyNamed(TableForeignKey wanted) {
    TableForeignKey link = wanted;
    for (int number = 2; !names.add(nameOf(link)); number++) {
      link = wanted.named(number + "_" + wanted.key().name());
    }
    return link;
  }

  private String nameOf(TableForeignKey link) {
    String within = target.namesKeysPerTable() ? link.child().toString() : link.child().schema();
    return within + " " + link.key().name().toLowerCase(Locale.ROOT);
  }

  private static Optional<TableForeignKey> onTarget(TableForeignKey link, Copies copies) {
    ForeignKey key = link.key();
    Optional<TableCopy> child = exactCopy(link.child(), copies);
    Optional<TableCopy> parent = exactCopy(key.parent(), copies);
    if (child.isEmpty() || parent.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new TableForeignKey(
            child.get().target(),
            new ForeignKey(
                key.name(),
                columns(key.columns(), child.get(), copies),
                parent.get().target(),
                columns(key.parentColumns(), parent.get(), copies),
                key.onDelete(),
                key.onUpdate()),
            link.options()));
  }

  private static Optional<TableCopy> exactCopy(TableName table, Copies copies) {
    return copies.of(table).stream().filter(copy -> copy.exact() && copy.whole()).findFirst();
  }

  private static List<String> columns(List<String> names, TableCopy copy, Copies copies) {
    return names.stream().map(name -> copies.column(copy, name).orElse(name)).toList();
  }
}

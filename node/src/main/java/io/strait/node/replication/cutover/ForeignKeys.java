package io.strait.node.replication.cutover;

import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.TableForeignKey;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gives the target the source's foreign keys between exact copies, unless it has them. */
final class ForeignKeys {
  private final CutoverDatabase target;
  private final List<TableForeignKey> missing = new ArrayList<>();
  private final List<TableForeignKey> leftOut = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private final List<TableForeignKey> added = new ArrayList<>();

  /** Only reads. */
  ForeignKeys(Copies copies, CutoverDatabase source, CutoverDatabase target) {
    this.target = target;
    List<TableForeignKey> present = target.links(copies.targets());
    present.forEach(link -> names.add(nameOf(link)));
    for (TableForeignKey link : source.links(copies.sources())) {
      onTarget(link, copies)
          .ifPresentOrElse(
              there -> {
                if (Stream.concat(present.stream(), missing.stream()).noneMatch(there::joinsLike)) {
                  missing.add(there);
                }
              },
              () -> leftOut.add(link));
    }
  }

  /** Those still to be added by which a parent's change would change other rows. */
  List<TableForeignKey> acting() {
    return missing.stream().filter(link -> link.key().acts()).toList();
  }

  void add(CutoverChanges changes) {
    for (TableForeignKey wanted : missing) {
      TableForeignKey link = freelyNamed(wanted);
      if (changes.attempt(link, () -> target.add(link))) {
        added.add(link);
      }
    }
    if (!added.isEmpty()) {
      changes.note(
          "Added "
              + Words.some(
                  added.stream().map(link -> TableName.readable(link.key().name())).toList(),
                  "foreign key")
              + ".");
    }
    leftOut.forEach(
        link ->
            changes.note(
                "Left out "
                    + link
                    + ", since the target has no exact copy of that table or of "
                    + link.key().parent()
                    + "."));
  }

  /** For when replication goes on: not every replicat can keep them from running a second time. */
  void dropActing() {
    added.stream().filter(link -> link.key().acts()).forEach(target::drop);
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
    Optional<Copy> child = exactCopy(link.child(), copies);
    Optional<Copy> parent = exactCopy(key.parent(), copies);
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

  private static Optional<Copy> exactCopy(TableName table, Copies copies) {
    return copies.of(table).stream().filter(copy -> copy.exact() && copy.whole()).findFirst();
  }

  private static List<String> columns(List<String> names, Copy copy, Copies copies) {
    return names.stream().map(name -> copies.column(copy, name).orElse(name)).toList();
  }
}

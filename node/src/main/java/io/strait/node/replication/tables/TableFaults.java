package io.strait.node.replication.tables;

import static java.util.stream.Collectors.joining;

import io.strait.node.replication.transform.DdlWords;
import io.strait.node.replication.transform.Destination;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;

/** What a replicat tells the operator about whole tables. */
public final class TableFaults {
  private static final String RESTART = ", then START the replicat.";

  public static Fault missing(TableName source, TableName target) {
    return new Fault(
        Code.TARGET_TABLE_MISSING,
        "The target has no table " + target + " for the rows of " + source + ".",
        "Create it, or have RELOAD do so if the replicat has the DDL parameter, or leave the source table out with MAPEXCLUDE"
            + RESTART);
  }

  /** {@code others} says who else writes the table, if anybody does. */
  public static Fault notEmpty(TableName source, TableName target, Optional<String> others) {
    return new Fault(
        Code.TARGET_NOT_EMPTY,
        "Table "
            + source
            + " must be loaded, but the target's "
            + target
            + " holds rows"
            + others.map(who -> ", and " + who).orElse("")
            + ".",
        others.isPresent()
            ? "Do not empty it while that is so. Map "
                + source
                + " to a table of its own, or leave it out with MAPEXCLUDE"
                + RESTART
            : "Look at where they came from. If none is needed, delete them from that table alone"
                + RESTART);
  }

  public static Fault lacksColumn(TableDefinition source, Column column, TableName target) {
    TableName root = source.root();
    String name = TableName.readable(column.name());
    return new Fault(
        Code.SCHEMA_CHANGED,
        "The target's %s has no column %s, which %s has. A load adds no column that was left out."
            .formatted(target, name, source.name()),
        "To keep it out, run strait replicate again with --exclude-column %s.%s, or add COLSEXCEPT (%<s) to its TABLE statement and restart the extract. To replicate it, add it to the target. Then START the replicat."
            .formatted(root, name));
  }

  public static Fault madeAnew(TableName source, TableName target) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table "
            + source
            + " was made anew on the source, but "
            + target
            + " has the old one's rows.",
        "If nothing else writes it, rename it and make an empty one in its place" + RESTART);
  }

  public static Fault renamed(TableState earlier, TableName now, List<Destination> destinations) {
    String fix =
        destinations.stream()
            .findFirst()
            .map(
                to ->
                    "Rename " + earlier.target() + " to " + to.target() + " on the target, or add")
            .orElse("Add");
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table " + earlier.definition().name() + " was renamed to " + now + " on the source.",
        fix
            + " MAP "
            + now
            + ", TARGET "
            + earlier.target()
            + "; to the parameters, with any filter and COLMAP that it had under its old name"
            + RESTART);
  }

  public static Fault misplaced(TableName source, TableName kept, TableName wanted) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "The source's table is now called %s, but the target has its rows in %s."
            .formatted(source, kept),
        "Rename " + kept + " to " + wanted + " on the target" + RESTART);
  }

  static Fault renamedOutOfItsClauses(TableName was, TableName now, TableName target) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table %s was renamed to %s on the source, and would lose the filter, COLMAP or mode of its MAP statement to a wildcard."
            .formatted(was, now),
        "Above that wildcard, add MAP %s, TARGET %s with the clauses that it is to have, or leave it out with MAPEXCLUDE"
                .formatted(now, target)
            + RESTART);
  }

  public static Fault withheld(TableState earlier) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table "
            + earlier.definition().name()
            + " was renamed, detached or dropped on the source, so that no TABLE statement upstream took its changes.",
        "Load "
            + earlier.target()
            + " afresh; or rename or drop it, or leave it out with MAPEXCLUDE"
            + RESTART);
  }

  public static Fault joinedWithRows(TableName source, TableName target) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "The new table " + source + " had rows before it was captured, which the trail lacks.",
        loadByHand(target));
  }

  public static Fault partlyTruncated(TableName partition, TableName target) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Partition " + partition + " was truncated, but " + target + " has no such partition.",
        deleteByHand(partition, target));
  }

  public static Fault cannotTruncate(
      TableName source, TableName target, String why, boolean pipeline) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table "
            + source
            + " was truncated, but "
            + target
            + " cannot be emptied, because "
            + why
            + ".",
        deleteByHand(source, target)
            + (pipeline
                ? ""
                : " Only if all of its rows are to go, put GETTRUNCATES above its MAP statement instead; like IGNORETRUNCATES, that holds for every MAP below it."));
  }

  /** IGNORETRUNCATES would also skip those of the other tables below it. */
  private static String deleteByHand(TableName source, TableName target) {
    return "Delete the rows that came from "
        + source
        + " on the target. Then "
        + skipOnce("OPTYPE TRUNCATE ", target);
  }

  public static String truncateSkipped(TableName source, TableName target, long csn) {
    return "As DDLERROR says, the truncate of %s at %s was not applied to %s."
        .formatted(source, Position.format(csn), target);
  }

  public static Fault partitionLeft(TableName partition, TableName target, String why) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Partition "
            + partition
            + " was detached or dropped on the source, but its rows cannot be taken out of "
            + target
            + ", because "
            + why
            + ".",
        "Delete the rows that came from it on the target. Then " + skipOnce(target));
  }

  public static String truncateNotApplied(TableName source, TableName target, long csn) {
    return "The truncate of "
        + source
        + " at "
        + Position.format(csn)
        + " was not applied, since the parameters say that "
        + target
        + " keeps deleted rows. GETTRUNCATES would apply it.";
  }

  public static String dropped(TableName source, TableName target, long csn) {
    return "Table "
        + source
        + " was dropped on the source at "
        + Position.format(csn)
        + ". The target keeps "
        + target
        + " and its rows; DDLOPTIONS APPLYDROPS would drop an exact copy.";
  }

  static Fault refused(TableName target, String change, Rejection rejection, String statements) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        Fault.sentence("The target refused " + change + ". " + rejection.describe()),
        (statements.isEmpty()
                ? "Make the change on the target"
                : "Fix the target so that it takes " + statements + ", or make the change yourself")
            + RESTART
            + " To go on without the change, "
            + skipOnce(target));
  }

  public static Fault unfollowed(
      TableDefinition source, TableName target, Entry.Ddl change, List<String> statements) {
    String what =
        change.alterations().stream()
            .filter(SafeAlterations::changesColumns)
            .flatMap(each -> each.columns().stream())
            .distinct()
            .map(column -> "Column " + TableName.readable(column) + " of ")
            .findFirst()
            .orElse("Table ");
    return new Fault(
        Code.SCHEMA_CHANGED,
        what
            + source.name()
            + " was changed on the source, but not in the target's "
            + target
            + ".",
        "Add DDL INCLUDE MAPPED to the parameters, or run on the target "
            + String.join("; ", statements)
            + "; then START the replicat.");
  }

  /** Each of several changes builds on the last, so the target cannot spell them beforehand. */
  public static Fault unfollowed(
      TableDefinition source, TableName target, List<Entry.Ddl> changes) {
    String told =
        changes.stream()
            .flatMap(change -> change.alterations().stream())
            .filter(SafeAlterations::changesColumns)
            .map(each -> DdlWords.text(each, target))
            .collect(joining("; "));
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Columns of "
            + source.name()
            + " were changed on the source, but not in the target's "
            + target
            + ".",
        "Add DDL INCLUDE MAPPED to the parameters, or make the same changes on the target, with any DEFAULT or USING that they had: "
            + told
            + "; then START the replicat.");
  }

  public static Fault needsReload(
      TableDefinition source, Destination to, String replicat, String how) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table "
            + to.standsFor()
            + " "
            + how
            + " on the source, which changed rows of "
            + source.name()
            + " with no log, but not those of "
            + to.target()
            + ".",
        "Add DDL INCLUDE MAPPED to the parameters, or give RELOAD "
            + replicat
            + ", TABLE "
            + to.standsFor()
            + RESTART);
  }

  public static Fault cannotReload(TableName source, TableName target, String why) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table "
            + source
            + " has rows or values that the trail lacks, and "
            + target
            + " cannot be reloaded, because "
            + why
            + ".",
        loadByHand(target));
  }

  private static String loadByHand(TableName target) {
    return "If a statement on the target can make its rows the same as the source's were then, run it. Otherwise remove that table's earlier rows from "
        + target
        + ", load it with a SOURCEISTABLE task, and give its MAP statement the FILTER from that task's report. Then "
        + skipOnce(target)
        + " To do without the table, use MAPEXCLUDE.";
  }

  private static String skipOnce(TableName target) {
    return skipOnce("", target);
  }

  private static String skipOnce(String conditions, TableName target) {
    return "START the replicat with DDLERROR DEFAULT IGNORE INCLUDE "
        + conditions
        + "OBJNAME "
        + Selection.exactly(target)
        + " in its parameters, and take that out again once it is past this position.";
  }

  static Fault reloadWouldUndo(TableName source, TableName target, String replicat, String why) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table "
            + source
            + " was changed so that "
            + target
            + " needs a reload, but "
            + why
            + ", and a reload would undo those that have not arrived.",
        "Stop the application's writes to it on the target, and WAIT until they have reached the source. Then give RELOAD "
            + replicat
            + ", TABLE "
            + Selection.exactly(source)
            + ", FORCE, and START the replicat.");
  }

  public static Fault sourceOutOfReach() {
    return new Fault(
        Code.BAD_PARAMETERS,
        "A table waits for its reload, but no extract of this cluster feeds the trail, and its sender answers no requests.",
        "Add the extract again, or restart the pump without NOREMOTEREQUESTS; then START the replicat.");
  }

  private TableFaults() {}
}

package io.strait.node.apply.tables;

import static java.util.stream.Collectors.joining;

import io.strait.node.apply.Rejection;
import io.strait.node.apply.TableState;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.transform.DdlWords;
import io.strait.node.transform.Destination;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;

/** What a replicat tells the operator about whole tables. */
public final class TableFaults {
  private static final String RESTART = ", then START the replicat.";

  public static Fault missing(TableName source, TableName target) {
    return new Fault(
        Code.TARGET_TABLE_MISSING,
        "The target has no table " + target + " for the rows of " + source + ".",
        "Create it, or leave the source table out with MAPEXCLUDE" + RESTART);
  }

  public static Fault notEmpty(TableName source, TableName target) {
    return new Fault(
        Code.TARGET_NOT_EMPTY,
        "Table " + source + " must be loaded, but the target's " + target + " holds rows.",
        "If they can go, run TRUNCATE " + target + " on the target" + RESTART);
  }

  static Fault madeAnew(TableName source, TableName target) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table "
            + source
            + " was made anew on the source, but "
            + target
            + " has the old one's rows.",
        "Empty the target table or make it anew" + RESTART);
  }

  static Fault renamed(TableState earlier, TableName now, List<Destination> destinations) {
    String mend =
        destinations.stream()
            .findFirst()
            .map(
                to ->
                    "Rename " + earlier.target() + " to " + to.target() + " on the target, or add")
            .orElse("Add");
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table " + earlier.definition().name() + " was renamed to " + now + " on the source.",
        mend + " MAP " + now + ", TARGET " + earlier.target() + "; to the parameters" + RESTART);
  }

  static Fault withheld(TableState earlier) {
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

  static Fault joinedWithRows(TableName source, TableName target) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "The new table " + source + " had rows before it was captured, which the trail lacks.",
        "Copy those rows to " + target + ", or leave the table out with MAPEXCLUDE" + RESTART);
  }

  static Fault partlyTruncated(TableName partition, TableName target) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Partition " + partition + " was truncated, but " + target + " has no such partition.",
        "Delete that partition's rows on the target and pass the truncate with IGNORETRUNCATES"
            + RESTART);
  }

  static String truncateNotApplied(TableName source, TableName target, long csn) {
    return "The truncate of "
        + source
        + " at "
        + Position.format(csn)
        + " was not applied, since "
        + target
        + " is no mirror of it: it has other feeders, a filter, or history. GETTRUNCATES would apply it.";
  }

  static String dropped(TableName source, TableName target, long csn) {
    return "Table "
        + source
        + " was dropped on the source at "
        + Position.format(csn)
        + ". The target keeps "
        + target
        + " and its rows; DDLOPTIONS APPLYDROPS would drop a mirror.";
  }

  public static Fault notEmptied(Rejection rejection) {
    return new Fault(
        Code.TARGET_TABLE_REFUSED,
        Fault.sentence("The target's tables could not be emptied: " + rejection.getMessage()),
        "Mend that, then try again.");
  }

  static Fault refused(String change, Rejection rejection, String statements) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        Fault.sentence("The target refused " + change + ". " + rejection.describe()),
        (statements.isEmpty()
                ? "Make the change on the target"
                : "Mend the target so that it takes "
                    + statements
                    + ", or make the change yourself")
            + "; or pass it with DDLERROR"
            + RESTART);
  }

  static Fault unfollowed(
      TableDefinition source, TableName target, Entry.Ddl change, List<String> statements) {
    String what =
        change.alterations().stream()
            .filter(Unfollowed::changesColumns)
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
  static Fault unfollowed(TableDefinition source, TableName target, List<Entry.Ddl> changes) {
    String told =
        changes.stream()
            .flatMap(change -> change.alterations().stream())
            .filter(Unfollowed::changesColumns)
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

  static Fault needsReload(TableDefinition source, Destination to, String replicat, String how) {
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

  static Fault cannotReload(TableName source, TableName target) {
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Table "
            + source
            + " has rows that the trail lacks, and its source is not in this cluster.",
        "Make "
            + target
            + " like it and copy the rows; or pass the change with DDLERROR DEFAULT IGNORE"
            + RESTART);
  }

  static Fault sourceOutOfReach() {
    return new Fault(
        Code.BAD_PARAMETERS,
        "A table waits for its reload, but the trail's extract is not in this cluster.",
        "Add the extract again, or load the target afresh.");
  }

  private TableFaults() {}
}

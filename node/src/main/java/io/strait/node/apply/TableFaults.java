package io.strait.node.apply;

import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.transform.Destination;
import io.strait.persistence.change.Position;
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

  private TableFaults() {}
}

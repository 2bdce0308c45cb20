package io.strait.node.apply;

import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import java.util.Locale;

/** The target did not take a change, and would not if it were sent again. */
public final class Rejection extends RuntimeException {
  private final Code code;

  public Rejection(Code code, String reason) {
    super(reason, null, false, false);
    this.code = code;
  }

  /** A set went otherwise than its changes would have, one by one. */
  static Rejection ofSet() {
    return new Rejection(Code.TARGET_REJECTED_ROW, "the changes do not apply as a set");
  }

  /**
   * The fault to stop with when this was the answer to a single row. The transaction must have been
   * rolled back.
   */
  public Fault asFault(TableWriter writer, Entry.RowChange change) {
    String table = writer.table().toString();
    String key = writer.describeKey(change.identity());
    String verb = change.operation().name().toLowerCase(Locale.ROOT);
    String restart = ", then START the replicat.";
    String reason = Fault.sentence(String.valueOf(getMessage()));
    return switch (code) {
      case TARGET_ROW_MISSING ->
          new Fault(
              code,
              "There is no row to " + verb + " in " + table + " with key " + key + ".",
              "Restore the row on the target" + restart);
      case TARGET_ROW_EXISTS ->
          new Fault(
              code,
              "The "
                  + verb
                  + " of key "
                  + key
                  + " in "
                  + table
                  + " meets a duplicate row: "
                  + reason,
              "Delete or change the row that is in the way on the target" + restart);
      case VALUE_DOES_NOT_FIT -> {
        Row values = change.after() == null ? change.identity() : change.after();
        String column = writer.blame(values).map(name -> "column " + name + " of ").orElse("");
        yield new Fault(
            code,
            "A value for key " + key + " does not fit " + column + table + ": " + reason,
            "Give the target column a type that holds the source's values" + restart);
      }
      default ->
          new Fault(
              code,
              "The " + verb + " of key " + key + " in " + table + " was refused: " + reason,
              "Mend the target table" + restart);
    };
  }
}

package io.strait.node.spi.apply;

import io.strait.node.spi.value.Conversions;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The target did not take a change, and would not if it were sent again. */
public final class Rejection extends RuntimeException {
  /** GoldenGate's users know these two by Oracle's numbers, on every engine. */
  private static final int DUPLICATE_ROW = 1;

  private static final int NO_ROW = 1403;

  /** Oracle's numbers for the errors of a database that has only SQLSTATEs. */
  private static final Map<String, List<String>> ORACLE_NUMBERS =
      Map.of(
          "22001", List.of("12899"),
          "22003", List.of("1438"),
          "23502", List.of("1400", "1407"),
          "23503", List.of("2291", "2292"),
          "23514", List.of("2290"));

  /**
   * MySQL's and Oracle's numbers for a missing privilege, and SQL Server's for a table or a
   * database.
   */
  private static final Set<Integer> NO_RIGHT = Set.of(1142, 1044, 1031, 1088, 262);

  private final Code code;
  private final int vendorNumber;
  private final String sqlState;

  public Rejection(Code code, String reason) {
    this(code, 0, "", reason);
  }

  /** With the database's own number for the error, or 0, and its SQLSTATE. */
  public Rejection(Code code, int vendorNumber, String sqlState, String reason) {
    super(reason, null, false, false);
    this.code = code;
    this.vendorNumber = Math.abs(vendorNumber);
    this.sqlState = sqlState;
  }

  public Fault asFaultOfEmptying() {
    return new Fault(
        Code.TARGET_TABLE_REFUSED,
        Fault.sentence("The target's tables could not be emptied: " + getMessage()),
        "Fix that, then try again.");
  }

  public static Rejection ofMissingRow() {
    return new Rejection(Code.TARGET_ROW_MISSING, 0, "02000", "no row matches");
  }

  public Code code() {
    return code;
  }

  public String sqlState() {
    return sqlState;
  }

  public int number() {
    return switch (code) {
      case TARGET_ROW_EXISTS -> DUPLICATE_ROW;
      case TARGET_ROW_MISSING, TARGET_ROW_CHANGED -> NO_ROW;
      default -> vendorNumber;
    };
  }

  /** All that REPERROR or DDLERROR may call it. Outside Oracle, 100 is the number for no row. */
  public List<String> names() {
    List<String> borrowed =
        vendorNumber == 0 ? ORACLE_NUMBERS.getOrDefault(sqlState, List.of()) : List.of();
    return Stream.concat(ownNames().stream(), borrowed.stream()).toList();
  }

  private List<String> ownNames() {
    return Stream.of(
            String.valueOf(vendorNumber),
            sqlState,
            String.valueOf(number()),
            number() == NO_ROW ? "100" : "")
        .filter(name -> !name.isEmpty() && !name.equals("0"))
        .distinct()
        .toList();
  }

  /** Whether DDL was refused for lack of a right, or for the sake of what is built on the table. */
  public boolean needsOperator() {
    return Set.of("42501", "2BP01", "0A000").contains(sqlState) || NO_RIGHT.contains(vendorNumber);
  }

  public String describe() {
    return ownNames().isEmpty()
        ? String.valueOf(getMessage())
        : "Error " + String.join(", ", ownNames()) + ": " + getMessage();
  }

  /** What {@code @GETENV} gives as its number: the SQLSTATE, where it has no other. */
  public int numberOrState() {
    return number() == 0 && sqlState.matches("[0-9]{5}") ? Integer.parseInt(sqlState) : number();
  }

  /** A set went otherwise than its changes would have, one by one. */
  public static Rejection ofSet() {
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
              change.operation() == Entry.Operation.DELETE
                  ? "If the target has that row with other values, correct them"
                      + restart
                      + " If the row is gone, the target is already as the delete would leave it."
                  : "Restore the row on the target" + restart);
      case TARGET_ROW_CHANGED ->
          new Fault(
              code,
              "The " + verb + " of key " + key + " in " + table + " meets a conflict: " + reason,
              "Give the MAP a RESOLVECONFLICT or a REPERROR for it, or fix the row" + restart);
      case BEFORE_IMAGE_MISSING ->
          new Fault(
              code,
              "The " + verb + " of key " + key + " in " + table + " cannot be compared: " + reason,
              "Give ADD TRANDATA on the source for later changes. For those logged so far, START the replicat without COMPARECOLS or KEYCOLS until it has caught up, or RELOAD the table.");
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
            Conversions.remedyFor(change.table(), values, reason)
                    .map(remedy -> remedy + " Or give")
                    .orElse("Give")
                + " the target column a type that holds the source's values"
                + restart);
      }
      default ->
          new Fault(
              code,
              "The " + verb + " of key " + key + " in " + table + " was refused: " + reason,
              "Fix the target table" + restart);
    };
  }
}

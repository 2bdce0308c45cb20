package io.strait.node.support.fault;

import io.strait.config.InputException;
import io.strait.persistence.format.FormatException;
import io.strait.persistence.journal.JournalException;
import org.slf4j.LoggerFactory;

/** Why work cannot go on, written for the operator: what failed, and what to do next. */
public final class Fault extends RuntimeException {
  private final Code code;
  private final String what;
  private final String remedy;
  private boolean placed;

  /** Both texts are whole sentences. The remedy is empty when Strait retries by itself. */
  public Fault(Code code, String what, String remedy) {
    super((what + " " + remedy).strip());
    this.code = code;
    this.what = what;
    this.remedy = remedy;
  }

  /** Anything that a process can die of, as a fault. Only known transient ones are retried. */
  public static Fault of(Throwable failure) {
    if (failure instanceof Fault fault) {
      return fault;
    }
    if (failure instanceof JournalException) {
      return new Fault(
          Code.JOURNAL_UNAVAILABLE,
          sentence("The journal database is unavailable: " + failure.getMessage()),
          "");
    }
    if (failure instanceof InputException) {
      return new Fault(Code.BAD_PARAMETERS, sentence(String.valueOf(failure.getMessage())), "");
    }
    if (failure instanceof FormatException) {
      return new Fault(
          Code.TRAIL_UNREADABLE,
          sentence("The journal database cannot be read: " + failure.getMessage()),
          "Upgrade this node, or restore the journal database.");
    }
    LoggerFactory.getLogger(Fault.class).error("Unexpected failure", withoutMessages(failure, 10));
    if (failure instanceof OutOfMemoryError) {
      return new Fault(
          Code.INTERNAL_ERROR,
          sentence("The node ran out of memory: " + failure),
          "Nothing was lost. Give the nodes a larger -Xmx in JAVA_OPTS, then try again.");
    }
    return new Fault(
        Code.INTERNAL_ERROR,
        sentence("Strait failed unexpectedly: " + failure),
        "Nothing was lost. Try again, and report it with the node's log.");
  }

  /** For the log. A message can quote a row, and reaches the operator in the fault itself. */
  private static Throwable withoutMessages(Throwable failure, int mostCauses) {
    Throwable cause = failure.getCause();
    Throwable bare =
        new Throwable(
            failure.getClass().getName(),
            cause == null || mostCauses == 0 ? null : withoutMessages(cause, mostCauses - 1));
    bare.setStackTrace(failure.getStackTrace());
    return bare;
  }

  public static String sentence(String text) {
    return text.endsWith(".") ? text : text + ".";
  }

  public Code code() {
    return code;
  }

  /** Without the remedy. */
  public String what() {
    return what;
  }

  public String remedy() {
    return remedy;
  }

  public boolean needsOperator() {
    return code.retry() == Code.Retry.AFTER_OPERATOR;
  }

  /** The same fault, with a sentence that says where the data stands, unless it has one. */
  public Fault at(String where) {
    Fault fault = placed ? this : new Fault(code, what + " " + where, remedy);
    fault.placed = true;
    return fault;
  }

  /** For a URL that has just been typed after this option, where nothing tries again. */
  public String describeFor(String option) {
    return option
        + ": "
        + getMessage()
        + (needsOperator() ? "" : " Check the host and the port, and that the server runs.");
  }

  /** As INFO and the report show it. */
  public String describe() {
    return code + ": " + getMessage();
  }
}

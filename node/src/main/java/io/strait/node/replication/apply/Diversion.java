package io.strait.node.replication.apply;

import io.strait.config.rules.ErrorRules;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** REPERROR wants a whole source transaction read again: to retry, discard or divert all of it. */
public final class Diversion extends RuntimeException {
  private final long csn;
  private final ErrorRules.Response response;
  private final Rejection rejection;
  private final Entry.@Nullable RowChange change;
  private Supplier<Fault> fault;

  /**
   * The fault is what stops the replicat when no retry is left. An error at the commit has no
   * change.
   */
  Diversion(
      long csn,
      ErrorRules.Response response,
      Rejection rejection,
      Entry.@Nullable RowChange change,
      Supplier<Fault> fault) {
    super(null, null, false, false);
    this.csn = csn;
    this.response = response;
    this.rejection = rejection;
    this.change = change;
    this.fault = fault;
  }

  /** Works out its fault now, which the target can help with only just after a rollback. */
  public Diversion placed() {
    Fault known = fault.get().at(where(csn));
    fault = () -> known;
    return this;
  }

  public long csn() {
    return csn;
  }

  ErrorRules.Response response() {
    return response;
  }

  Rejection rejection() {
    return rejection;
  }

  public Optional<Entry.RowChange> change() {
    return Optional.ofNullable(change);
  }

  public Fault fault() {
    return fault.get();
  }

  /** Where the data stands when a transaction has failed. */
  public static String where(long csn) {
    return "Source position " + Position.format(csn) + "; nothing of that transaction was applied.";
  }
}

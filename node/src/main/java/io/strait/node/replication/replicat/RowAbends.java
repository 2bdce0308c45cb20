package io.strait.node.replication.replicat;

import io.strait.node.replication.apply.ApplyPaths;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.replication.transform.Discards;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.spi.apply.Target;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps the row at which a replicat stops as a discard, and names the ways to go on. */
record RowAbends(TableMap map, Target target, Loading loading, Run run) {
  /** The transaction must have been rolled back. */
  Fault explain(ApplyPaths.Stopped stopped, String capture, long csn) {
    Fault fault = stopped.asFault();
    Entry.RowChange change = stopped.change().orElse(null);
    if (change == null) {
      return fault;
    }
    keep(change, csn, fault);
    List<String> ways =
        new ArrayList<>(
            List.of(String.valueOf(fault.getMessage()).substring(fault.what().length()).strip()));
    boolean collides =
        fault.code() == Code.TARGET_ROW_MISSING || fault.code() == Code.TARGET_ROW_EXISTS;
    boolean keepsHistory = map.keepsHistoryOf(change.table().lineage());
    boolean isLoad = OneOffLoads.isLoad(capture);
    if (collides && !keepsHistory) {
      collisionHandling(fault.code(), change.operation())
          .ifPresent(
              effect -> ways.add("With HANDLECOLLISIONS, its MAP statement " + effect + "."));
    }
    if (collides && !keepsHistory && loading.reaches(capture)) {
      ways.add(
          "If more rows differ, give RELOAD %s, TABLE %s before the START."
              .formatted(map.process(), change.table().name()));
    }
    ways.add(
        "To go on without such changes and keep them as discards, give the MAP statement REPERROR (%s, DISCARD)."
            .formatted(stopped.errorName()));
    if (!isLoad) {
      ways.add(
          "START %s, SKIPTRANSACTION leaves out the whole transaction, in every table."
              .formatted(map.process()));
    }
    return new Fault(fault.code(), fault.what(), String.join(" ", ways));
  }

  /** A full store must not hide the abend. */
  void keep(Entry.RowChange change, long csn, Fault fault) {
    // An owner that has been replaced collides with its successor's rows, which is no row's fault.
    target.requireClaim();
    try {
      run.discard(
          List.of(
              Discards.bounded(
                  change,
                  Place.ofLoad(csn),
                  "the target",
                  "The replicat abended at it, and has not skipped it. "
                      + fault.code()
                      + ": "
                      + fault.what())));
    } catch (Fault full) {
      run.note("The failing change is not among the discards. " + full.getMessage());
    }
  }

  /** Empty where it would not help, or would delete a row. */
  private static Optional<String> collisionHandling(Code code, Entry.Operation operation) {
    if (code == Code.TARGET_ROW_EXISTS) {
      return Optional.of("overwrites a row that has the same key")
          .filter(any -> operation == Entry.Operation.INSERT);
    }
    return Optional.of(
        operation == Entry.Operation.DELETE
            ? "passes over a delete that finds no row"
            : "inserts the row if the log has all its values");
  }
}

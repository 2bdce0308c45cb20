package io.strait.node.replication.apply;

import io.strait.config.rules.ErrorRules;
import io.strait.node.support.run.Run;
import io.strait.node.support.threads.Waiting;
import org.jspecify.annotations.Nullable;

/** What REPERROR has decided for the transaction that failed last. */
public final class Diversions {
  private final Run run;
  private @Nullable Diversion latest;
  private int retries;

  public Diversions(Run run) {
    this.run = run;
  }

  /** Returns when the transaction is to be read again. */
  public void take(Diversion next) throws InterruptedException {
    boolean again = latest != null && latest.csn() == next.csn();
    retries = again ? retries + 1 : 1;
    if (next.response().action() != ErrorRules.Action.TRANSABORT) {
      if (of(next.csn()) != null) {
        throw next.fault();
      }
    } else if (retries > next.response().retries()) {

      throw next.fault();
    } else {
      run.gauge().retrying(next.fault().describe());
      Waiting.until(next.response().delay(), run::stopping);
    }
    latest = next;
  }

  /** Null unless every row of this transaction is to be discarded or made an exception. */
  @Nullable Diversion of(long csn) {
    return latest != null
            && latest.csn() == csn
            && latest.response().action() != ErrorRules.Action.TRANSABORT
        ? latest
        : null;
  }
}

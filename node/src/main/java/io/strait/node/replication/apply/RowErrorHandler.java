package io.strait.node.replication.apply;

import io.strait.config.rules.ErrorRules;
import io.strait.config.rules.MapRule;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.node.support.threads.Waiting;
import io.strait.persistence.change.Tally;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Applies one change of a MAP statement that deals with its own errors. Conflict resolution comes
 * first, then the collision modes, then REPERROR.
 */
public final class RowErrorHandler {
  private final Feed feed;
  private final ErrorRules rules;
  private final RowTarget target;
  private final Run run;
  private final Collisions collisions;
  private final ConflictResolver resolver;

  RowErrorHandler(Feed feed, MapRule rule, Feeds feeds) {
    this.feed = feed;
    rules = rule.errors();
    target = feeds.target();
    run = feeds.run();
    collisions = new Collisions(feed, target, rule, feeds.handlesCollisions(rule));
    resolver = new ConflictResolver(feed, rule.conflicts());
  }

  boolean handlesAnything() {
    return !rules.equals(ErrorRules.NONE) || collisions.isLenient() || resolver.looksForConflicts();
  }

  void apply(Step.Change step, Step.Cause cause, StepResults ledger) {
    for (int retries = 0; ; retries++) {
      boolean mayGoOn = !rules.equals(ErrorRules.NONE);
      if (mayGoOn) {
        target.mark();
      }
      try {
        StepResults own = new StepResults();
        InOrder follows = new InOrder(target, cause.place(), own);
        if (!resolver.resolves(step, cause, follows)) {
          collisions.apply(step, cause, follows);
        }
        ledger.add(own);
        return;
      } catch (Rejection rejection) {
        if (!mayGoOn) {
          throw rejection;
        }
        target.undo();
        ErrorRules.Response response = responseTo(rejection);
        if (response.action() != ErrorRules.Action.RETRYOP || retries >= response.retries()) {
          respond(step, cause, rejection, ledger);
          return;
        }
        pause(response.delay(), step, rejection);
      }
    }
  }

  /** Nothing of the step may be written. */
  void respond(Step step, Step.Cause cause, Rejection rejection, StepResults ledger) {
    InOrder follows = new InOrder(target, cause.place(), ledger);
    ErrorRules.Response response = responseTo(rejection);
    if (response.action() == ErrorRules.Action.EXCEPTION) {
      if (feed.except(cause, rejection, follows)) {
        return;
      }
      response = rules.withoutExceptionsMap();
    }
    switch (response.action()) {
      case DISCARD -> follows.add(feed.discarded(cause, rejection.describe()));
      case IGNORE -> ledger.count(feed.table(), Tally.Kind.IGNORED);
      case TRANSABORT, TRANSDISCARD, TRANSEXCEPTION ->
          throw new Diversion(
              cause.place().csn(),
              response,
              rejection,
              cause.change(),
              () -> step.explain(rejection));
      case ABEND, RETRYOP, EXCEPTION -> throw rejection;
    }
  }

  /** An error at the commit belongs to no row, so only the actions on whole transactions fit it. */
  public Optional<Diversion> atCommit(
      Rejection rejection, Step.Cause cause, Supplier<Fault> fault) {
    ErrorRules.Response response = responseTo(rejection);
    return switch (response.action()) {
      case TRANSABORT, TRANSDISCARD, TRANSEXCEPTION ->
          Optional.of(new Diversion(cause.place().csn(), response, rejection, null, fault));
      default -> Optional.empty();
    };
  }

  private ErrorRules.Response responseTo(Rejection rejection) {
    return rejection.names().stream()
        .flatMap(name -> Stream.ofNullable(rules.byCode().get(name)))
        .findFirst()
        .orElse(rules.otherwise());
  }

  private void pause(Duration delay, Step.Change step, Rejection rejection) {
    run.gauge()
        .retrying(
            "A change to " + step.writer().table() + " is tried again: " + rejection.describe());
    try {
      if (!Waiting.until(delay, run::stopping)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new Fault(Code.PLAN_OUTDATED, "The replicat is stopping.", "");
  }
}

package io.strait.node.api.selftest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.config.api.Api;
import io.strait.config.api.ProcessInfo;
import io.strait.config.api.ProcessInfo.Status;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.api.Reply;
import io.strait.config.api.Verification;
import io.strait.config.names.NamePattern;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Waiting;
import io.strait.persistence.journal.Journal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The pipeline under test, as {@code strait replicate} makes it.
 *
 * <p>A failure must not hide the later checks. So once a process has stopped, the group of tables
 * that it names is dropped, and the pipeline is made again from nothing for the others.
 */
final class TestPipeline {
  private final RunName run;
  private final Pairing ends;
  private final PrivateNode node;
  private final Journal journal;
  private final Scope scope;

  /** Groups that the next pipeline is to do without, each with the reason. */
  private final Map<String, String> spoilt = new HashMap<>();

  private final Map<String, String> dropped = new HashMap<>();
  private boolean hasRun;
  private boolean isRunning;
  private boolean isBeyondRepair;

  TestPipeline(RunName run, Pairing ends, PrivateNode node, Journal journal, Scope scope) {
    this.run = run;
    this.ends = ends;
    this.node = node;
    this.journal = journal;
    this.scope = scope;
  }

  /** Returns when changes flow. Fails if they do not, and no table is to blame. */
  void ensureRunning() throws InterruptedException {
    while (!isRunning) {
      isBeyondRepair = true;
      try {
        makeAnew();
        isRunning = true;
      } catch (CheckFailure failure) {
        if (!blameNamed(failure)) {
          throw failure;
        }
      }
      isBeyondRepair = false;
    }
  }

  /** The same, and without the tables that have differed, for a check that takes in all tables. */
  void ensureSound() throws InterruptedException {
    isRunning &= spoilt.isEmpty();
    ensureRunning();
  }

  boolean isBeyondRepair() {
    return isBeyondRepair;
  }

  /** Why the group's tables are gone; empty if they are not. */
  Optional<String> lossOf(String group) {
    return Optional.ofNullable(dropped.get(group));
  }

  /** The group's tables differ, and the pipeline goes on. */
  void spoil(String group, String why) {
    spoilt.put(group, why);
  }

  /**
   * The pipeline cannot be trusted to go on. Unless the failure names tables, these are at fault.
   */
  void giveUp(RuntimeException failure, Collection<String> groups) {
    isRunning = false;
    if (!blameNamed(failure)) {
      groups.forEach(group -> spoil(group, String.valueOf(failure.getMessage())));
    }
  }

  private boolean blameNamed(RuntimeException failure) {
    String why = String.valueOf(failure.getMessage());
    List<String> named =
        run.groupsIn(why).stream().filter(group -> !dropped.containsKey(group)).toList();
    named.forEach(group -> spoil(group, why));
    return !named.isEmpty();
  }

  private void makeAnew() throws InterruptedException {
    Scratch source = ends.source();
    Scratch target = ends.target();
    if (hasRun) {
      node.reset();
      new Leftovers(source.server(), journal, scope).removeCaptures(run);
      target.dropTables(group -> true);
      new Leftovers(target.server(), journal, scope).removeCheckpoints(run, target);
    }
    hasRun = true;
    dropped.putAll(spoilt);
    spoilt.clear();
    source.dropTables(dropped::containsKey);
    Endpoint from = source.server().endpoint();
    Endpoint to = target.server().within(target.schema()).endpoint();
    node.start();
    node.post(
        Api.PIPELINES,
        new ReplicateRequest(
            run.pipeline(),
            from.url(),
            to.url(),
            quoted(source.schema()) + "." + run.tablePrefix() + "*",
            null,
            false,
            null,
            null,
            null,
            ends.conversions().isEmpty() ? null : ends.conversionOptions(),
            quoted(target.schema()),
            null,
            null,
            from.password(),
            to.password()));
    awaitLoad();
    catchUp();
  }

  private static String quoted(String schema) {
    return NamePattern.exactly(schema).toString();
  }

  private void awaitLoad() throws InterruptedException {
    if (!Waiting.until(
        node.patience(),
        () -> processes().stream().allMatch(process -> process.status() == Status.RUNNING))) {
      throw new CheckFailure(
          processes().stream()
              .map(TestPipeline::standing)
              .collect(
                  joining(
                      "\n",
                      "The load has not ended in time. If a server is only slow, raise --timeout.\n",
                      "")));
    }
  }

  private List<ProcessInfo> processes() {
    List<ProcessInfo> processes =
        ((Reply.Processes) node.get(Api.PIPELINES + "/" + run.pipeline())).processes();
    for (ProcessInfo process : processes) {
      if (process.status() == Status.ABENDED) {
        throw new CheckFailure(standing(process));
      }
    }
    return processes;
  }

  private static String standing(ProcessInfo process) {
    return process.type()
        + " is "
        + process.status()
        + ". "
        + requireNonNullElse(process.error(), "");
  }

  void catchUp() {
    command("WAIT %s, TIMEOUT " + node.patience().toSeconds());
  }

  /** The command has {@code %s} for the pipeline's name. */
  Reply command(String command) {
    return node.command(command.formatted(run.pipeline()));
  }

  /** Gives VERIFY or CUTOVER, and follows it to its end. */
  Verification follow(String command) throws InterruptedException {
    AtomicReference<Verification> latest = new AtomicReference<>((Verification) command(command));
    node.await(
        "The command did not end",
        () -> {
          String id = requireNonNull(latest.get()).running();
          if (id != null) {
            latest.set((Verification) command("VERIFY REPLICAT %s, FOLLOW " + id));
          }
          return id == null;
        });
    return requireNonNull(latest.get());
  }

  PrivateNode node() {
    return node;
  }
}

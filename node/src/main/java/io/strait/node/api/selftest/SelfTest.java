package io.strait.node.api.selftest;

import io.strait.config.Version;
import io.strait.config.rules.Conversion;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.Scope;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * One run of {@code strait selftest}.
 *
 * <p>Invariant: all that it makes in a database has the run's name in its own, and a session of the
 * run holds a lock of that name. So whatever ends the run, a later one can tell that it is dead,
 * and remove the rest.
 */
public final class SelfTest {
  /**
   * What the user has asked for.
   *
   * @param rows of the large transaction
   * @param patience how long one step may take
   */
  public record Options(
      Endpoint from, Endpoint to, int rows, Duration patience, boolean onlyCleans) {}

  private static final String CLEAN = "strait selftest --clean, with the same --from and --to";

  /** After a signal, which a second one cannot cut short. */
  private static final Duration LONGEST_CLEAN_UP = Duration.ofMinutes(3);

  private final Options options;
  private final Report report;
  private final RunName run = RunName.random();
  private final Scope scope = new Scope();
  private final PrivateNode node;
  private final CountDownLatch ended = new CountDownLatch(1);

  /** {@code nodeMain} runs a node that ends with this process. */
  public SelfTest(Options options, Class<?> nodeMain, PrintStream out) {
    this.options = options;
    report = new Report(out);
    node = new PrivateNode(nodeMain, run.folder(), options.patience());
    scope.add(node);
  }

  /** Returns whether every check has passed, and nothing is left. */
  public boolean run() throws InterruptedException {
    try {
      report.say(
          "Strait %s selftest %s, %s, on Java %s, %s %s"
              .formatted(
                  Version.current(),
                  run.id(),
                  Instant.now().truncatedTo(ChronoUnit.SECONDS),
                  Runtime.version(),
                  System.getProperty("os.name"),
                  System.getProperty("os.arch")));
      runInFolder();
      report.conclude();
      return report.hasPassed();
    } finally {
      ended.countDown();
    }
  }

  /** From another thread: breaks the run off, and waits until it has cleaned up. */
  public void interrupt() {
    if (ended.getCount() == 0) {
      return;
    }
    report.interrupt();
    report.say("Interrupted; cleaning up.");
    scope.abort();
    try {
      if (!ended.await(LONGEST_CLEAN_UP.toSeconds(), TimeUnit.SECONDS)) {
        report.say("The clean-up has not ended. Give " + CLEAN + ".");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void runInFolder() throws InterruptedException {
    try {
      Files.createDirectory(
          run.folder(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      // A source is opened with a journal database, though these checks store nothing in it.
      try (Journal journal = Journal.open(new SqliteJournal(run.folder().resolve("checks.db")))) {
        if (options.onlyCleans()) {
          cleanEach(journal);
        } else {
          test(
              Server.reach("--from", options.from(), scope),
              Server.reach("--to", options.to(), scope),
              journal);
        }
      } finally {
        Leftovers.removeFolder(run.folder());
      }
    } catch (IOException | SQLException e) {
      report.fail(
          "start",
          "The folder "
              + run.folder()
              + " cannot be used: "
              + e
              + ". Name another with -Djava.io.tmpdir in JAVA_OPTS.");
    } catch (CheckFailure | Fault failure) {
      report.fail(
          options.onlyCleans() ? "clean-up" : "start", String.valueOf(failure.getMessage()));
    }
  }

  private void test(Server from, Server to, Journal journal) throws InterruptedException {
    boolean hasBegun = false;
    try (Scratch source = open(from, true);
        Scratch target = open(to, false);
        Scratch aside = open(from, true);
        Scratch sourceLock = open(from, true);
        Scratch targetLock = open(to, false)) {
      Pairing ends = new Pairing(source, target);
      report.say("Source: " + version(source));
      report.say("Target: " + version(target));
      // First, since a slot that is left may be the one that this run lacks.
      sweep(from, journal);
      sweep(to, journal);
      if (isReady(ends, journal)) {
        hasBegun = true;
        create(source, sourceLock);
        create(target, targetLock);
        report.list("Conversions", ends.conversions().stream().map(Conversion::option).toList());
        new Checks(run, ends, aside, new TestPipeline(run, ends, node, journal, scope), report)
            .run();
      }
    } catch (CheckFailure | Fault failure) {
      report.fail("start", String.valueOf(failure.getMessage()));
    } finally {
      node.close();
      if (hasBegun) {
        cleanUp(from, to, journal);
      }
    }
  }

  private Scratch open(Server server, boolean isSource) {
    return new Scratch(server, run, run.scratch(isSource), options.rows(), scope);
  }

  private static String version(Scratch end) {
    String product = end.session().call(open -> open.getMetaData().getDatabaseProductName());
    String version =
        end.session()
            .call(open -> open.getMetaData().getDatabaseProductVersion())
            .replaceAll("\\s+", " ");
    return (version.startsWith(product) ? "" : product + " ")
        + version
        + ", "
        + end.list(end.dialect().text("settings"), row -> row.getString(1)).get(0);
  }

  /** A source must not go on keeping its log because the target is gone. */
  private void cleanEach(Journal journal) {
    Set<RunName> removed = new HashSet<>();
    for (Map.Entry<String, Endpoint> end :
        List.of(Map.entry("--from", options.from()), Map.entry("--to", options.to()))) {
      try {
        removed.addAll(sweep(Server.reach(end.getKey(), end.getValue(), scope), journal));
      } catch (CheckFailure | Fault failure) {
        report.fail("clean-up at " + end.getKey(), String.valueOf(failure.getMessage()));
      }
    }
    if (report.hasPassed()) {
      report.pass("clean-up", Words.count(removed.size(), "earlier run") + " removed");
    }
  }

  /** Returns the dead runs that it has removed. */
  private Set<RunName> sweep(Server server, Journal journal) {
    Set<RunName> removed = new HashSet<>();
    Leftovers leftovers = new Leftovers(server, journal, scope);
    for (RunName earlier : leftovers.runs()) {
      if (leftovers.removeUnlessAlive(earlier)) {
        removed.add(earlier);
        report.say(
            "Removed what selftest " + earlier.id() + " had left at " + server.option() + ".");
      } else {
        report.say(
            "Selftest "
                + earlier.id()
                + " still has a session at "
                + server.option()
                + ", and is left alone.");
      }
    }
    removed.forEach(earlier -> Leftovers.removeFolder(earlier.folder()));
    return removed;
  }

  /** Lists all that is missing at once, and changes nothing. */
  private boolean isReady(Pairing ends, Journal journal) {
    List<String> missing = new ArrayList<>();
    try (SourceDatabase source = ends.source().server().asSource(journal, scope);
        TargetDatabase target = ends.target().server().asTarget(scope)) {
      missing.addAll(missing("source", ends.source(), source.check(List.of(), true)));
      missing.addAll(missing("target", ends.target(), target.check(List.of())));
      if (ends.source().schema().equals(ends.target().schema())
          && source.instance().equals(target.instance())) {
        missing.add(
            "Both ends would be the schema "
                + ends.source().schema()
                + ".\n    Give --to another login.");
      }
    }
    if (!missing.isEmpty()) {
      report.fail("rights and settings", String.join("\n", missing) + "\nNothing was changed.");
    }
    return missing.isEmpty();
  }

  private static List<String> missing(String role, Scratch end, List<Finding> ofPipeline) {
    Stream<Finding> ofScratch =
        end.dialect().texts("needs." + role).stream()
            .flatMap(
                query ->
                    end
                        .list(query, row -> new Finding(row.getString(1), row.getString(2), true))
                        .stream());
    return Stream.of(
            ofPipeline.stream(),
            end.dialect().missingRights(end.session(), end.schema()).stream(),
            ofScratch)
        .flatMap(findings -> findings)
        .filter(Finding::blocking)
        .map(
            finding ->
                "On the " + role + ": " + Fault.sentence(finding.what()) + "\n    " + finding.fix())
        .toList();
  }

  /**
   * Where the lock is on a table it can be taken only afterwards. Where both ends share a server,
   * the source's session holds it for both.
   */
  private static void create(Scratch end, Scratch holder) {
    holder.lock();
    end.execute(end.dialect().texts("create"));
    holder.lock();
  }

  /**
   * With a scope of its own, since an interruption has ended the run's. Each end goes by itself.
   */
  private void cleanUp(Server source, Server target, Journal journal) {
    if (!report.hasPassed() && !report.isInterrupted() && !node.troubles().isEmpty()) {
      report.say("The node's log ends:\n  " + String.join("\n  ", node.troubles()));
    }
    List<String> failures = new ArrayList<>();
    for (Server server : List.of(source, target)) {
      try {
        Leftovers leftovers = new Leftovers(server, journal, new Scope());
        leftovers.remove(run);
        if (leftovers.runs().contains(run)) {
          failures.add("Something of " + run.pipeline() + " is still at " + server.option() + ".");
        }
      } catch (CheckFailure | Fault failure) {
        failures.add(server.option() + ": " + failure.getMessage());
      }
    }
    if (failures.isEmpty()) {
      report.pass("clean-up", "nothing of this run is left");
    } else {
      report.failAnyway(
          "clean-up",
          String.join("\n", failures)
              + "\nThe source may keep its log until you give "
              + CLEAN
              + ".");
    }
    report.list(
        "Strait's own tables stay, as pipelines share them",
        Stream.concat(
                source.dialect().texts("stay.source").stream(),
                target.dialect().texts("stay.target").stream())
            .toList());
  }
}

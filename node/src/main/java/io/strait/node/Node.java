package io.strait.node;

import io.strait.config.Home;
import io.strait.config.InputException;
import io.strait.config.Version;
import io.strait.config.params.ManagerParams;
import io.strait.config.settings.ClusterSettings;
import io.strait.node.api.http.ApiServer;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.membership.NodeOptions;
import io.strait.node.cluster.secrets.ClusterKeys;
import io.strait.node.cluster.secrets.NodeSecrets;
import io.strait.node.cluster.secrets.Secret;
import io.strait.node.support.libraries.SuppliedDrivers;
import io.strait.node.support.threads.Threads;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.journal.SqliteJournal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A running node. Its HTTP API stays up throughout, while behind it one incarnation after another
 * joins the cluster: the first at the start, and a new one after each eviction.
 */
final class Node {

  private static final Duration TRY_JOURNAL_AGAIN = Duration.ofMillis(500);

  private final NodeOptions options;
  private final Map<String, String> env;
  private final CountDownLatch stopAsked = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);

  private volatile @Nullable Runnable leave;
  private boolean hasJoined;

  Node(NodeOptions options, Map<String, String> env) {
    this.options = options;
    this.env = env;
  }

  /** Returns when the node has been told to stop, and has handed its work over. */
  void run() throws IOException, InterruptedException {
    Files.createDirectories(
        options.home(),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try (FileChannel lock =
        FileChannel.open(
            options.home().resolve("node.lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      // Nodes of a cluster keep nothing in their homes, and so may share one.
      if (options.journalUrl() == null && lock.tryLock() == null) {
        throw new InputException(
            "another node uses " + options.home() + "; stop it, or give this one another --home");
      }
      ClusterSettings settings = ClusterSettings.load(options.home());
      SuppliedDrivers.lookIn(settings.mappingDrivers());
      NodeSecrets secrets = new NodeSecrets(secret(), oldSecret());
      try (ApiServer api = new ApiServer(options, secrets)) {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "stop"));
        while (!isStopping()) {
          incarnate(settings, secrets, api);
        }
      }
    } finally {
      ended.countDown();
    }
  }

  private Secret secret() throws IOException {
    String given = env.getOrDefault("STRAIT_SECRET", "").strip();
    if (!given.isEmpty()) {
      return new Secret(given);
    }
    if (options.journalUrl() != null && Home.readSecret(options.home()).isEmpty()) {
      throw new InputException(
          "the nodes of a cluster need one secret; set STRAIT_SECRET on each, as from: openssl rand -hex 24");
    }
    return Secret.ofHome(options.home());
  }

  private @Nullable Secret oldSecret() {
    String given = env.getOrDefault("STRAIT_OLD_SECRET", "").strip();
    return given.isEmpty() ? null : new Secret(given);
  }

  private void incarnate(ClusterSettings settings, NodeSecrets secrets, ApiServer api)
      throws InterruptedException {
    try (Incarnation incarnation = new Incarnation(options, settings, secrets, openJournal())) {
      Optional<Incarnation.Joined> joined =
          incarnation.join(!hasJoined, this::isStopping, api::unavailable);
      if (joined.isPresent()) {
        hasJoined = true;
        stay(incarnation, joined.get(), api);
      }
    } catch (JournalException e) {
      api.unavailable("the journal database is unavailable: " + e.getMessage());
      boolean unused = stopAsked.await(TRY_JOURNAL_AGAIN.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void stay(Incarnation incarnation, Incarnation.Joined joined, ApiServer api)
      throws InterruptedException {
    ClusterKeys keys = incarnation.keys();
    Optional<Thread> rotation =
        keys.retireOlderSecrets()
            ? Optional.empty()
            : Optional.of(Threads.start("secret", keys::awaitRetirement));
    // The watch has a thread of its own, since it must go on beating while the node leaves.
    CountDownLatch over = new CountDownLatch(1);
    Thread watch =
        Threads.start(
            "membership",
            () -> {
              try {
                incarnation.stay(joined);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              } finally {
                over.countDown();
              }
            });
    leave = over::countDown;
    api.serve(joined, keys);
    joined
        .services()
        .report(
            ManagerParams.FILE_NAME,
            "Node "
                + options.address()
                + " is up: Strait "
                + Version.current()
                + ", API on "
                + api.url()
                + ".");
    if (!isStopping()) {
      over.await();
    }
    if (isStopping()) {
      api.unavailable("it is shutting down");
      incarnation.leave(joined);
    } else {
      api.unavailable("it was evicted from the cluster, and is joining again");
    }
    watch.interrupt();
    rotation.ifPresent(Thread::interrupt);
  }

  private Journal openJournal() {
    String url = options.journalUrl();
    if (url != null) {
      return JournalUrl.parse(url).open(hasJoined);
    }
    try {
      return Journal.open(new SqliteJournal(options.home().resolve("journal.db")));
    } catch (SQLException e) {
      throw new InputException(
          "the journal database cannot be used: " + e.getMessage() + "; check the home folder");
    }
  }

  private boolean isStopping() {
    return stopAsked.getCount() == 0;
  }

  private void stop() {
    stopAsked.countDown();
    Runnable wake = leave;
    if (wake != null) {
      wake.run();
    }
    try {
      boolean unused = ended.await(50, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

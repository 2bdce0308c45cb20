package io.strait.node.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.strait.persistence.change.Position;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.FormatException;
import io.strait.persistence.format.TrailCipher;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.membership.Members;
import io.strait.persistence.sql.Sql;
import io.strait.persistence.trail.LocalTrailSink;
import io.strait.persistence.trail.TrailAppender;
import io.strait.persistence.trail.TrailBreak;
import io.strait.persistence.trail.TrailReader;
import io.strait.persistence.trail.TrailSignals;
import io.strait.persistence.trail.TrailStore;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a trail promises, on every database that can hold the journal. */
abstract class TrailContract {
  private static final TrailCipher CIPHER = new TrailCipher(new byte[32]);
  private static final Duration SOON = Duration.ofSeconds(30);

  private final TrailSignals signals = new TrailSignals();
  Journal journal;
  Members members;
  private ActorSystem<Void> system;
  private TrailStore store;

  abstract JournalDialect dialect();

  @BeforeEach
  void open() throws SQLException {
    journal = Journal.open(dialect());
    members = new Members(journal);
    members.register("here:1", "here:2", "test");
    assertThat(members.found(Duration.ZERO)).isTrue();
    Config config =
        journal.dialect().adapt(ConfigFactory.load(ConfigFactory.parseResources("journal.conf")));
    system =
        ActorSystem.create(
            Behaviors.empty(),
            "test",
            ActorSystemSetup.create(BootstrapSetup.create(config), journal, CIPHER));
    store = new TrailStore(journal, CIPHER);
  }

  @AfterEach
  void close() {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
    members.close();
    journal.close();
  }

  TrailAppender writer() throws InterruptedException {
    return new TrailAppender(
        new LocalTrailSink(
            "aa",
            signals,
            writer -> system.systemActorOf(writer, "w" + UUID.randomUUID(), Props.empty())));
  }

  static TrailEvent append(TrailAppender writer, int events) throws InterruptedException {
    for (int i = 0; i < events; i++) {
      Position position = new Position(writer.head().number() + 1, "");
      writer.append(
          new Batch(Batch.Kind.WHOLE, "c", position, 0, 1, new byte[20_000]),
          TrailEvent.Upstream.NONE,
          () -> {});
    }
    writer.awaitIdle(SOON);
    return writer.durable();
  }

  private void purgeAllThatMayGo() {
    await().until(() -> store.purgeableThrough("aa") > 0);
    store.purge("aa", store.purgeableThrough("aa"));
    store.reclaim();
  }

  @Test
  void aReaderGetsEveryEventOnceWhetherFetchedOrHandedOver() throws InterruptedException {
    try (TrailAppender writer = writer();
        TrailReader reader = new TrailReader("aa", store, signals);
        TrailReader onAnotherNode = new TrailReader("aa", store, new TrailSignals())) {
      append(writer, 300);

      for (TrailReader each : List.of(reader, onAnotherNode)) {
        for (long number = 1; number <= 300; number++) {
          assertThat(each.next(SOON).batch().position().csn()).isEqualTo(number);
        }
        assertThat(each.next(Duration.ZERO)).isNull();
      }
    }
  }

  @Test
  void eventsThatShareCommitsLeaveOnlyTheLastSnapshots() throws InterruptedException {
    try (TrailAppender writer = writer()) {
      append(writer, 400);
    }

    String query = "select sequence_number from snapshot";
    await()
        .untilAsserted(
            () ->
                assertThat(
                        journal.<List<Long>>call(
                            open -> Sql.list(open, query, row -> row.getLong(1))))
                    .containsExactly(384L));
  }

  @Test
  void aNewWriterGoesOnAfterAPurgeAndAStaleOneIsRefused() throws InterruptedException {
    try (TrailAppender stale = writer();
        TrailAppender fresh = writer()) {
      TrailEvent last = append(fresh, 140);
      purgeAllThatMayGo();

      assertThat(store.extent("aa").first()).isGreaterThan(1);
      assertThatThrownBy(() -> append(stale, 1))
          .isInstanceOf(JournalException.class)
          .hasMessageContaining("does not follow");
      try (TrailAppender next = writer()) {
        assertThat(next.head().id()).isEqualTo(last.id());
        assertThat(append(next, 1).number()).isEqualTo(141);
      }
    }
    store.delete("aa");
    assertThat(store.extent("aa").last()).isZero();
  }

  @Test
  void aReaderStopsAtPurgedEvents() throws InterruptedException {
    try (TrailAppender writer = writer()) {
      EventId checkpoint = append(writer, 5).id();
      append(writer, 135);
      purgeAllThatMayGo();
      try (TrailReader reader = new TrailReader("aa", store, signals)) {
        reader.seekAfter(checkpoint);

        assertThatThrownBy(() -> reader.next(SOON))
            .isInstanceOf(TrailBreak.class)
            .hasMessageContaining("events 6 to 127");
      }
    }
  }

  @Test
  void readersAndWritersNoticeAJournalThatWentBack() throws InterruptedException {
    try (TrailAppender before = writer();
        TrailReader running = new TrailReader("aa", store, new TrailSignals())) {
      EventId checkpoint = append(before, 3).id();
      running.seekAfter(checkpoint);
      journal.call(open -> Sql.update(open, "delete from event_journal where sequence_number > 1"));

      assertThatThrownBy(() -> append(before, 1)).isInstanceOf(JournalException.class);
      assertThatThrownBy(() -> running.seekAfter(checkpoint))
          .hasMessageContaining("ends at event 1");
      try (TrailAppender after = writer()) {
        append(after, 5);
      }
      assertThatThrownBy(() -> running.next(SOON))
          .isInstanceOf(TrailBreak.class)
          .hasMessageContaining("earlier state");
      assertThatThrownBy(() -> running.seekAfter(checkpoint))
          .hasMessageContaining("no longer has the event 3");
    }
  }

  @Test
  void aLaterSchemaOpensOnlyIfItSaysThatThisReleaseMay() throws SQLException {
    journal.call(open -> Sql.update(open, "insert into journal_version values (98, 1)"));
    Journal.open(dialect()).close();
    journal.call(open -> Sql.update(open, "insert into journal_version values (99, 99)"));

    assertThatThrownBy(() -> Journal.open(dialect()))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining("newer release");
  }
}

package io.strait.persistence.trail;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Tally;
import io.strait.persistence.event.Batch;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.format.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BatchCutterTest {
  private static final int LARGEST_VALUE = 100_000;

  @Property(seed = "5", tries = 60)
  void batchesHoldWholeTransactionsOrAPartOfOneWithTheirPosition(@ForAll long seed) {
    Random random = new Random(seed);
    List<Batch> batches = new ArrayList<>();
    Tally counted = new Tally();
    BatchCutter cutter =
        new BatchCutter(
            "c",
            after(0),
            BatchCutter.FULL,
            (batch, tally) -> {
              batches.add(batch);
              counted.add(tally);
            });
    List<Entry> sent = new ArrayList<>();
    for (long csn = 10; csn <= 300; csn += 10) {
      List<Entry> transaction = new ArrayList<>(List.of(new Entry.Begin(csn, csn, csn, "")));
      for (int size = random.nextInt(8) == 0 ? random.nextInt(80) : random.nextInt(4);
          size > 0;
          size--) {
        transaction.add(Samples.randomEntry(random, LARGEST_VALUE));
      }
      for (Entry entry : transaction) {
        cutter.add(entry);
        if (random.nextInt(10) == 0) {
          cutter.flush();
        }
      }
      cutter.commit(after(csn));
      if (transaction.size() > 1) {
        sent.addAll(transaction);
        sent.add(new Entry.Commit());
      }
    }
    cutter.flush();

    assertThat(check(batches)).isEqualTo(sent);
    assertThat(counted.changes())
        .isEqualTo(sent.stream().filter(Entry.RowChange.class::isInstance).count());
    assertThat(counted.transactions())
        .isEqualTo(sent.stream().filter(Entry.Commit.class::isInstance).count());
  }

  /** Returns all entries, having checked each batch against what it holds. */
  private static List<Entry> check(List<Batch> batches) {
    List<Entry> all = new ArrayList<>();
    long begun = 0;
    long committed = 0;
    long covered = 0;
    for (Batch batch : batches) {
      assertThat(batch.kind().continuesTransaction()).isEqualTo(begun != committed);
      List<Entry> entries = new EntryReader().read(batch);
      for (Entry entry : entries) {
        if (entry instanceof Entry.Begin begin) {
          assertThat(begin.csn())
              .as("a transaction that an earlier position covered")
              .isGreaterThanOrEqualTo(covered);
          begun = begin.csn();
        } else if (entry instanceof Entry.Commit) {
          committed = begun;
        }
      }
      covered = batch.position().csn();
      assertThat(covered).isGreaterThan(committed);
      assertThat(batch.kind().leavesTransactionOpen()).isEqualTo(begun != committed);
      if (begun != committed) {
        assertThat(covered).isLessThanOrEqualTo(begun);
      }
      if (batch.kind() != Batch.Kind.WHOLE) {
        assertThat(entries.subList(1, entries.size())).noneMatch(Entry.Begin.class::isInstance);
      }
      assertThat(batch.rawLength()).isLessThan(2 * BatchCutter.FULL + 2 * LARGEST_VALUE);
      all.addAll(entries);
    }
    return all;
  }

  private static Position after(long csn) {
    return new Position(csn + 1, "");
  }
}

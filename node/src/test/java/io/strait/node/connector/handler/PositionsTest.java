package io.strait.node.connector.handler;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class PositionsTest {
  private static Place change(long csn) {
    return new Place(new Entry.Begin(csn, 0, 77, ""), 2, 4, 1);
  }

  private static Place inTrail(long cut, long event) {
    return new Place(Place.ofLoad(cut - 1).transaction(), event, 2808, 1);
  }

  @Property(tries = 200, seed = "3")
  void everyLoadSortsBeforeTheFirstChangeThatItsSnapshotLacks(
      @ForAll @LongRange(min = 1) long cut) {
    long later = new Positions().ofChange(change(cut));
    assertThat(new Positions().ofInsert(Place.ofLoad(cut))).isPositive().isLessThan(later);
    if (cut > 1) {
      assertThat(new Positions().ofInsert(inTrail(cut, 8))).isPositive().isLessThan(later);
    }
  }

  @Property(tries = 200, seed = "3")
  void positionsGrowThroughRestartsWhateverTheCommitNumbersDo(
      @ForAll List<@LongRange(min = 0) Long> commits) {
    DeliveryState state = DeliveryState.NONE;
    for (long csn : commits) {
      Positions positions = new Positions();
      positions.resume(DeliveryState.decode(state.encode()));
      long next =
          csn % 2 == 0 ? positions.ofChange(change(csn)) : positions.ofInsert(Place.ofLoad(csn));
      assertThat(next).isGreaterThan(state.position());
      positions.commit();
      state = new DeliveryState(null, "", List.of(), Map.of(), positions.committed());
    }
  }

  @Test
  void theRowsOfALoadShareAPositionAfterTheChangesThatItHas() {
    Positions task = new Positions();
    Place first = inTrail(500, 1);
    long loaded = task.ofInsert(first);
    assertThat(task.ofInsert(new Place(first.transaction(), 9, 2, 5))).isEqualTo(loaded);
    assertThat(new Positions().ofChange(change(499))).isLessThan(loaded);
  }

  @Test
  void whatTheFirstReleaseWroteSortsBeforeAllThatFollows() {
    for (long event : new long[] {8, 300_000_000}) {
      byte[] now =
          new DeliveryState(Records.checkpoint(event), "", List.of(), Map.of(), 0).encode();
      Positions positions = new Positions();
      positions.resume(DeliveryState.decode(Arrays.copyOf(now, now.length - Long.BYTES)));
      assertThat(positions.ofChange(change(1)))
          .isGreaterThan(Long.parseLong("%d%010d".formatted(event, Integer.MAX_VALUE)));
    }
  }
}

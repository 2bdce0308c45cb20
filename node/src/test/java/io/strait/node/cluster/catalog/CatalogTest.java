package io.strait.node.cluster.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.cluster.catalog.CatalogEvent.GroupAdded;
import io.strait.node.cluster.catalog.CatalogEvent.TrailClaimed;
import io.strait.node.cluster.catalog.CatalogEvent.TrailPurged;
import io.strait.node.replication.trail.Placement;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Steering;
import org.junit.jupiter.api.Test;

class CatalogTest {
  private Catalog catalog = Catalog.EMPTY;

  /** Twice, as after a lost answer. */
  private void apply(CatalogEvent... events) {
    for (CatalogEvent event : events) {
      catalog = event.applyTo(catalog);
      assertThat(event.applyTo(catalog)).isEqualTo(catalog);
    }
  }

  private static Group pump(String name, String trail) {
    return Group.reader(name, Group.Kind.PUMP, new Placement(trail, 1, 0), null);
  }

  @Test
  void aPumpCannotFeedItsOwnTrailEvenByWayOfAnother() {
    apply(
        new GroupAdded(pump("one", "aa")),
        new GroupAdded(pump("two", "bb")),
        new TrailClaimed("bb", "one"));

    assertThatThrownBy(() -> apply(new TrailClaimed("aa", "one")))
        .hasMessageContaining("would feed the trail that it reads");
    assertThatThrownBy(() -> apply(new TrailClaimed("aa", "two")))
        .hasMessageContaining("would feed the trail that it reads");
  }

  @Test
  void aTrailHasOneWriterAndOutlivesIt() {
    Group extract = Group.extract("cap", "src");
    apply(new GroupAdded(extract), new TrailClaimed("aa", "cap"));
    assertThatThrownBy(() -> apply(new TrailClaimed("aa", "other")))
        .hasMessageContaining("written by cap");
    assertThatThrownBy(() -> apply(new CatalogEvent.TrailDeleted("aa")))
        .hasMessageContaining("DELETE it first");

    apply(new CatalogEvent.GroupDeleted("cap", extract.addedAt()));

    assertThat(catalog.trails()).containsEntry("aa", new Trail("aa", null, 0));
  }

  @Test
  void noReaderIsPlacedWherePurgeHasBeenGranted() {
    apply(
        new TrailClaimed("aa", "cap"),
        new TrailPurged("aa", 40),
        new TrailPurged("aa", 30),
        new GroupAdded(pump("late", "aa")));

    assertThat(catalog.group("late").placement().startEvent()).isEqualTo(41);
    assertThatThrownBy(
            () -> apply(new CatalogEvent.ReaderMoved("late", new Placement("aa", 40, 7), null)))
        .hasMessageContaining("purged through event 40");
  }

  @Test
  void aReaderThatWasMovedHoldsItsNewPlaceUntilItReportsFromThere() {
    apply(
        new GroupAdded(pump("one", "aa")),
        new CatalogEvent.ReaderMoved("one", new Placement("aa", 5, 7), null));

    assertThat(catalog.group("one").needsFrom(new Progress("c", 0, 90, 0, 0))).isEqualTo(5);
    assertThat(catalog.group("one").needsFrom(new Progress("c", 0, 6, 7, 0))).isEqualTo(6);
  }

  @Test
  void anAutomaticRestartGivesWayToAStopThatCameFirst() {
    apply(new GroupAdded(pump("one", "aa")));
    apply(
        new CatalogEvent.Ordered(
            "one", catalog.group("one").order().start(1, null, Steering.NONE)));
    Group.Order abended = catalog.group("one").order();

    apply(
        new CatalogEvent.Ordered("one", abended.stop()),
        new CatalogEvent.Ordered("one", abended.restart()));

    assertThat(catalog.group("one").order().run()).isFalse();
  }
}

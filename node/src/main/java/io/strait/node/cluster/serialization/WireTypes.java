package io.strait.node.cluster.serialization;

import static java.util.Map.entry;

import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.catalog.StoredConnection;
import io.strait.node.cluster.catalog.Trail;
import io.strait.node.cluster.coordinator.Alarms;
import io.strait.node.cluster.coordinator.CoordinatorCommand;
import io.strait.node.cluster.membership.Wakeups;
import io.strait.node.cluster.process.ProcessCommand;
import io.strait.node.cluster.process.ProcessEvent;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.ProcessState;
import io.strait.node.cluster.process.TableCounts;
import io.strait.node.cluster.process.Totals;
import io.strait.node.replication.trail.Placement;
import io.strait.node.support.run.LoadProgress;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Position;
import io.strait.persistence.format.WireFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;

/**
 * The number of every type that is stored in the journal or sent between nodes. A number is never
 * changed or used again, and a record only ever gains components at its end.
 */
final class WireTypes {
  private static final int ACTOR_REF = WireFormat.FIRST_NUMBER;

  static final Map<Integer, Class<?>> NUMBERS =
      Map.ofEntries(
          entry(21, Position.class),
          entry(22, Progress.class),
          entry(23, LoadProgress.class),
          entry(24, Placement.class),
          entry(25, Phase.class),
          entry(26, Steering.class),
          entry(27, Steering.Reload.class),
          entry(30, Catalog.class),
          entry(31, StoredConnection.class),
          entry(32, Group.class),
          entry(33, Group.Kind.class),
          entry(34, Group.Order.class),
          entry(35, Trail.class),
          entry(40, CatalogEvent.ConnectionSaved.class),
          entry(41, CatalogEvent.ConnectionDeleted.class),
          entry(42, CatalogEvent.GroupAdded.class),
          entry(43, CatalogEvent.CaptureRegistered.class),
          entry(44, CatalogEvent.ReaderMoved.class),
          entry(45, CatalogEvent.Ordered.class),
          entry(46, CatalogEvent.GroupDeleted.class),
          entry(47, CatalogEvent.TrailClaimed.class),
          entry(48, CatalogEvent.TrailsLeft.class),
          entry(49, CatalogEvent.TrailPurged.class),
          entry(50, CatalogEvent.TrailDeleted.class),
          entry(51, CatalogEvent.RemoteNodesSeen.class),
          entry(52, CatalogEvent.TaskOrdered.class),
          entry(53, CatalogEvent.CaptureDeferred.class),
          entry(54, CatalogEvent.ReloadAsked.class),
          entry(60, ProcessState.class),
          entry(61, TableCounts.class),
          entry(62, ProcessEvent.Started.class),
          entry(63, ProcessEvent.Stopped.class),
          entry(64, ProcessEvent.Abended.class),
          entry(65, ProcessEvent.Advanced.class),
          entry(66, ProcessEvent.TookReload.class),
          entry(80, ProcessCommand.Ping.class),
          entry(81, ProcessCommand.Inspect.class),
          entry(82, ProcessCommand.GetStats.class),
          entry(83, ProcessCommand.Stats.class),
          entry(84, ProcessCommand.Resume.class),
          entry(85, ProcessCommand.Retire.class),
          entry(86, ProcessReport.class),
          entry(87, ProcessCommand.Awaited.class),
          entry(90, CoordinatorCommand.GetOverview.class),
          entry(91, CoordinatorCommand.Overview.class),
          entry(92, CoordinatorCommand.Propose.class),
          entry(93, CoordinatorCommand.Outcome.class),
          entry(94, Alarms.class),
          entry(99, Totals.class),
          entry(100, Wakeups.Reading.class),
          entry(101, Wakeups.Grew.class));

  static WireFormat format(Function<Object, String> refToPath, Function<String, Object> pathToRef) {
    return new WireFormat(
        NUMBERS, List.of(new WireFormat.AsText(ACTOR_REF, ActorRef.class, refToPath, pathToRef)));
  }

  private WireTypes() {}
}

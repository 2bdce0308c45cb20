package io.strait.node.cluster.coordinator;

import static java.util.stream.Collectors.toSet;

import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.support.run.Phase;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.pekko.cluster.sharding.ShardCoordinator;
import scala.collection.immutable.IndexedSeq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Places processes so that running ones are spread evenly over the nodes that are not drained.
 * Sharding asks it on the oldest node, which is also where the coordinator tells it what runs.
 */
public final class ProcessBalancer extends ShardCoordinator.AbstractShardAllocationStrategy {
  /** What a node is fit for. */
  public enum Fitness {
    FIT,
    DRAINED,
    /** Unreachable, or on its way in or out. */
    UNSURE
  }

  /** A node's processes, by entity id. */
  record Host<T>(T region, Fitness fitness, List<String> processes) {}

  /** Processes by entity id. One that is loading stays, as moving it would repeat work. */
  record Activity(Set<String> running, Set<String> loading) {}

  private final Function<org.apache.pekko.actor.Address, Fitness> fitness;
  private volatile Activity activity = new Activity(Set.of(), Set.of());

  public ProcessBalancer(Function<org.apache.pekko.actor.Address, Fitness> fitness) {
    this.fitness = fitness;
  }

  void learn(Catalog catalog, Map<String, ProcessReport> reports) {
    Set<String> running = new HashSet<>();
    Set<String> loading = new HashSet<>();
    for (Group group : catalog.groups().values()) {
      ProcessReport report = reports.get(group.name());
      if (group.order().run()
          && (report == null || (report.phase() != Phase.ABENDED && !report.hasFinished(group)))) {
        running.add(group.entityId());
        if (report == null
            || group.task()
            || report.phase() == Phase.LOADING
            || report.phase() == Phase.STARTING) {
          loading.add(group.entityId());
        }
      }
    }
    activity = new Activity(running, loading);
  }

  @Override
  public scala.concurrent.Future<org.apache.pekko.actor.ActorRef> allocateShard(
      org.apache.pekko.actor.ActorRef requester,
      String shardId,
      Map<org.apache.pekko.actor.ActorRef, IndexedSeq<String>> current) {
    return scala.concurrent.Future.successful(emptiest(hosts(current), activity).region());
  }

  @Override
  public scala.concurrent.Future<Set<String>> rebalance(
      Map<org.apache.pekko.actor.ActorRef, IndexedSeq<String>> current, Set<String> inProgress) {
    return scala.concurrent.Future.successful(
        inProgress.isEmpty() ? toMove(hosts(current), activity) : Set.of());
  }

  static <T> Host<T> emptiest(List<Host<T>> hosts, Activity activity) {
    return Collections.min(
        hosts,
        Comparator.<Host<T>, Fitness>comparing(Host::fitness)
            .thenComparingLong(host -> load(host, activity))
            .thenComparingInt(host -> host.processes().size()));
  }

  /** All that a drained node has, or else one process of a node that runs two more than another. */
  static <T> Set<String> toMove(List<Host<T>> hosts, Activity activity) {
    if (hosts.stream().noneMatch(host -> host.fitness() == Fitness.FIT)) {
      return Set.of();
    }
    Set<String> stranded =
        hosts.stream()
            .filter(host -> host.fitness() == Fitness.DRAINED)
            .flatMap(host -> host.processes().stream())
            .collect(toSet());
    if (!stranded.isEmpty() || hosts.stream().anyMatch(host -> host.fitness() == Fitness.UNSURE)) {
      return stranded;
    }
    long least = load(emptiest(hosts, activity), activity);
    return hosts.stream()
        .filter(host -> load(host, activity) > least + 1)
        .sorted(Comparator.comparingLong(host -> -load(host, activity)))
        .flatMap(host -> host.processes().stream())
        .filter(
            process ->
                activity.running().contains(process) && !activity.loading().contains(process))
        .limit(1)
        .collect(toSet());
  }

  private static long load(Host<?> host, Activity activity) {
    return host.processes().stream().filter(activity.running()::contains).count();
  }

  private List<Host<org.apache.pekko.actor.ActorRef>> hosts(
      Map<org.apache.pekko.actor.ActorRef, IndexedSeq<String>> current) {
    return current.entrySet().stream()
        .map(
            region ->
                new Host<>(
                    region.getKey(),
                    fitness.apply(region.getKey().path().address()),
                    CollectionConverters.asJava(region.getValue())))
        .toList();
  }
}

package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.remote.RemoteTrailSink;
import io.strait.node.cluster.remote.RequestListener;
import io.strait.node.cluster.remote.Sender;
import io.strait.node.cluster.remote.TrailRequests;
import io.strait.node.replication.remote.Answerer;
import io.strait.node.replication.remote.Site;
import io.strait.node.replication.transform.HiddenColumns;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Threads;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * The heartbeat and the answers that go with one trail to another cluster. It lasts as long as the
 * worker, so that a snapshot outlives the attempts that a cut link ends.
 */
final class ReturnChannel implements RemoteTrailSink.Companion, AutoCloseable {
  private static final Duration MEASURE_EVERY = Duration.ofSeconds(1);

  private final Services services;
  private final Processes processes;
  private final Worker.Attempt first;
  private final ExtractParams params;
  private final ExtractParams.TrailOutput output;
  private final Map<String, RequestListener> listeners = new HashMap<>();
  private final ScheduledExecutorService timer;
  private volatile TrailRequests requests;

  /** The lag of the slowest process on the way, and when that was measured. */
  private volatile Sender.Heartbeat measured;

  /**
   * The named node is asked at once, since a trail that is full cannot be opened until its reader
   * has had answers.
   */
  ReturnChannel(
      Services services,
      Processes processes,
      Worker.Attempt first,
      ExtractParams params,
      ExtractParams.TrailOutput output,
      TrailRequests requests) {
    this.services = services;
    this.processes = processes;
    this.first = first;
    this.params = params;
    this.output = output;
    this.requests = requests;
    measured = new Sender.Heartbeat(0, 0);
    timer =
        Executors.newSingleThreadScheduledExecutor(
            Threads.daemons(first.group().name() + "-heartbeat"));
    var unused =
        timer.scheduleWithFixedDelay(
            this::measure, 0, MEASURE_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    opened(requests, requests.cluster().addresses());
  }

  @Override
  public String answersFor() {
    return params.answersRequests()
        ? SourcePath.of(services, services.catalog().read(), first.group())
            .map(SourcePath::capture)
            .orElse("")
        : "";
  }

  @Override
  public synchronized void opened(TrailRequests through, Collection<String> nodes) {
    requests = through;
    for (String node : List.copyOf(listeners.keySet())) {
      if (!nodes.contains(node) && requireNonNull(listeners.get(node)).isIdle()) {
        requireNonNull(listeners.remove(node)).close();
      }
    }
    listenTo(nodes);
  }

  /** A node that joins later is learnt of from the others. */
  private synchronized void listenTo(Collection<String> nodes) {
    if (timer.isShutdown()) {
      return;
    }
    for (String node : nodes) {
      listeners.computeIfAbsent(
          node,
          any ->
              new RequestListener(
                  node,
                  first.owner().epoch(),
                  () -> requests,
                  new Answerer(first.group().name(), this::site, first.run()),
                  this::lagMillis,
                  this::listenTo));
    }
  }

  private Site site() {
    Catalog catalog = services.catalog().read();
    Group sender = first.group();
    SourcePath path =
        SourcePath.of(services, catalog, sender)
            .filter(any -> params.answersRequests())
            .orElseThrow(
                () ->
                    new Fault(
                        Code.REMOTE_REFUSED,
                        sender + " of cluster " + services.clusterId() + " answers no requests.",
                        "Load the target with a SOURCEISTABLE task."));
    return new SendingSite(
        services,
        processes,
        catalog,
        sender,
        path,
        new Upstream.Stage(params, output, () -> HiddenColumns.readFrom(services.memoryOf(sender))),
        first.run().gauge());
  }

  /** Negative until it is known. One that can no longer be measured grows. */
  private long lagMillis() {
    return measured.at() == 0 ? -1 : Lag.of(measured, System.currentTimeMillis());
  }

  private void measure() {
    try {
      List<Group> chain =
          services.catalog().read().chainOf(first.group()).stream()
              .filter(group -> !group.task())
              .toList();
      Map<String, ProcessReport> reports = processes.inspect(chain);
      if (reports.size() == chain.size()) {
        measured =
            new Sender.Heartbeat(
                chain.stream()
                    .mapToLong(
                        group ->
                            Lag.millis(
                                group,
                                requireNonNull(reports.get(group.name())).progress(),
                                services))
                    .max()
                    .orElseThrow(),
                System.currentTimeMillis());
      }
    } catch (RuntimeException away) {
      LoggerFactory.getLogger(ReturnChannel.class).debug("The lag could not be measured", away);
    }
  }

  @Override
  public synchronized void close() {
    timer.shutdownNow();
    listeners.values().forEach(RequestListener::close);
  }
}

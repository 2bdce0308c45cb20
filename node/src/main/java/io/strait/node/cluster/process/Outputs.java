package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.catalog.Trail;
import io.strait.node.cluster.remote.RemoteCluster;
import io.strait.node.cluster.remote.RemoteTrailSink;
import io.strait.node.cluster.remote.TrailRequests;
import io.strait.node.replication.counts.Recount;
import io.strait.node.replication.counts.WrittenCounts;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.replication.transform.TableFilter;
import io.strait.persistence.trail.LocalTrailSink;
import io.strait.persistence.trail.TrailAppender;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The open trails of an extract or a pump, in the order of its parameters. */
public final class Outputs implements AutoCloseable {
  private final List<TrailAppender> trails = new ArrayList<>();

  Outputs(
      ExtractParams params,
      Worker.Attempt attempt,
      Services services,
      Processes processes,
      LocalTrailSink.Parent parent,
      BooleanSupplier cameEncrypted)
      throws InterruptedException {
    try {
      for (ExtractParams.TrailOutput output : params.outputs()) {
        trails.add(
            new TrailAppender(
                isHere(output, attempt)
                    ? new LocalTrailSink(trailOf(output), services.signals(), parent)
                    : remote(params, output, attempt, services, processes),
                () -> encrypts(output, cameEncrypted.getAsBoolean())));
        keepCounts(params, output, trails.get(trails.size() - 1), attempt, services);
      }

    } catch (RuntimeException | InterruptedException e) {
      close();
      throw e;
    }
  }

  /** A task counts only at its end, and another cluster's trail cannot be read back. */
  private static void keepCounts(
      ExtractParams params,
      ExtractParams.TrailOutput output,
      TrailAppender trail,
      Worker.Attempt attempt,
      Services services) {
    Group group = attempt.group();
    WrittenCounts counts = new WrittenCounts(recountOf(attempt, services));
    if (group.kind() == Group.Kind.PUMP) {
      counts.ofPump(
          trailOf(output),
          trail,
          requireNonNull(group.placement()),
          new TableFilter(params, output, table -> false, discard -> {}));
    } else if (!group.task() && isHere(output, attempt)) {
      counts.ofExtract(trailOf(output), trail);
    }
  }

  static Recount recountOf(Worker.Attempt attempt, Services services) {
    return new Recount(
        services.trails(),
        Recount.memoryOf(services.journal(), attempt.group().entityId()),
        attempt.run(),
        attempt.known());
  }

  public static String trailOf(ExtractParams.TrailOutput output) {
    return output.kind() == ExtractParams.OutputKind.TASK
        ? OneOffLoads.directTrail(output.trail())
        : output.trail();
  }

  /** START has claimed the trail if it is in this cluster, whether or not RMTHOST names that. */
  static boolean isHere(ExtractParams.TrailOutput output, Worker.Attempt attempt) {
    return attempt.group().name().equals(attempt.catalog().trailOrNew(trailOf(output)).writer());
  }

  public static boolean encrypts(ExtractParams.TrailOutput output, boolean cameEncrypted) {
    return output.encrypted() || (cameEncrypted && !output.decrypted());
  }

  static TrailRequests requestsTo(
      ExtractParams.TrailOutput output, Worker.Attempt attempt, Services services) {
    return new TrailRequests(
        new RemoteCluster(
            requireNonNull(output.remote()),
            attempt.catalog(),
            services.vault(),
            services.secret()),
        trailOf(output),
        Trail.remoteWriter(attempt.owner()));
  }

  private static RemoteTrailSink remote(
      ExtractParams params,
      ExtractParams.TrailOutput output,
      Worker.Attempt attempt,
      Services services,
      Processes processes) {
    TrailRequests requests = requestsTo(output, attempt, services);
    RemoteTrailSink.Companion companion =
        attempt.group().task()
            ? RemoteTrailSink.Companion.NONE
            : attempt
                .channels()
                .computeIfAbsent(
                    output.trail(),
                    any ->
                        new ReturnChannel(services, processes, attempt, params, output, requests));
    return new RemoteTrailSink(requests, companion, attempt.scope(), services.catalog());
  }

  List<TrailAppender> trails() {
    return trails;
  }

  @Override
  public void close() {
    trails.forEach(TrailAppender::close);
  }
}

package io.strait.node.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.params.ExtractParams;
import io.strait.node.catalog.Trail;
import io.strait.node.pump.RemoteCluster;
import io.strait.node.pump.RemoteTrailSink;
import io.strait.persistence.trail.LocalTrailSink;
import io.strait.persistence.trail.TrailAppender;
import io.strait.persistence.trail.TrailSink;
import java.util.ArrayList;
import java.util.List;

/** The open trails of an extract or a pump, in the order of its parameters. */
final class Outputs implements AutoCloseable {
  private final List<TrailAppender> trails = new ArrayList<>();

  Outputs(
      ExtractParams params, Worker.Attempt attempt, Services services, LocalTrailSink.Parent parent)
      throws InterruptedException {
    try {
      for (ExtractParams.TrailOutput output : params.outputs()) {
        // START has claimed the trail if it is in this cluster, whether or not RMTHOST names that.
        boolean isHere =
            attempt.group().name().equals(attempt.catalog().trailOrNew(output.trail()).writer());
        trails.add(
            new TrailAppender(
                isHere
                    ? new LocalTrailSink(output.trail(), services.signals(), parent)
                    : remote(output, attempt, services)));
      }
    } catch (RuntimeException | InterruptedException e) {
      close();
      throw e;
    }
  }

  private static TrailSink remote(
      ExtractParams.TrailOutput output, Worker.Attempt attempt, Services services) {
    RemoteCluster cluster =
        new RemoteCluster(
            requireNonNull(output.remote()),
            attempt.catalog(),
            services.vault(),
            services.secret());
    return new RemoteTrailSink(
        cluster,
        output.trail(),
        Trail.remoteWriter(attempt.owner()),
        attempt.scope(),
        services.catalog());
  }

  List<TrailAppender> trails() {
    return trails;
  }

  @Override
  public void close() {
    trails.forEach(TrailAppender::close);
  }
}

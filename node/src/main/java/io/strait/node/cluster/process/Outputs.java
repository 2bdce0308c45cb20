package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Trail;
import io.strait.node.cluster.remote.RemoteCluster;
import io.strait.node.cluster.remote.RemoteTrailSink;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.support.run.Scope;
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
      LocalTrailSink.Parent parent,
      BooleanSupplier cameEncrypted)
      throws InterruptedException {
    try {
      for (ExtractParams.TrailOutput output : params.outputs()) {
        trails.add(
            new TrailAppender(
                isHere(output, attempt)
                    ? new LocalTrailSink(trailOf(output), services.signals(), parent)
                    : remote(output, attempt, attempt.scope(), services),
                () -> encrypts(output, cameEncrypted.getAsBoolean())));
      }

    } catch (RuntimeException | InterruptedException e) {
      close();
      throw e;
    }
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

  static RemoteTrailSink remote(
      ExtractParams.TrailOutput output, Worker.Attempt attempt, Scope scope, Services services) {
    RemoteCluster cluster =
        new RemoteCluster(
            requireNonNull(output.remote()),
            attempt.catalog(),
            services.vault(),
            services.secret());
    return new RemoteTrailSink(
        cluster, trailOf(output), Trail.remoteWriter(attempt.owner()), scope, services.catalog());
  }

  List<TrailAppender> trails() {
    return trails;
  }

  @Override
  public void close() {
    trails.forEach(TrailAppender::close);
  }
}

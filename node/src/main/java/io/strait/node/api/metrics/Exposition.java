package io.strait.node.api.metrics;

import io.strait.config.api.ClusterStatus;
import io.strait.node.support.libraries.OnDemand;

/** Writes a cluster's status, and this JVM's, in the text format of Prometheus. */
public interface Exposition {
  String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  String of(ClusterStatus status);

  /** A node that nobody scrapes never loads the library. */
  static Exposition load() {
    return OnDemand.create("io.strait.node.api.metrics.micrometer.Meters", Exposition.class);
  }
}

package io.strait.node.cluster.coordinator;

import static java.util.Objects.requireNonNull;

import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.Services;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.Scope;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds extracts, running or not, for which a source keeps so much log that its disk may fill. */
final class RetainedLog {
  /** Bytes by the name of the extract. */
  static Map<String, Long> measure(Services services) {
    Catalog catalog = services.catalog().read();
    Map<String, Long> retained = new HashMap<>();
    catalog.groups().values().stream()
        .filter(Group::captures)
        .collect(
            Collectors.groupingBy(
                group ->
                    services
                        .access(catalog, group, Owner.admin(services.clusterId()), new Scope())
                        .endpoint()))
        .forEach(
            (endpoint, extracts) -> {
              try (SourceDatabase source = services.openSource(endpoint)) {
                for (Group extract : extracts) {
                  retained.put(
                      extract.name(), source.retainedBytes(requireNonNull(extract.capture())));
                }
              } catch (Fault unavailable) {
                // A running extract says so itself, and a source that is down writes no log.
              }
            });
    return retained;
  }

  /** An alarm for each that is above the limit, by name. */
  static Map<String, String> alarms(Catalog catalog, Map<String, Long> retained, long limit) {
    return catalog.groups().values().stream()
        .filter(extract -> retained.getOrDefault(extract.name(), 0L) > limit)
        .collect(
            Collectors.toMap(
                Group::name,
                extract ->
                    "The source keeps more than "
                        + Words.size(limit)
                        + " of log for slot "
                        + extract.capture()
                        + ". Start, fix or delete the extract, or end the source's oldest open transaction."));
  }

  private RetainedLog() {}
}

package io.strait.node.coordinator;

import static java.util.Objects.requireNonNull;

import io.strait.node.capture.SourceDatabase;
import io.strait.node.catalog.Catalog;
import io.strait.node.catalog.Group;
import io.strait.node.database.Owner;
import io.strait.node.database.Scope;
import io.strait.node.problem.Fault;
import io.strait.node.problem.Words;
import io.strait.node.process.Services;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds extracts, running or not, for which a source keeps so much log that its disk may fill. */
final class RetainedLog {
  /** Returns an alarm for each, by name. */
  static Map<String, String> alarms(Services services) {
    Catalog catalog = services.catalog().read();
    long limit = services.settings().retainedLogAlarm();
    Map<String, String> alarms = new HashMap<>();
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
                  if (source.retainedBytes(requireNonNull(extract.capture())) > limit) {
                    alarms.put(
                        extract.name(),
                        "The source keeps more than "
                            + Words.size(limit)
                            + " of log for slot "
                            + extract.capture()
                            + ". Start, mend or delete the extract, or end the source's oldest open transaction.");
                  }
                }
              } catch (Fault unavailable) {
                // A running extract says so itself, and a source that is down writes no log.
              }
            });
    return alarms;
  }

  private RetainedLog() {}
}

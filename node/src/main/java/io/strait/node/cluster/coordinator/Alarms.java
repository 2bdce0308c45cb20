package io.strait.node.cluster.coordinator;

import io.strait.persistence.format.Wire;
import java.util.List;
import java.util.Map;

/**
 * What the coordinator has found to need attention.
 *
 * @param alarms by the name of the process that they are about
 * @param fullTrails why each must not be written for now
 * @param retainedLog the bytes of log that its source kept for each extract, when last asked
 */
public record Alarms(
    Map<String, List<String>> alarms, Map<String, String> fullTrails, Map<String, Long> retainedLog)
    implements Wire {
  public static final Alarms NONE = new Alarms(Map.of(), Map.of(), Map.of());
}

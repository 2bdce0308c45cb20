package io.strait.config.params;

import io.strait.config.names.TablePattern;
import io.strait.config.rules.MapRule;
import java.util.List;

/** The file of a replicat. It has at least one MAP. */
public record ReplicatParams(
    String name, String connection, List<MapRule> maps, List<TablePattern> excluded)
    implements Params {}

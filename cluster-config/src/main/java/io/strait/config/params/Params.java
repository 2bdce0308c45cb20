package io.strait.config.params;

/** What one parameter file says. Names of processes and connections are in lower case. */
public sealed interface Params
    permits ExtractParams,
        ReplicatParams,
        ManagerParams,
        DefgenParams,
        MappingParams,
        PlanParams,
        PassiveParams {
  /** The name that the file gives its process; the file's own, if it gives none. */
  String name();
}

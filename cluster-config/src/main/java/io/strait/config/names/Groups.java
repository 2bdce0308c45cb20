package io.strait.config.names;

/** The processes that a command or a policy names: {@code [EXTRACT|REPLICAT|ER] pattern}. */
public record Groups(Type type, NamePattern name) {
  public static final Groups ALL = new Groups(Type.ANY, NamePattern.ANY);

  /** A pump is an EXTRACT here, as it is in GoldenGate. */
  public enum Type {
    EXTRACT,
    REPLICAT,
    MAPPING,
    PLAN,
    ANY
  }

  public boolean matches(Type processType, String processName) {
    return (type == Type.ANY || type == processType) && name.matches(processName);
  }
}

package io.strait.config.params;

/** A valid file from which no process starts. */
public record PassiveParams(String name, Kind kind) implements Params {
  public enum Kind {
    GLOBALS,
    JAGENT,
    /** Macros or statements for other files to INCLUDE. */
    FRAGMENT
  }
}

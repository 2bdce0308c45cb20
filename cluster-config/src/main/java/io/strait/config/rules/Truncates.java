package io.strait.config.rules;

/** The truncate toggle in force at a TABLE or MAP statement. */
public enum Truncates {
  /** Neither toggle was given: captured, and applied to the rows that came from the table. */
  DEFAULT,
  GET,
  IGNORE
}

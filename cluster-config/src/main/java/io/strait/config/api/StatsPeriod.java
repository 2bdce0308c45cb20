package io.strait.config.api;

/**
 * What STATS counts over: since the process was added, midnight, the full hour, or the last RESET.
 */
public enum StatsPeriod {
  TOTAL,
  DAILY,
  HOURLY,
  LATEST
}

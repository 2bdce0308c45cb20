package io.strait.node.support.run;

/**
 * A record that a process did not deliver.
 *
 * @param id the same whenever that record is discarded for that table again, as after a failover
 * @param text the reason, the table, the operation, the position and the values, on several lines
 */
public record Discard(String id, String text) {}

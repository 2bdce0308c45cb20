package io.strait.config.api;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * One page of what a process has discarded, the oldest first.
 *
 * @param total how many records it has stored
 * @param more whether another page follows the last record's number
 */
public record Discards(String name, long total, List<Item> records, boolean more)
    implements Reply.Worded {
  /** {@code at} is a time in ISO 8601. */
  public record Item(long number, String at, String text) {}

  @Override
  public String asText() {
    return records.stream()
            .map(
                each ->
                    "Record "
                        + each.number()
                        + ", discarded at "
                        + each.at()
                        + "\n"
                        + each.text().stripTrailing()
                        + "\n\n")
            .collect(joining())
        + (more ? "" : name + " has " + total + " discarded record" + (total == 1 ? "." : "s."));
  }
}
